import { chmod, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { build, transform } from 'esbuild';
import { coreInOneChunk } from './core-chunk.mjs';
import { embedWasmForEsbuild } from './embed-wasm.mjs';
import { packagesApart } from './packages-apart.mjs';

const OUT = 'dist/cli';

/** The licences of the packages that are inside the bundles. */
async function writeNotices(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /node_modules\/(?:@[^/]+\/)?[^/]+(?!.*node_modules)/.exec(path) ?? []),
  );
  const notices = [...folders, 'node_modules/@vscode/tree-sitter-wasm'].sort().map(async (folder) => {
    const file = (await readdir(folder).catch(() => [])).find((name) => /^licen[cs]e/i.test(name));
    return file
      ? `## ${folder.replace('node_modules/', '')}\n\n${await readFile(`${folder}/${file}`, 'utf8')}\n`
      : '';
  });
  await writeFile('dist/THIRD-PARTY.md', (await Promise.all(notices)).join(''));
}

/**
 * esbuild splits only ES modules into chunks, but Node starts CommonJS much sooner, and the library is
 * CommonJS. So each chunk is converted, and `import()` becomes a `require` that runs when it is reached.
 */
async function writeAsCommonJs({ path, text }, { platform, target, minify }) {
  const supported = { 'dynamic-import': false };
  const { code } = await transform(text, { platform, target, minify, supported, format: 'cjs' });
  await writeFile(path, code);
}

/**
 * Builds the command and the library, which share their chunks. Whatever the source reaches only through
 * `await import(…)` is in a chunk of its own, and is not even read until then.
 */
export async function buildCli(common) {
  await rm(OUT, { recursive: true, force: true });
  await mkdir(OUT, { recursive: true });
  const apart = packagesApart();
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: ['cli/obsx.ts', 'cli/library.ts'],
    outdir: OUT,
    format: 'esm',
    splitting: true,
    loader: { '.md': 'text' },
    mainFields: ['module', 'main'],
    plugins: [embedWasmForEsbuild({ beside: OUT }), apart.plugin, coreInOneChunk],
    metafile: true,
    write: false,
  });
  const packages = await Promise.all(
    Object.entries(apart.sources()).map(([name, contents]) =>
      build({
        ...common,
        stdin: { contents, resolveDir: '.' },
        outfile: `${OUT}/${name}`,
        format: 'cjs',
        mainFields: ['module', 'main'],
        metafile: true,
      }),
    ),
  );
  await Promise.all(outputFiles.map((file) => writeAsCommonJs(file, common)));
  await chmod(`${OUT}/obsx.js`, 0o755);
  await writeNotices([{ metafile }, ...packages].flatMap((one) => Object.keys(one.metafile.inputs)));
}
