import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteReader } from '../../src/input/byte-reader.ts';
import { decodeText, encodingOf } from '../../src/input/text.ts';
import { visit } from './archives.ts';

const TEXT = 'name: café\nmessage: “quoted” – €5\n\nlast: line\n';
const CRLF = TEXT.replaceAll('\n', '\r\n');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const WINDOWS_1252 = Buffer.from('name: caf\xe9\r\nmessage: \x93quoted\x94 \x96 \x805\r\n\r\nlast: line\r\n', 'latin1');

const SAVED = {
  'UTF-8 with a byte order mark': Buffer.from(`\ufeff${TEXT}`),
  CRLF: Buffer.from(CRLF),
  'CRLF that was converted twice': Buffer.from(CRLF.replaceAll('\n', '\r\n')),
  'CR alone': Buffer.from(TEXT.replaceAll('\n', '\r')),
  'UTF-16 from PowerShell': utf16(`\ufeff${CRLF}`),
  'big-endian UTF-16': utf16(`\ufeff${TEXT}`).swap16(),
  'UTF-16 without a mark': utf16(TEXT),
  'Windows-1252': WINDOWS_1252,
  'Windows-1252 beside UTF-8': Buffer.concat([WINDOWS_1252.subarray(0, 12), Buffer.from(TEXT.slice(11))]),
  'colour codes': Buffer.from(TEXT.replace(/^\w+/gm, '\x1b[1;34m$&\x1b[0m')),
  'no-break spaces': Buffer.from(TEXT.replaceAll(' ', '\u00a0')),
  'marks between appended files': Buffer.from(`\ufeff${TEXT.replace('last', '\ufefflast')}`),
};

it.each(Object.entries(SAVED))('reads %s as the same lines, wherever the chunks end', async (_, bytes) => {
  expect((await visit(bytes)).files.in).toBe(TEXT);
  const cuts = fc.array(fc.nat(bytes.length)).map((offsets) => [0, ...offsets.sort((a, b) => a - b)]);
  const property = fc.asyncProperty(cuts, async (offsets) => {
    const source = new ByteReader(offsets.map((start, index) => bytes.subarray(start, offsets[index + 1])));
    let text = '';
    for await (const chunk of decodeText(source, bytes, encodingOf(bytes), 1000)) {
      expect(chunk.at(-1)).toBe(0x0a);
      text += chunk;
    }
    expect(text).toBe(TEXT);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

it('hands on an endless line in pieces, without breaking a character', async () => {
  const line = '€'.repeat(1_000_000);
  expect((await visit(Buffer.from(line), { limits: { maxLineBytes: 1000 } })).files.in === line).toBe(true);
});

it('takes a log with NUL bytes for text, and a picture not', async () => {
  const log = `${'\0'.repeat(5000)}after the crash\n`;
  const picture = Buffer.from(Array.from({ length: 5000 }, (_, index) => (index * 151) % 256));
  expect(await visit({ log, picture })).toEqual({
    files: { log },
    damage: [],
    unreadable: [{ path: 'picture', reason: 'It is not text.' }],
  });
});
