import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli';
import { Folder, scratch } from './repo';

/** A copy of the sample vault, with its repo built. */
export function sampleVault() {
  const vault = new Folder(join(scratch(), 'sample'));
  const isBuilt = (path) => /\.sample-repo|plugins/.test(path.slice(ROOT.length));
  cpSync(join(ROOT, 'test-vault'), vault.path, { recursive: true, filter: (path) => !isBuilt(path) });
  execFileSync(process.execPath, [vault.at('build-repo.mjs')]);
  return vault;
}
