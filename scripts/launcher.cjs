#!/usr/bin/env node
// The npm package's command: the bundle, started from bytecode that the build saved. Compiling it is half of a short
// run. V8 turns down bytecode from another version of itself, and then compiles as usual.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');

const BUNDLE = `${__dirname}/gatherlens.cjs`;
const BYTECODE = `${__dirname}/gatherlens.bytecode`;

const source = readFileSync(BUNDLE, 'utf8').replace(/^#!/, '//');
const cachedData = existsSync(BYTECODE) ? readFileSync(BYTECODE) : undefined;
const script = new Script(`(function (require) {${source}\n})`, { filename: BUNDLE, cachedData });
script.runInThisContext()(require);

module.exports = { script, BYTECODE };
