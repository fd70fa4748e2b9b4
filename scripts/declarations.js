import { rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import ts from 'typescript';

/** Writes the types of `entry` and of what they refer to, and no others: the rest is not public. */
export function writeDeclarations(entry, outDir) {
  const { compilerOptions } = ts.readConfigFile('tsconfig.json', ts.sys.readFile).config;
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, '.');
  const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, rootDir: '.', outDir };
  const program = ts.createProgram([entry], { ...options, ...emitting });
  rmSync(outDir, { recursive: true, force: true });
  const files = new Set([resolve(entry)]);
  for (const file of files) {
    program.emit(program.getSourceFile(file), (target, text) => {
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        if (!fileName.startsWith('.'))
          throw new Error(`The public types of ${file} need ${fileName}, which users do not have.`);
        files.add(resolve(dirname(file), fileName));
      }
      ts.sys.writeFile(target, text.replaceAll(/(from '\.[^']*)\.ts'/g, "$1.js'"));
    });
  }
}
