import { Damage, type Bytes } from './file.ts';

/**
 * A stream of bytes that can be looked into and pushed back. Damage to the source ends it quietly and is kept for
 * later, so that every layer above still gets all that came before.
 */
export class ByteReader implements AsyncIterable<Buffer> {
  damage: Damage | undefined;
  /** How many bytes have been taken from the source. */
  pulled = 0;
  private readonly source: AsyncIterator<Buffer> | Iterator<Buffer>;
  private readonly pending: Buffer[] = [];
  private ended = false;

  constructor(
    source: Bytes,
    private readonly onPull?: (bytes: number) => Promise<void> | void,
  ) {
    this.source = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  }

  async next(): Promise<Buffer | undefined> {
    return this.pending.pop() ?? (await this.pull());
  }

  unread(bytes: Buffer): void {
    if (bytes.length > 0) this.pending.push(bytes);
  }

  /** Takes what the next chunk has, up to this many bytes. */
  async take(most: number): Promise<Buffer | undefined> {
    const chunk = this.pending.pop() ?? (await this.pull());
    if (!chunk || chunk.length <= most) return chunk;
    this.pending.push(chunk.subarray(most));
    return chunk.subarray(0, most);
  }

  /** Takes this many bytes, or all that are left. Copies only what spans chunks. */
  async read(length: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let missing = length, part; missing > 0 && (part = await this.take(missing)); missing -= part.length)
      parts.push(part);
    return joined(parts);
  }

  /** Shows this many bytes, or all that are left, without taking them. */
  async peek(length: number): Promise<Buffer> {
    const first = await this.next();
    if (first) this.unread(first);
    if (first && first.length >= length) return first.subarray(0, length);
    const bytes = await this.read(length);
    this.unread(bytes);
    return bytes;
  }

  async skipRest(): Promise<void> {
    this.pending.length = 0;
    while (await this.pull());
  }

  /** Does not wait, since the source may be a pipe that has nothing to say. */
  close(): void {
    if (this.ended) return;
    this.ended = true;
    Promise.resolve(this.source.return?.()).catch(() => undefined);
  }

  /** Leaving the loop early leaves the rest to be read. */
  async *[Symbol.asyncIterator](): AsyncIterator<Buffer> {
    for (let chunk = await this.next(); chunk; chunk = await this.next()) yield chunk;
  }

  private async pull(): Promise<Buffer | undefined> {
    try {
      while (!this.ended) {
        const result = await this.source.next();
        if (result.done) break;
        this.pulled += result.value.length;
        await this.onPull?.(result.value.length);
        if (result.value.length > 0) return result.value;
      }
    } catch (error) {
      if (!(error instanceof Damage)) throw error;
      this.damage = error;
    }
    this.ended = true;
    return undefined;
  }
}

export const joined = (parts: readonly Buffer[]): Buffer => (parts.length === 1 && parts[0]) || Buffer.concat(parts);

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Large enough that the cost of a chunk vanishes beside that of its bytes. */
export const CHUNK = 1024 * 1024;
