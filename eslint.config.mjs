import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import obsidianmd from 'eslint-plugin-obsidianmd';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** What the plugin's bundle holds. */
const BUNDLED = ['shared/**/*.ts', 'plugin/**/*.ts'];
const SOURCE = [...BUNDLED, 'cli/**/*.ts'];
const TESTS = ['**/*.test.ts', 'tests/**'];

/** Each folder of the core may import only those before it. */
const LAYERS = [
  'base',
  'vault',
  'document',
  'repo',
  'signals',
  'references',
  'rules',
  'review',
  'engine',
  'backlog',
  'commands',
];

const forbidImports = (files, group) => ({
  files,
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ group }] }] },
});

export default defineConfig(
  { ignores: ['**/dist', 'coverage', 'test-vault/.obsidian', 'test-vault/.sample-repo'] },
  {
    files: ['**/*.{ts,mjs,cjs}'],
    extends: [js.configs.recommended, tseslint.configs.recommended],
    languageOptions: { globals: globals.node },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  // Obsidian's directory installs no plugin that breaks one of these rules, or that turns one off.
  {
    files: [...BUNDLED, 'package.json'],
    ignores: TESTS,
    extends: [obsidianmd.configs.recommended],
  },
  {
    files: ['tests/plugin/host/page/**'],
    languageOptions: { globals: { ...globals.browser, createDiv: 'readonly', createEl: 'readonly' } },
  },
  {
    files: SOURCE,
    ignores: TESTS,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  // TypeScript's preset has just turned these off, and Obsidian's has them on.
  { files: BUNDLED, ignores: TESTS, rules: { 'no-implied-eval': 'error', 'no-undef': 'error' } },
  {
    files: ['shared/**/*.ts'],
    ignores: TESTS,
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...['exit', 'stdout', 'stderr', 'cwd'].map((property) => ({ object: 'process', property })),
        { object: 'Date', property: 'now' },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: 'Take `now`.' },
      ],
    },
  },
  ...LAYERS.map((layer, index) =>
    forbidImports(
      [`shared/${layer}/**/*.ts`],
      [
        '/obsidian',
        '**/cli/**',
        '**/plugin/**',
        ...(layer === 'repo' ? [] : ['simple-git']),
        // A check reads through `base/disk`, which notes all that its result rests on.
        ...(['base', 'review', 'backlog'].includes(layer) ? [] : ['node:fs', 'node:fs/*']),
        ...LAYERS.slice(index + 1).flatMap((later) => [`../${later}`, `../../${later}`]),
      ],
    ),
  ),
  forbidImports(['cli/**/*.ts'], ['obsidian', 'simple-git', '../**/plugin/**']),
  forbidImports(['plugin/**/*.ts'], ['simple-git', '**/cli/**']),
);
