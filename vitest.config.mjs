import { defineConfig } from 'vitest/config';

export default defineConfig({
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
