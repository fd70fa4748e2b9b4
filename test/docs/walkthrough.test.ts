import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, scratch } from '../support/cli.ts';

const squeeze = (text) => text.replace(/\s+/g, ' ').trim();

it.each(['docs/walkthrough.md', 'README.md'])('the commands of %s print what it shows', (page) => {
  const path = scratch();
  symlinkSync(resolve('samples'), path('samples'));
  const sessions = [...readFileSync(page, 'utf8').matchAll(/^\$ gatherlens (.+)\n((?:(?!\$ |```).*\n)*)/gm)];
  expect(sessions).not.toEqual([]);
  for (const [, args, shown] of sessions) {
    const { status, stdout } = spawnSync('sh', ['-c', `"$0" "$1" ${args}`, process.execPath, CLI], {
      cwd: path(),
      encoding: 'utf8',
    });
    expect(status, args).toBe(0);
    for (const excerpt of shown.split('…')) expect(squeeze(stdout), args).toContain(squeeze(excerpt));
  }
});
