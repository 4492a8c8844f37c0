import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';

const sourcesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts'))
    .map((name) => `${folder}/${name.replaceAll(sep, '/')}`);

/**
 * Defines `BUILD_ID`, with which the cache's files are named. It is the same wherever and whenever one source is
 * built, so the command and the plugin share a cache, and a CI job can keep it between runs.
 */
export function defineBuildId() {
  const hash = createHash('sha1');
  for (const path of ['package-lock.json', ...['shared', 'cli', 'plugin'].flatMap(sourcesIn).sort()])
    hash.update(`${path}\0`).update(readFileSync(path));
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  return { BUILD_ID: JSON.stringify(`${version}-${hash.digest('hex').slice(0, 8)}`) };
}
