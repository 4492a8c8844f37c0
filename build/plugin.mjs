import { appendFile, cp } from 'node:fs/promises';
import { build } from 'esbuild';
import { licenceComment } from './licences.mjs';

const outdir = 'dist/plugin';

/** Obsidian loads one CommonJS file, in a page where `import()` cannot reach Node's modules. */
export async function buildPlugin(common) {
  const { metafile } = await build({
    ...common,
    entryPoints: ['plugin/main.ts'],
    outdir,
    format: 'cjs',
    external: ['obsidian', '@codemirror/*'],
    metafile: true,
    legalComments: 'none',
    mainFields: ['module', 'main'],
    supported: { 'dynamic-import': false },
  });
  // Obsidian installs no file but main.js, manifest.json and styles.css, so the notices travel in the first.
  await appendFile(`${outdir}/main.js`, await licenceComment(metafile));
  // Left readable, for those who write themes and snippets.
  await build({ entryPoints: ['plugin/styles.css'], outdir, bundle: true, target: 'chrome114' });
  for (const name of ['manifest.json', 'versions.json']) await cp(name, `${outdir}/${name}`);
  await cp(outdir, 'test-vault/.obsidian/plugins/freshness-guard', { recursive: true });
}
