import type { InputFile } from '../input/index.ts';
import type { Intake } from './intake.ts';

/** `ignored`: known to hold nothing that a diagnosis needs. `unrecognised`: it might have. */
export type Outcome = 'read' | 'ignored' | 'unrecognised';

/** One collector's layout, or one kind of loose file. */
export interface Format {
  /** As the report's coverage names it. */
  readonly name: string;
  /** Called once for each input. */
  open(intake: Intake): FormatReader;
}

export interface FormatReader {
  /** A file or nested archive that is not worth opening. Asked of every format before any reads it. */
  ignores?(path: string): boolean;
  /** Takes the file by its path and head, or gives `undefined` to leave it to the next format. */
  read(file: InputFile): Promise<Outcome> | Outcome | undefined;
  /** After the input's last file: files come in any order, so conclusions from several of them belong here. */
  finish?(): void;
  /** Asked after `finish` of a file that no format recognised: whether it is known to be harmless. */
  excuses?(path: string): boolean;
}
