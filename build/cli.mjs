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

/** `obsx.js` starts `program.js`, in which each command's modules are set up only when it runs. */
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
      outfile: `${OUT}/program.js`,
      metafile: true,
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
  await writeNotices(Object.keys({ ...program.metafile.inputs, ...mcp.metafile.inputs }));
}
