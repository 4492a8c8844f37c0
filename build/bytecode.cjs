// Runs the built program once, and keeps the bytecode of every function that the run used.
const { readFileSync, writeFileSync } = require('node:fs');
const { resolve } = require('node:path');
const { Script } = require('node:vm');

const folder = resolve('dist/cli');
const script = new Script(readFileSync(`${folder}/program.js`, 'latin1'), { filename: 'program.js' });
process.on('exit', () => writeFileSync(`${folder}/program.bin`, script.createCachedData()));
script.runInThisContext()(require, `${folder}/obsx.js`, folder);
