// Packs the extension, with the built command line as its server. `npm run vsix` at the root runs this.
import { appendFile, cp, readFile, rm, writeFile } from 'node:fs/promises';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { licenceComment } from '../../build/licences.mjs';

process.chdir(`${import.meta.dirname}/../..`);
const SOURCE = 'editors/vscode';
const CONTENT = `${SOURCE}/dist/content`;
const readJson = async (file) => JSON.parse(await readFile(file, 'utf8'));

await rm(`${SOURCE}/dist`, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [`${SOURCE}/extension.ts`],
  absWorkingDir: process.cwd(),
  outdir: CONTENT,
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  legalComments: 'none',
  metafile: true,
});
await appendFile(`${CONTENT}/extension.js`, await licenceComment(metafile));

const COPIES = {
  server: 'dist/cli',
  'THIRD-PARTY.md': 'dist/THIRD-PARTY.md',
  LICENSE: 'LICENSE',
  'README.md': `${SOURCE}/README.md`,
  'icon.png': `${SOURCE}/icon.png`,
};
for (const [name, from] of Object.entries(COPIES)) await cp(from, `${CONTENT}/${name}`, { recursive: true });

// The extension has the version of the server that it carries.
const { version } = await readJson('package.json');
const manifest = { ...(await readJson(`${SOURCE}/package.json`)), version };
delete manifest.scripts;
delete manifest.devDependencies;
await writeFile(`${CONTENT}/package.json`, JSON.stringify(manifest, null, 2));
await writeFile(`${CONTENT}/.vscodeignore`, 'server/library.js\n');

await createVSIX({
  cwd: CONTENT,
  packagePath: `${process.cwd()}/${SOURCE}/dist/freshness-guard-${version}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
});
