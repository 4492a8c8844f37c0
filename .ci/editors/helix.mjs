// Types into Helix in a terminal of its own, with only the set-up that the manual gives, and reads its screen.
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { environmentIn, GUIDE, makeShop, OUTSIDE_COMMIT } from './shop.mjs';

const [helixBin, tmuxBin, scratch] = process.argv.slice(2);
const guide = GUIDE.replace('Sessions', '🔑 Sessions').replaceAll('\n', '\r\n');
const shop = makeShop(join(scratch, 'shop'), guide);
const env = environmentIn(scratch, resolve('bin'), helixBin, tmuxBin);
const settings = join(env.XDG_CONFIG_HOME, 'helix');
mkdirSync(settings, { recursive: true });
writeFileSync(
  join(settings, 'languages.toml'),
  /```toml\n([^]*?)```/.exec(readFileSync('docs/editors.md', 'utf8'))[1],
);

const tmux = (...args) =>
  execFileSync('tmux', ['-u', '-S', join(scratch, 'tmux'), ...args], { cwd: shop, env, encoding: 'utf8' });
const press = (...keys) => tmux('send-keys', ...keys);

async function waitFor(words) {
  for (let tries = 0; !tmux('capture-pane', '-p').includes(words); tries++) {
    assert(tries < 300, `gave up waiting for "${words}" in:\n${tmux('capture-pane', '-p')}`);
    await setTimeout(200);
  }
}

tmux('new-session', '-d', '-x', '160', '-y', '30', 'hx', 'AGENTS.md');
try {
  await waitFor('Sessions are made');
  execSync(OUTSIDE_COMMIT, { cwd: shop });
  await waitFor('● 1');
  press(']', 'd');
  await waitFor('(Move sessions');
  press('Space', 'a');
  await waitFor('Repair: src/login/session.ts');
  press('Enter');
  await waitFor('made in `src/login/session.ts`');
  console.log('The underline named the commit, and its quick fix repaired the line.');

  press(':open src/billing/tax.ts', 'Enter');
  await waitFor('taxOf');
  press(':move src/billing/vat.ts', 'Enter', ':open AGENTS.md', 'Enter');
  await waitFor('(src/billing/vat.ts)');
  press(':write', 'Enter');
  await waitFor('written');
  assert.equal(
    readFileSync(join(shop, 'AGENTS.md'), 'utf8'),
    guide.replace('src/auth/', 'src/login/').replace('tax.ts', 'vat.ts'),
  );
  console.log('Moving a file repaired its link, and nothing else changed.');
} finally {
  tmux('kill-session');
}
