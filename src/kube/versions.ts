export interface Version {
  readonly major: number;
  readonly minor: number;
  readonly patch: number;
}

/** Reads the numbers of `v1.27.16+e826056` or `4.14`. Vendors' suffixes are not semver pre-releases, so they go. */
export function parseVersion(text: string | undefined): Version | undefined {
  const [, major, minor, patch = '0'] = /^v?(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?/.exec(text ?? '') ?? [];
  return major && minor ? { major: Number(major), minor: Number(minor), patch: Number(patch) } : undefined;
}

export const compareVersions = (a: Version, b: Version): number =>
  a.major - b.major || a.minor - b.minor || a.patch - b.patch;
