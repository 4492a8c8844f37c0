// How one build's results differ from another's, and what the ledger says of that.
import { idOf, questionOf, rememberQuestions } from './ledger.mjs';
import { keyOf, oneForEachKey } from './rows.mjs';
import { signalTable } from './signals.mjs';
import { printTable, share } from './tables.mjs';

/** Numbers the alarms that share a key, so that a line's second mention of a text is compared too. */
function byOccurrence(alarms) {
  const numbered = new Map();
  for (const alarm of alarms) {
    let number = 0;
    while (numbered.has(`${keyOf(alarm)}:${number}`)) number += 1;
    numbered.set(`${keyOf(alarm)}:${number}`, alarm);
  }
  return numbered;
}

const tierOf = ({ confidence, signals }) =>
  signals.length ? `${confidence} (${signals.join(', ')})` : confidence;

function changesOfAlarm(old, alarm, labelled) {
  const changes = [];
  const note = (change, detail) => changes.push({ change, alarm, detail });
  if (old.confidence !== alarm.confidence) note('tier', `${old.confidence} -> ${tierOf(alarm)}`);
  if (old.successor !== alarm.successor) {
    const isJudged = old.successor && labelled?.successor === old.successor;
    const verdict = isJudged ? (labelled.successor_ok ? 'a right one' : 'a wrong one') : 'one';
    note('successor', `${old.successor ? verdict : 'none'} -> ${alarm.entry.successor ?? 'none'}`);
  }
  const keys = ['kind', 'status', 'column'].filter((key) => old[key] !== alarm[key]);
  if (old.confidence === alarm.confidence && `${old.signals}` !== `${alarm.signals}`) keys.push('signals');
  if (keys.length) note('other', keys.map((key) => `${key} ${old[key]} -> ${alarm[key]}`).join('; '));
  return changes;
}

function changesIn({ before, after, labels }) {
  const [oldAlarms, newAlarms] = [byOccurrence(before.alarms), byOccurrence(after.alarms)];
  const quiet = new Map(after.quiet.map((row) => [keyOf(row), row]));
  const changes = [];
  for (const [key, old] of oldAlarms) {
    const now = quiet.get(keyOf(old));
    if (newAlarms.has(key)) {
      changes.push(...changesOfAlarm(old, newAlarms.get(key), labels.get(keyOf(old))));
    } else if (after.skipped.has(old.path)) {
      changes.push({
        change: 'vanished',
        alarm: now ?? old,
        detail: `skipped:${after.skipped.get(old.path)}`,
      });
    } else {
      changes.push({ change: 'vanished', alarm: now ?? old, detail: now ? tierOf(now) : 'not listed' });
    }
  }
  for (const [key, alarm] of newAlarms) {
    if (!oldAlarms.has(key)) changes.push({ change: 'appeared', alarm, detail: tierOf(alarm) });
  }
  return changes;
}

/** Lists a few changes of each sort, those to true alarms first and unlabelled ones last. */
function printChanges({ repo, before, after, labels, changes }, limit) {
  const counts = Object.keys(after.counts).filter((key) => before.counts[key] !== after.counts[key]);
  if (changes.length + counts.length === 0) return;
  console.log(
    [repo.name, ...counts.map((key) => `${key} ${before.counts[key]} -> ${after.counts[key]}`)].join('; '),
  );
  const labelOf = ({ alarm }) => labels.get(keyOf(alarm))?.label;
  const rank = (change) => [true, false, undefined].indexOf(labelOf(change));
  for (const sort of ['vanished', 'appeared', 'tier', 'successor', 'other']) {
    const all = changes.filter(({ change }) => change === sort).sort((a, b) => rank(a) - rank(b));
    const shown = all.slice(0, limit);
    for (const change of shown) {
      const { path, line, kind, entry } = change.alarm;
      const head = `${idOf(questionOf(repo, change.alarm))} ${sort.padEnd(9)} ${`${labelOf(change) ?? '?'}`.padEnd(5)}`;
      console.log(`  ${head} ${path}:${line} ${kind}${entry ? ` ${entry.text}` : ''}: ${change.detail}`);
    }
    if (all.length > limit) console.log(`  ${sort}: ${all.length - limit} more`);
    if (shown.length) rememberQuestions(shown.map(({ alarm }) => questionOf(repo, alarm)));
  }
  console.log();
}

function changeRow(repository, runs) {
  const alarms = runs.flatMap(({ after }) => after.alarms);
  const changes = runs.flatMap((run) => run.changes);
  const count = (sort) => changes.filter(({ change }) => change === sort).length;
  return {
    repository,
    before: runs.flatMap(({ before }) => before.alarms).length,
    certain: alarms.filter(({ confidence }) => confidence === 'certain').length,
    likely: alarms.filter(({ confidence }) => confidence === 'likely').length,
    appeared: count('appeared'),
    vanished: count('vanished'),
    tier: count('tier'),
    successor: count('successor'),
    other: count('other'),
  };
}

function accuracyRow(repository, runs) {
  const labelled = (side) =>
    runs.flatMap((run) =>
      oneForEachKey(run[side].alarms)
        .filter((alarm) => run.labels.has(keyOf(alarm)))
        .map((alarm) => ({ ...run.labels.get(keyOf(alarm)), confidence: alarm.confidence })),
    );
  const [old, now] = [labelled('before'), labelled('after')];
  const isTrue = (row) => row.label;
  const isCertain = (row) => row.confidence === 'certain';
  const shareOf = (rows, test) => share(rows.filter(test).length, rows.length);
  const reported = new Set(now.map(idOf));
  return {
    repository,
    'certain: true, before': shareOf(old.filter(isCertain), isTrue),
    'certain: true': shareOf(now.filter(isCertain), isTrue),
    'likely: true': shareOf(
      now.filter((row) => !isCertain(row)),
      isTrue,
    ),
    'true: certain': shareOf(now.filter(isTrue), isCertain),
    'true: still reported': shareOf(old.filter(isTrue), (row) => reported.has(idOf(row))),
  };
}

/** Each run is `{ repo, before, after, labels }`. Returns the number of changes. */
export function printComparison(measured, limit) {
  const runs = measured.map((run) => ({ ...run, changes: changesIn(run) }));
  for (const run of runs) printChanges(run, limit);
  for (const rowOf of [changeRow, accuracyRow]) {
    printTable([...runs.map((run) => rowOf(run.repo.name, [run])), rowOf('Total', runs)]);
  }
  printTable(signalTable(runs));
  const total = runs.flatMap((run) => run.changes).length;
  console.log(total ? `Changes: ${total}.` : 'No alarm changed.');
  return total;
}
