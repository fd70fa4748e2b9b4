declare module 'unbzip2-stream/lib/bit_iterator.js' {
  export default function bitIterator(nextBuffer: () => Buffer): { (count: number): number; bytesRead: number };
}

declare module 'unbzip2-stream/lib/bzip2.js' {
  type Bits = (count: number) => number;
  const bzip2: {
    /** Reads a stream's header, and gives its block size in units of 100,000 bytes. */
    header(bits: Bits): number;
    /** Decodes one block. Gives the stream's checksum so far, or `null` at its end. */
    decompress(
      bits: Bits,
      write: (byte: number) => void,
      block: Int32Array,
      size: number,
      checksum: number,
    ): number | null;
  };
  export default bzip2;
}
