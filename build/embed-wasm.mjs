import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { transform } from 'esbuild';

// `import data from 'embedded:PACKAGE/FILE'` gives the file gzipped, in base64. Obsidian installs a
// plugin's main.js and no other code, so the parsers have to travel inside it.
const EMBEDDED = /^embedded:/;

async function embed(specifier) {
  const file = createRequire(import.meta.url).resolve(specifier.replace(EMBEDDED, ''));
  return `export default "${gzipSync(await readFile(file), { level: 9 }).toString('base64')}";`;
}

/**
 * Where web-tree-sitter sees a `process`, it loads Node's modules through `import.meta.url`, which
 * CommonJS lacks. It is handed its bytes and needs neither, so it takes the same path in every host.
 */
async function withoutHost(path) {
  const define = { process: 'undefined', 'globalThis.process': 'undefined', 'import.meta.url': '""' };
  return (await transform(await readFile(path, 'utf8'), { define })).code;
}

export const embedWasmForEsbuild = {
  name: 'embed-wasm',
  setup(build) {
    build.onResolve({ filter: EMBEDDED }, ({ path }) => ({ path, namespace: 'wasm' }));
    build.onLoad({ filter: EMBEDDED, namespace: 'wasm' }, async ({ path }) => ({
      contents: await embed(path),
    }));
    build.onLoad({ filter: /web-tree-sitter\.js$/ }, async ({ path }) => ({
      contents: await withoutHost(path),
    }));
  },
};

export const embedWasmForVite = {
  name: 'embed-wasm',
  enforce: 'pre',
  resolveId: (id) => (EMBEDDED.test(id) ? id : null),
  load: (id) => (EMBEDDED.test(id) ? embed(id) : null),
};
