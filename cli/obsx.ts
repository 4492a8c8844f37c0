#!/usr/bin/env node
// Compiling the program would take longer than a small audit, so the build ships its bytecode.
// V8 ignores bytecode from another version of itself, and then compiles as usual.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Program = (load: NodeJS.Require, file: string, folder: string) => void;

const script = new Script(readFileSync(join(__dirname, 'program.js'), 'latin1'), {
  filename: 'program.js',
  cachedData: readFileSync(join(__dirname, 'program.bin')),
});
(script.runInThisContext() as Program)(require, __filename, __dirname);
