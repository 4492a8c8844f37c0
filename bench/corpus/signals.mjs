// What each signal removes and loses, by the ledger.
import { byText, keyOf, oneForEachKey } from './rows.mjs';

/** The references that a build lowered or hid, with the labelled ones of the files that it left out. */
function doubtedIn({ after, labels }) {
  const inSkippedFiles = [...labels.values()]
    .filter(({ path }) => after.skipped.has(path))
    .map((row) => ({ ...row, signals: [`skipped:${after.skipped.get(row.path)}`] }));
  const hidden = after.quiet.filter(({ confidence }) => confidence === 'hidden');
  // Where a line has one text twice, the last of these lists that has it decides.
  return oneForEachKey([...hidden, ...inSkippedFiles, ...after.alarms]).filter((row) => row.signals.length);
}

export function signalTable(runs) {
  const effects = new Map(runs.flatMap(({ after }) => after.signals.map(({ id, effect }) => [id, effect])));
  const doubted = runs.flatMap((run) =>
    doubtedIn(run).map((row) => ({ ...row, repo: run.repo.name, label: run.labels.get(keyOf(row))?.label })),
  );
  const ids = new Set([...effects.keys(), ...doubted.flatMap((row) => row.signals)]);
  return [...ids].sort(byText).map((id) => {
    const rows = doubted.filter((row) => row.signals.includes(id));
    const alone = rows.filter((row) => row.signals.length === 1);
    const count = (list, label) => list.filter((row) => row.label === label).length;
    const gains = runs.map(({ repo }) => {
      const own = rows.filter((row) => row.repo === repo.name);
      return count(own, false) - count(own, true);
    });
    return {
      signal: id,
      effect: effects.get(id) ?? '-',
      removes: count(rows, false),
      loses: count(rows, true),
      'removes alone': count(alone, false),
      'loses alone': count(alone, true),
      unlabelled: count(rows, undefined),
      'helps in': gains.filter((gain) => gain > 0).length,
      'harms in': gains.filter((gain) => gain < 0).length,
    };
  });
}
