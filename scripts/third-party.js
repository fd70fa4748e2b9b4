import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const read = (file) => readFileSync(file, 'utf8').trim();

/** The packages of which some code is in a bundle, by esbuild's own account of it. */
export function bundledPackages({ outputs }) {
  const files = Object.values(outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  );
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const packages = [...folders].map(describePackage);
  return [...new Map(packages.map((one) => [one.purl, one])).values()].sort((a, b) => (a.purl < b.purl ? -1 : 1));
}

function describePackage(folder) {
  const { name, version, license, licenses, author } = JSON.parse(read(join(folder, 'package.json')));
  const licence = license ?? licenses?.map(({ type }) => type).join(' OR ');
  if (!licence) throw new Error(`${name} declares no licence, so it cannot be shipped.`);
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|copying|notice)/i.test(file));
  const declared = `Licensed under ${licence}${author ? ` by ${author.name ?? author}` : ''}. The package holds no licence file.`;
  const text = files.map((file) => read(join(folder, file))).join('\n\n') || declared;
  return { name, version, licence, text, purl: `pkg:npm/${name.replace('@', '%40')}@${version}` };
}

/** The runtime inside the standalone executable. Its licence file covers the libraries that it holds in turn. */
export function nodeRuntime() {
  const prefix = dirname(dirname(process.execPath));
  const places = [
    join(dirname(process.execPath), 'LICENSE'),
    join(prefix, 'LICENSE'),
    join(prefix, 'share/doc/nodejs/LICENSE'),
    join(prefix, 'share/doc/nodejs/copyright'),
  ];
  const file = places.find(existsSync);
  if (!file) throw new Error(`Node's licence must ship with the executable, and is in none of ${places.join(', ')}.`);
  const { node: version } = process.versions;
  return {
    name: 'node',
    version,
    licence: 'MIT',
    text: read(file),
    purl: `pkg:generic/node@${version}`,
    type: 'platform',
  };
}

export const notices = (packages) =>
  [
    'gatherlens includes the following software.',
    ...packages.map(({ name, version, licence, text }) => `${name} ${version} (${licence})\n\n${text}`),
  ].join(`\n\n${'-'.repeat(80)}\n\n`) + '\n';

/** CycloneDX, without a time or serial number, so that the same source gives the same bytes. */
export function billOfMaterials({ name, version, license }, packages) {
  const component = ({ type = 'library', name, version, licence, purl }) => ({
    type,
    'bom-ref': purl,
    name,
    version,
    purl,
    licenses: [{ expression: licence }],
  });
  const purl = `pkg:npm/${name}@${version}`;
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: { component: component({ type: 'application', name, version, licence: license, purl }) },
    components: packages.map(component),
    dependencies: [{ ref: purl, dependsOn: packages.map((one) => one.purl) }],
  };
}
