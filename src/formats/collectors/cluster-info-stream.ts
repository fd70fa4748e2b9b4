import { countNewlines, NEWLINE } from '../../documents/index.ts';
import { tooLargeToHold, type InputFile } from '../../input/index.ts';
import { openContainerLog } from './logs.ts';
import type { Outcome } from '../format.ts';
import type { Intake, LogSink } from '../intake.ts';
import { observe, type WholeList } from '../objects.ts';

const START = '==== START logs for container ';
const START_LINE = /^(\S+) of pod ([^/\s]+)\/(\S+) ====$/;

export async function readStream(intake: Intake, file: InputFile): Promise<{ lists: WholeList[]; outcome: Outcome }> {
  const stream = new DumpStream(intake, file.path);
  for await (const chunk of file.chunks()) stream.write(chunk);
  stream.end();
  return { lists: stream.lists, outcome: stream.isRead ? 'read' : 'unrecognised' };
}

/** Parts lists from the blocks of log between them, whose text may look like anything. Only the lists are held. */
class DumpStream {
  readonly lists: WholeList[] = [];
  isRead = false;
  private line = 1;
  private held = { chunks: [] as Buffer[], bytes: 0, line: 1 };
  private block: { log: LogSink; endMarker: string } | undefined;

  constructor(
    private readonly intake: Intake,
    private readonly path: string,
  ) {}

  write(chunk: Buffer): void {
    for (let rest = chunk; rest.length > 0;) {
      const marker = rest.indexOf(this.block?.endMarker ?? START);
      const text = marker < 0 ? rest : rest.subarray(0, marker);
      if (this.block) this.block.log.write(text);
      else this.hold(text);
      this.line += countNewlines(text);
      if (marker < 0) return;
      const end = rest.indexOf(NEWLINE, marker) + 1 || rest.length;
      this.pass(rest.subarray(marker, end), marker === 0 || rest[marker - 1] === NEWLINE);
      rest = rest.subarray(end);
    }
  }

  end(): void {
    if (this.block) this.intake.skip(this.path, 'damaged', 'It ends in the middle of a log.', this.line);
    this.block?.log.end();
    this.readHeld();
  }

  /** The end marker follows a log that lacks its last line feed in mid-line. */
  private pass(markerLine: Buffer, startsLine: boolean): void {
    const whose = markerLine.toString('utf8', START.length).trimEnd();
    const [, container, namespace, pod] = (startsLine && START_LINE.exec(whose)) || [];
    this.line++;
    if (this.block) {
      this.block.log.end();
      this.block = undefined;
      this.held.line = this.line;
    } else if (pod) {
      this.readHeld();
      this.isRead = true;
      const log = openContainerLog(this.intake, this.path, { namespace, pod, container }, this.line);
      this.block = { log, endMarker: `==== END logs for container ${whose}` };
    } else {
      this.hold(markerLine);
    }
  }

  private hold(text: Buffer): void {
    const { limits } = this.intake.reading;
    this.held.chunks.push(text);
    this.held.bytes += text.length;
    if (this.held.bytes > limits.maxDocumentBytes) throw tooLargeToHold(limits);
  }

  private readHeld(): void {
    const { intake, path, held } = this;
    this.held = { chunks: [], bytes: 0, line: this.line };
    if (held.bytes === 0) return;
    const bytes = Buffer.concat(held.chunks);
    const parts = intake.split(path, bytes, held.line);
    if (parts.length === 0 && bytes.toString().trim().includes('\n'))
      intake.skip(path, 'unrecognised', 'This text is no part of the dump. Save it as a file of its own.', held.line);
    for (const part of parts) {
      const observed = observe(intake, part);
      this.isRead ||= observed.isWholeList || observed.objects.length > 0;
      if (observed.isWholeList) this.lists.push({ ...observed, path, part });
    }
  }
}
