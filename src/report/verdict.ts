import type { Coverage, Incident, Report } from '../contract/index.ts';

export function verdictOn(incidents: readonly Incident[], { doubts }: Coverage): Report['verdict'] {
  if (incidents.length > 0) return 'incidents';
  return doubts.length > 0 ? 'inconclusive' : 'healthy';
}
