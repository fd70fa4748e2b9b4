import type { Citable, Evidence } from '../../../contract/index.ts';
import { watchMemory } from '../../../memory.ts';

/** A line as the terminal showed it. A line of the file gives several where a prompt or markup is glued to it. */
export class Line implements Citable {
  constructor(
    private readonly file: { cite(line: Line, focus?: string): Evidence },
    readonly number: number,
    readonly text: string,
    /** It stands for markup that opens or closes a code block, which no output runs across. */
    readonly isFence = false,
    /** The line on which a wrapped or long message ends. */
    readonly lastNumber = number,
  ) {
    watchMemory();
  }

  /** A part of this line, or other words for it. */
  with(text: string): Line {
    return new Line(this.file, this.number, text);
  }

  /** This line, quoted together with those that it runs on to. */
  through(last: Line): Line {
    return new Line(this.file, this.number, this.text, false, last.number);
  }

  cite(focus?: string): Evidence {
    return this.file.cite(this, focus);
  }
}
