// Runs neovim.lua in headless Neovim, which has only the set-up that the manual gives.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { environmentIn, GUIDE, makeShop, OUTSIDE_COMMIT } from './shop.mjs';

const [bin, scratch] = process.argv.slice(2);
// Neovim counts bytes and the server UTF-16, so the line has an emoji. It also ends in CRLF.
const guide = GUIDE.replace('Sessions', '🔑 Sessions').replaceAll('\n', '\r\n');
const shop = makeShop(join(scratch, 'shop'), guide);
const init = join(scratch, 'init.lua');
writeFileSync(init, /```lua\n([^]*?)```/.exec(readFileSync('docs/editors.md', 'utf8'))[1]);

execFileSync(
  join(bin, 'nvim'),
  ['--headless', '-u', init, '-l', resolve('.ci/editors/neovim.lua'), OUTSIDE_COMMIT],
  {
    cwd: shop,
    env: environmentIn(scratch, resolve('bin')),
    stdio: 'inherit',
  },
);
assert.equal(readFileSync(join(shop, 'AGENTS.md'), 'utf8'), guide.replace('src/auth/', 'src/login/'));
console.log('The quick fix repaired the line, and changed nothing else.');
