import { defineConfig } from 'vitest/config';
import { defineBuildId } from './build/build-id.mjs';
import { embedWasmForVite } from './build/embed-wasm.mjs';

export default defineConfig({
  plugins: [embedWasmForVite],
  define: defineBuildId(),
  test: {
    include: ['{shared,cli,plugin,tests}/**/*.test.ts'],
    setupFiles: ['tests/helpers/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
    coverage: {
      include: ['shared/**/*.ts'],
      reporter: ['text'],
      thresholds: { lines: 90 },
    },
  },
});
