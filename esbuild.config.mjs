import { defineBuildId } from './build/build-id.mjs';
import { buildCli } from './build/cli.mjs';
import { embedWasmForEsbuild } from './build/embed-wasm.mjs';
import { buildPlugin } from './build/plugin.mjs';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: true,
  define: defineBuildId(),
  logLevel: 'warning',
  plugins: [embedWasmForEsbuild()],
  alias: { 'js-yaml': './build/unused-engine.cjs' },
};

await Promise.all([buildCli(common), buildPlugin(common)]);
