import { Kinds } from '../../kube/kinds.ts';
import type { Format } from '../format.ts';
import { readOutput } from './side-data.ts';
import { collector, route } from './layout.ts';
import { readLog } from './logs.ts';

/** Only these are opened: others, such as `ceph auth list` and `ceph config-key dump`, print keys. */
const COMMANDS = 'ceph_(?:status|health_detail|osd_tree|osd_df_tree|osd_df|df_detail|crash_ls|versions|pg_stat)';

/** What the ODF must-gather keeps beside its inspect roots. */
export const odf: Format = collector('ODF must-gather', (intake) => ({
  routes: [
    route(`ceph/must_gather_commands_json_output/<command=${COMMANDS}>_--format_json(-pretty)?`, ({ file, command }) =>
      readOutput(intake, file, Kinds.CephOutput, command),
    ),
    route('ceph/must_gather_commands/ceph_(status|health_detail)', ({ file }) =>
      readLog(intake, file, { type: 'terminal' }),
    ),
    route('ceph/must_gather_commands(_json_output)?/**', () => 'ignored'),
    route('ceph_logs/<source=journal|kernel>_<node>/**', ({ file, source, node }) =>
      readLog(intake, file, { type: 'journal', node, unit: source === 'kernel' ? source : undefined }),
    ),
  ],
  ignored: ['ceph/logs/gather-*.log', 'ceph_logs/crash_*/**', 'gather-debug.log'],
  harmless: ['(namespaces/*|cluster-scoped-resources)/oc_output/**', 'ceph_logs/**', 'noobaa/**', 'version'],
}));
