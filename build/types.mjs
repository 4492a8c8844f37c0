// The files that hold the library's types also declare internals, and those name Node's types and packages that
// are bundled. A user of the library need not have either, so their compiler is told not to check those files.
import { readdir, readFile, writeFile } from 'node:fs/promises';

const folder = 'dist/types/shared';
for (const name of await readdir(folder, { recursive: true })) {
  const path = `${folder}/${name}`;
  if (name.endsWith('.d.ts')) await writeFile(path, `// @ts-nocheck\n${await readFile(path, 'utf8')}`);
}
