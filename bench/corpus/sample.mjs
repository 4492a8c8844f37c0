// Draws unlabelled alarms and shows them to a labeller.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { idOf, questionOf, rememberQuestions } from './ledger.mjs';
import { git } from './repositories.mjs';
import { byPlace, byText, keyOf, oneForEachKey, shortHash } from './rows.mjs';

const LINE_WIDTH = 240;

/** A repository's candidates in the order of the seed, with only a few from each document. */
function candidatesIn({ repo, after, labels }, { tier, kind, signal, seed, perDocument }) {
  const hidden = after.quiet.filter(({ confidence }) => confidence === 'hidden');
  const lotOf = (row) => shortHash(`${seed}:${keyOf(row)}`);
  const taken = new Map();
  return oneForEachKey(tier === 'hidden' || signal ? [...hidden, ...after.alarms] : after.alarms)
    .filter((row) => !labels.has(keyOf(row)) && (!kind || row.kind === kind))
    .filter((row) => (!tier || row.confidence === tier) && (!signal || row.signals.includes(signal)))
    .map((row) => ({ ...row, lot: lotOf(row) }))
    .sort((a, b) => byText(a.lot, b.lot))
    .filter(({ path }) => taken.set(path, (taken.get(path) ?? 0) + 1).get(path) <= perDocument)
    .map((row, turn) => ({ repo, row, turn }));
}

/** Neither the tier nor the signals are shown, since they would sway the label that is to test them. */
function printQuestion({ repo, row }, context) {
  const { path, line, kind, text, message, removed_by: cause } = row.entry;
  console.log(`## ${idOf(questionOf(repo, row))} ${repo.name} ${path}:${line}`);
  console.log(`${kind}: ${message ?? text}`);
  if (cause) console.log(`cause: ${git(repo.folder, 'log', '-1', '--format=%h %as %s', cause)}`);
  const lines = readFileSync(join(repo.folder, path), 'utf8').split(/\r?\n/);
  const first = Math.max(1, line - context);
  const heading = lines.slice(0, first - 1).findLast((it) => /^#+ /.test(it));
  if (heading) console.log(`under: ${heading.slice(0, LINE_WIDTH)}`);
  lines.slice(first - 1, line + context).forEach((content, index) => {
    const isOwn = first + index === line;
    console.log(`${isOwn ? '>' : ' '} ${first + index} ${isOwn ? content : content.slice(0, LINE_WIDTH)}`);
  });
  console.log();
}

/** The repositories take turns, so that one with many alarms does not fill the sample. */
export function printSample(runs, options) {
  const drawn = runs
    .flatMap((run) => candidatesIn(run, options))
    .sort((a, b) => a.turn - b.turn || byText(a.row.lot, b.row.lot))
    .slice(0, options.count)
    .sort((a, b) => byText(a.repo.name, b.repo.name) || byPlace(a.row, b.row));
  for (const question of drawn) printQuestion(question, options.context);
  rememberQuestions(drawn.map(({ repo, row }) => questionOf(repo, row)));
  console.log(`Drawn: ${drawn.length}. Give \`label\` a line "ID true|false [cause]" for each.`);
}
