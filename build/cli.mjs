import { spawnSync } from 'node:child_process';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { embedWasmForEsbuild } from './embed-wasm.mjs';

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

const parsersApart = embedWasmForEsbuild({ beside: OUT });

/** With the SDK inside it, the program would take longer to load for every command. */
const mcpApart = {
  name: 'mcp-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\/mcp\/server$/ }, () => ({ path: './mcp.js', external: true }));
  },
};

/** `obsx.js` starts `program.js`, with the bytecode that an audit of the sample leaves in `program.bin`. */
export async function buildCli(common) {
  await rm(OUT, { recursive: true, force: true });
  const options = {
    ...common,
    format: 'cjs',
    mainFields: ['module', 'main'],
    supported: { 'dynamic-import': false },
  };
  const [program, mcp] = await Promise.all([
    build({
      ...options,
      entryPoints: ['cli/main.ts'],
      plugins: [parsersApart, mcpApart],
      banner: { js: '(function (require, __filename, __dirname) {' },
      footer: { js: '})' },
      metafile: true,
      write: false,
    }),
    build({
      ...options,
      entryPoints: ['cli/mcp/server.ts'],
      plugins: [parsersApart],
      outfile: `${OUT}/mcp.js`,
      metafile: true,
    }),
    build({ ...options, entryPoints: ['cli/obsx.ts', 'cli/library.ts'], outdir: OUT }),
  ]);
  // Pure ASCII, so that the launcher can read it without decoding.
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  await writeFile(`${OUT}/program.js`, program.outputFiles[0].text.replace(/[\u0080-\uffff]/g, escape));
  await writeNotices(Object.keys({ ...program.metafile.inputs, ...mcp.metafile.inputs }));

  // Without git the sample has no repo, and less of the program is compiled ahead; it still runs.
  spawnSync(process.execPath, ['test-vault/build-repo.mjs']);
  // The note with a pinned symbol is left out, or every start would load the bytecode of the parsers.
  const notes = ['--vault', 'test-vault', '--include', 'Backlog/**/!(vat-rule).md'];
  const audit = ['creation', 'freshness-audit', '--json', ...notes];
  const env = { ...process.env, NODE_OPTIONS: undefined };
  const warmUp = spawnSync(process.execPath, ['build/bytecode.cjs', ...audit], { env, encoding: 'utf8' });
  if (warmUp.status !== 0)
    throw new Error(`the built program does not run: ${warmUp.stdout}${warmUp.stderr}`);
}
