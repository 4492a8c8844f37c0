import { readdirSync } from 'node:fs';
import { obsx } from './cli';
import { GitRepo, NOW } from './repo';

export const AUTH = 'export const SESSION_MINUTES = 30;\nexport const RETRIES = 3;\n';
export const GUIDE = '# Guide\n\nSessions last half an hour.\n\nA failed call is tried three times.\n';
export const quote = (text = 'SESSION_MINUTES = 30', path = 'src/auth.ts') => ({ path, quote: text });

/** A repo with no vault, whose AGENTS.md has claims on lines 3 and 5. */
export function guided(files = {}) {
  const repo = new GitRepo();
  repo.commit('Start', { 'src/auth.ts': AUTH, 'AGENTS.md': GUIDE, ...files });
  return repo;
}

export const holds = (line, evidence = quote(), path = 'AGENTS.md') => ({
  path,
  line,
  verdict: 'holds',
  evidence: [evidence].flat(),
});

export const refutes = (line, evidence = quote(), path = 'AGENTS.md') => ({
  ...holds(line, evidence, path),
  verdict: 'false',
  why: 'It is an hour.',
});

export const linesOf = (rows) =>
  rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n');

/** Resolves to the whole result, whatever was rejected. */
export const tryRecord = (place, rows, ...flags) =>
  obsx(place, ['--json', '--now', NOW, 'review', '--record', '-', '--allow-write', ...flags], {
    input: linesOf(rows),
  });

export async function record(place, ...rows) {
  const { data } = await tryRecord(place, rows);
  if (data.rejected.length > 0) throw new Error(JSON.stringify(data.rejected));
  return data;
}

export const queue = async (place, ...args) => (await obsx(place, ['--json', 'review', ...args])).data;

/** The states that some block is in, with their counts. */
export async function counts(place, ...args) {
  const { coverage } = await queue(place, ...args);
  return Object.fromEntries(Object.entries(coverage).filter(([key, count]) => key !== 'blocks' && count > 0));
}

/** The blocks that are false or reopened, each as "PATH:LINE WHY". */
export const pressing = async (place, ...args) =>
  (await queue(place, ...args)).blocks
    .filter(({ why }) => why !== 'new')
    .map(({ path, line, why }) => `${path}:${line} ${why}`);

export const storeFiles = (place) =>
  readdirSync(place.at('.obsx/reviews')).map((name) => `.obsx/reviews/${name}`);
