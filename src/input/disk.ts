import { closeSync, constants, openSync, readdirSync, readSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join, sep } from 'node:path';
import { CHUNK } from './byte-reader.ts';
import { Damage, messageOf, type InputVisitor, type Member } from './file.ts';

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'cannot be read: permission denied',
};

/** Follows the name of a file in a sentence. */
export function whyUnreadable(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? String(error.code) : messageOf(error);
  return REASONS[code] ?? `cannot be read (${code})`;
}

/** Synchronous, since a dump is thousands of small files and each trip through the thread pool costs more than its read. */
export function fileOnDisk(name: string, location: string, size: number, flags = constants.O_RDONLY): Member {
  function* open() {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(location, flags);
      for (let left = size; left > 0;) {
        const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK));
        const length = readSync(descriptor, chunk);
        if (length === 0) break;
        left -= length;
        yield chunk.subarray(0, length);
      }
    } catch (error) {
      throw new Damage(`It ${whyUnreadable(error)}.`);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
  return { name, size, location, open };
}

/** The regular files below a folder, in the order of their paths. No link is followed. */
export function listFolder(folder: string, visitor: InputVisitor): Member[] {
  const root = realpathSync(folder);
  const entries: { path: string; location: string; entry: Dirent }[] = [];
  const pending = [{ path: '', location: root }];
  for (const parent of pending) {
    try {
      for (const entry of readdirSync(parent.location, { withFileTypes: true })) {
        const path = (parent.path && `${parent.path}/`) + entry.name;
        const location = parent.location + sep + entry.name;
        if (!entry.isDirectory()) entries.push({ path, location, entry });
        else if (entry.name !== '.git') pending.push({ path, location });
      }
    } catch (error) {
      visitor.damage(parent.path || '.', `The folder ${whyUnreadable(error)}.`, 'rest');
    }
  }

  const files: Member[] = [];
  for (const { path, location, entry } of entries.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    if (entry.isFile()) files.push(fileOnDisk(path, location, sizeOf(location), constants.O_NOFOLLOW));
    else if (entry.isSymbolicLink() && leadsOut(location, root))
      visitor.unreadable(path, 'It is a link that leads out of the input, and was not followed.');
  }
  return files;
}

/** Opening the file will say what is wrong with it. */
function sizeOf(location: string): number {
  try {
    return statSync(location).size;
  } catch {
    return 0;
  }
}

function leadsOut(link: string, root: string): boolean {
  try {
    return !`${realpathSync(link)}${sep}`.startsWith(join(root, sep));
  } catch {
    return false;
  }
}
