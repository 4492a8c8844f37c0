import { mkdir, rm, writeFile } from 'node:fs/promises';
import { build, transform } from 'esbuild';
import { embedWasmForEsbuild } from './build/embed-wasm.mjs';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: true,
  logLevel: 'warning',
  plugins: [embedWasmForEsbuild],
  // gray-matter is always given our YAML engine, so the older js-yaml of its default one stays out.
  alias: { 'js-yaml': './node_modules/js-yaml/dist/js-yaml.mjs' },
};

/**
 * Start-up time is most of a small audit. Split chunks load only what a command uses, and Node
 * loads CommonJS faster than ES modules; esbuild splits only the latter, so each chunk is converted.
 */
async function buildCli() {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ['cli/obsx.ts', 'cli/library.ts'],
    outdir: 'dist/cli',
    format: 'esm',
    splitting: true,
    mainFields: ['module', 'main'],
    write: false,
  });
  await rm('dist/cli', { recursive: true, force: true });
  await mkdir('dist/cli', { recursive: true });
  for (const file of outputFiles) {
    const { code } = await transform(file.text, {
      format: 'cjs',
      platform: 'node',
      minify: true,
      supported: { 'dynamic-import': false },
    });
    await writeFile(file.path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
  }
}

await buildCli();
