import type { InputCoverage } from '../contract/index.ts';
import type { InputFile, InputVisitor, Loss } from '../input/index.ts';
import type { Format, FormatReader } from './format.ts';
import type { Intake } from './intake.ts';

/** What macOS, Windows and Git leave in a folder. */
const LITTER = /(?:^|\/)(?:\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$|(?:^|\/)(?:__MACOSX|\.git)\//;
const OBJECT_FILE = /\.(?:ya?ml|json)(?:\.gz)?$/;

/** Offers each file of one input to the formats, and accounts for those that none reads. */
export class Dispatcher implements InputVisitor {
  private readonly readers: readonly { name: string; reader: FormatReader }[];
  private readonly formats = new Set<string>();
  private readonly unread = new Map<string, string>();
  private files = 0;
  private filesRead = 0;

  constructor(
    private readonly intake: Intake,
    formats: readonly Format[],
  ) {
    this.readers = formats.map((format) => ({ name: format.name, reader: format.open(intake) }));
  }

  ignores(path: string): boolean {
    const isIgnored = LITTER.test(path) || this.readers.some(({ reader }) => reader.ignores?.(path));
    if (isIgnored) this.files++;
    return isIgnored;
  }

  async file(file: InputFile): Promise<void> {
    this.files++;
    if (file.head.length === 0) {
      // Empty logs are the rule. An empty list is written out, so this is a command that failed.
      if (OBJECT_FILE.test(file.path)) this.leave(file.path, 'It is empty.');
      return;
    }
    for (const { name, reader } of this.readers) {
      const answer = reader.read(file);
      if (answer === undefined) continue;
      const outcome = await answer;
      if (outcome === 'unrecognised') break;
      if (outcome === 'read') {
        this.filesRead++;
        this.formats.add(name);
      }
      return;
    }
    this.leave(file.path, 'It holds no objects, logs or terminal output that could be recognised.');
  }

  unreadable(path: string, reason: string): void {
    this.files++;
    this.leave(path, reason);
  }

  damage(path: string, reason: string, loss: Loss): void {
    const { intake } = this;
    this.unread.delete(path);
    intake.skip(path, 'damaged', reason);
    intake.truncated ||= loss === 'rest';
    if (loss === 'altered') intake.reading.warnings.push(`${path} is damaged. ${reason}`);
    else distrustEnd(intake, path);
  }

  finish(bytes: number): InputCoverage {
    const { intake, readers, files, filesRead } = this;
    for (const { reader } of readers) reader.finish?.();
    for (const [path, reason] of this.unread)
      if (!readers.some(({ reader }) => reader.excuses?.(path))) intake.skip(path, 'unrecognised', reason);
    return {
      name: intake.name,
      formats: [...this.formats].sort(),
      files,
      filesRead,
      bytes,
      truncated: intake.truncated,
    };
  }

  private leave(path: string, reason: string): void {
    this.unread.set(path, reason);
    this.intake.noteLoss(path);
  }
}

/** YAML that is cut at the end of a line is still valid, and what it has lost would be taken as absent. */
function distrustEnd(intake: Intake, path: string): void {
  const last = intake.recordsFor(path).observations.at(-1);
  if (last?.source.path === path && last.document) last.document.abridged = true;
}
