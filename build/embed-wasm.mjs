import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { transform } from 'esbuild';

// `import data from 'embedded:PACKAGE/FILE'` gives the file packed by Brotli, in base64. Obsidian installs a
// plugin's main.js and no other code, so the parsers have to travel inside it.
const EMBEDDED = /^embedded:/;

async function packed(specifier) {
  const file = createRequire(import.meta.url).resolve(specifier.replace(EMBEDDED, ''));
  // The default quality, which is the best, takes many seconds of each build.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  return brotliCompressSync(await readFile(file), { params }).toString('base64');
}

const embed = async (specifier) => `export default "${await packed(specifier)}";`;

/** The command keeps them in files beside it, as it would otherwise read them all on every start. */
async function keepBeside(specifier, folder) {
  const name = `${basename(specifier)}.br.txt`;
  await mkdir(`${folder}/parsers`, { recursive: true });
  await writeFile(`${folder}/parsers/${name}`, await packed(specifier));
  return `export default require('node:fs').readFileSync(__dirname + '/parsers/${name}', 'latin1');`;
}

/**
 * Where web-tree-sitter sees a `process`, it loads Node's modules through `import.meta.url`, which
 * CommonJS lacks. It is handed its bytes and needs neither, so it takes the same path in every host.
 */
async function withoutHost(path) {
  const define = { process: 'undefined', 'globalThis.process': 'undefined', 'import.meta.url': '""' };
  return (await transform(await readFile(path, 'utf8'), { define })).code;
}

/** With `beside`, the folder of the bundle, the files stay outside it. */
export const embedWasmForEsbuild = ({ beside } = {}) => ({
  name: 'embed-wasm',
  setup(build) {
    build.onResolve({ filter: EMBEDDED }, ({ path }) => ({ path, namespace: 'wasm' }));
    build.onLoad({ filter: EMBEDDED, namespace: 'wasm' }, async ({ path }) => ({
      contents: await (beside ? keepBeside(path, beside) : embed(path)),
    }));
    build.onLoad({ filter: /web-tree-sitter\.js$/ }, async ({ path }) => ({
      contents: await withoutHost(path),
    }));
  },
});

export const embedWasmForVite = {
  name: 'embed-wasm',
  enforce: 'pre',
  resolveId: (id) => (EMBEDDED.test(id) ? id : null),
  load: (id) => (EMBEDDED.test(id) ? embed(id) : null),
};
