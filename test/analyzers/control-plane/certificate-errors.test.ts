import { certificateErrors } from '../../../analyzers/control-plane/certificate-errors.ts';
import { describeAnalyzer } from '../../support/analyzer-tester.ts';
import { CERTIFICATES, mounting, tlsSecret } from '../../support/certificates.ts';
import { file, log } from '../../support/dump.ts';
import { deployment, pod } from '../../support/objects.ts';
import { dying, service } from '../../support/platform.ts';

const calling = (path, host, why) => dying(path, `fatal: Get "https://${host}/v1": x509: certificate ${why}`);
const UNKNOWN = 'signed by unknown authority';

describeAnalyzer(certificateErrors, {
  fires: {
    'a Service that presents an expired Secret': {
      given: [
        calling('shop/web', 'vault.keys.svc', 'has expired or is not yet valid'),
        service('keys/vault'),
        deployment('keys/vault', [mounting('tls')]).all,
        tlsSecret('keys/tls', CERTIFICATES.expired),
      ],
      root: 'Secret keys/tls',
    },
    'two callers of one untrusted host': {
      given: [calling('shop/web', 'pay.example.com', UNKNOWN), calling('shop/cart', 'pay.example.com', UNKNOWN)],
      root: 'Pod shop/cart-7d9c8b6f5d-x2k4b',
      cause: 'control-plane/certificate-unknown-authority',
      affects: ['Deployment shop/web'],
    },
    'kubectl itself': {
      given: [
        file(
          'paste.txt',
          '$ kubectl get nodes\nUnable to connect to the server: x509: certificate has expired or is not yet valid: current time 2026-03-10T12:00:00Z is after 2026-03-01T00:00:00Z\n',
        ),
      ],
      root: 'Pod kube-system/kube-apiserver',
      fix: 'kubeadm certs check-expiration',
    },
  },
  quiet: {
    'an error in a healthy pod': { given: [pod('shop/web'), log(pod('shop/web'), [`x509: certificate ${UNKNOWN}`])] },
  },
});
