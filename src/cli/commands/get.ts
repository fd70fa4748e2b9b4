import { Command, Option } from 'commander';
import { get, GET_OUTPUTS, type GetQuery } from '../../explore/get/index.ts';
import {
  addOptions,
  clusterOption,
  limitOptions,
  namespaceOption,
  noRedactOption,
  redactOption,
  selectorOption,
  withExamples,
} from '../flags.ts';
import { openCluster, type LookFlags } from '../open-cluster.ts';
import { print, warn } from '../streams.ts';

export function getCommand(): Command {
  const command = new Command('get')
    .description('list or print objects, as kubectl get would have at capture time')
    .argument('<input>')
    .argument('<kind>', 'such as pods, deploy,rs, kialis.kiali.io, pod/web or all')
    .argument('[name]')
    .action(run);
  const options = [
    namespaceOption(),
    new Option('-A, --all-namespaces', 'look in all namespaces, as without -n'),
    selectorOption(),
    new Option('-o, --output <format>', 'more columns, whole objects or names alone').choices(GET_OUTPUTS),
    new Option('--show-labels', 'add a column with the labels'),
  ];
  return withExamples(
    addOptions(command, options, clusterOption(), redactOption(), noRedactOption(), limitOptions()),
    'gatherlens get must-gather.tar.gz pods -n openshift-storage -o wide',
    'gatherlens get must-gather.tar.gz events -A',
    'gatherlens get must-gather.tar.gz mcp worker -o yaml',
  );
}

type Flags = LookFlags & Pick<GetQuery, 'selector' | 'output' | 'showLabels'> & { allNamespaces?: boolean };

async function run(input: string, resources: string, name: string | undefined, flags: Flags): Promise<void> {
  const { cluster, redactor } = await openCluster(input, flags);
  const namespace = flags.allNamespaces ? undefined : flags.namespace;
  const { output, remarks } = get(cluster, { ...flags, resources, name, namespace, redactor });
  print(output);
  for (const remark of remarks) warn(remark);
}
