import type { Format } from '../format.ts';
import { observe, recordListing } from '../objects.ts';

/** What no collector wrote: tried last, and told by content. */
export const looseFormats: readonly Format[] = [
  {
    name: 'YAML or JSON objects',
    open: (intake) => ({
      read(file) {
        if (!/^[\s-]*(\{|\[\s*\{|apiVersion:|kind:|metadata:|items:)/.test(file.head.toString('latin1', 0, 200)))
          return undefined;
        return file.whole().then((bytes) => {
          let found = false;
          for (const part of intake.split(file.path, bytes)) {
            const { objects, isWholeList } = observe(intake, part);
            const [first] = objects;
            found ||= first !== undefined;
            const isDump = /(^|\/)cluster-dump\//.test(file.path);
            if (first && isWholeList && isDump) recordListing(intake.recordsFor(file.path), part, first);
          }
          return found ? 'read' : 'unrecognised';
        });
      },
    }),
  },
  {
    name: 'log file',
    open: (intake) => ({
      read: (file) =>
        file.path.endsWith('.log') ? intake.readLog(file, { type: 'unknown' }).then(() => 'read') : undefined,
    }),
  },
];
