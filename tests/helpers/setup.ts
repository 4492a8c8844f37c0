import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// The same runs on every machine: seeded properties, and none of the developer's own git or vault.
fc.configureGlobal({ seed: 20260316 });
process.env.GIT_CONFIG_GLOBAL = devNull;
process.env.GIT_CONFIG_NOSYSTEM = '1';
for (const name of [
  'OBSIDIAN_VAULT_PATH',
  'NODE_EXTRA_CA_CERTS',
  'GIT_DIR',
  'GIT_INDEX_FILE',
  'FORCE_COLOR',
  'CLAUDE_CONFIG_DIR',
  'CLAUDE_PROJECT_DIR',
  'CODEX_HOME',
  'COPILOT_HOME',
  'GEMINI_CLI_HOME',
]) {
  delete process.env[name];
}

// Each file of tests has a cache of its own, so that they all run with one and none touches the developer's.
const cache = (process.env.XDG_CACHE_HOME = mkdtempSync(join(tmpdir(), 'obsx-cache-')));
process.env.XDG_STATE_HOME = join(cache, 'state');
afterAll(() => rmSync(cache, { recursive: true, force: true }));
