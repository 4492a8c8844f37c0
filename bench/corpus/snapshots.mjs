// A snapshot is one line about the run, and then one line for each alarm.
import { SNAPSHOT_KEYS } from './builds.mjs';
import { folderName } from './repositories.mjs';
import { besideTool, readRows, writeRows } from './rows.mjs';

const fileOf = (repo) => besideTool(`snapshots/${folderName(repo.name)}.jsonl`);

export function writeSnapshot(repo, build, { counts, alarms }) {
  const rows = alarms.map((alarm) => SNAPSHOT_KEYS.map((key) => alarm[key] ?? null));
  writeRows(fileOf(repo), [
    { commit: repo.commit, version: build.version, counts, keys: SNAPSHOT_KEYS },
    ...rows,
  ]);
}

export function readSnapshot(repo) {
  const [head, ...rows] = readRows(fileOf(repo));
  if (head?.commit !== repo.commit) {
    throw new Error('it has no snapshot at its pinned commit; take one, or use --against');
  }
  const alarmOf = (row) => Object.fromEntries(head.keys.map((key, index) => [key, row[index] ?? undefined]));
  return { counts: head.counts, alarms: rows.map(alarmOf) };
}
