import { podHealth } from '../../../analyzers/pods/health.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { ago, crashing, deployment, pod, waiting } from '../../support/objects.ts';

describeAnalyzer(podHealth, {
  fires: {
    'a crash loop with no log': {
      given: deployment('shop/web', [crashing()]).all,
      root: 'Pod shop/web-7d9c8b6f5d-x2k4b',
      confidence: 'unresolved',
      affects: ['Deployment shop/web'],
    },
  },
  quiet: {
    'a pod that works': { given: [pod('shop/web')] },
    'a pod that is still starting': {
      given: [pod('shop/web', waiting('ContainerCreating'), { metadata: { creationTimestamp: ago('40s') } })],
    },
  },
});
