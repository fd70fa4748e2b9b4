import { readFile } from 'node:fs/promises';
import { InputError } from './input/index.ts';

/** A file of the user's own, also as Notepad and PowerShell save it. */
export async function readText(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new InputError(
      `${file} cannot be read: ${error instanceof Error ? (error.message.split(',')[0] ?? '') : ''}.`,
    );
  });
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}
