import { devNull } from 'node:os';
import fc from 'fast-check';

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
