// Holds the readers' verdicts against the maintainers' corrections, and lists the false ones for a second reader.
// Usage: node bench/review/score.mjs SET ANSWERS [FILE_FOR_FALSE_VERDICTS]
import { createHash } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git, isFalse, queueOf, readRows, share, withVerdicts } from './sets.mjs';

const [set, answers, sheet] = process.argv.slice(2);
const QUESTION = `# Verdicts to doubt

A reader called each of these blocks false. Be sceptical, and look at the code yourself, with \`git show HEAD:PATH\` for
the document. Answer with one line for each number: \`misleads\` if someone who acted on the block would go wrong or
believe something untrue that matters, \`pedantic\` if the reader is right and nobody would be misled, or \`mistaken\`.
`;

const SHEET_SIZE = 40;

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** Whether the reader's edits replaced or removed a line of the document as it was handed out. */
function wasEdited({ folder, at, path }, line) {
  const diff = git(join(set, folder), 'diff', '--no-color', '-U0', at, '--', path);
  return [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))? /gm)].some(
    ([, first, count = 1]) => Number(first) <= line && line < Number(first) + Number(count),
  );
}

function score(document) {
  const { folder, path, corrections } = document;
  const copy = withVerdicts(set, document);
  const { blocks, coverage } = queueOf(copy, path);
  rmSync(copy, { recursive: true });
  const refuted = blocks.filter(isFalse);
  const missed = corrections.filter(
    ({ line }) => !refuted.some((one) => one.line <= line && line <= one.end_line),
  );
  const edited = missed.filter(({ line }) => wasEdited(document, line));
  const log = join(set, folder, '.git/obsx-calls.jsonl');
  const calls = existsSync(log) ? readRows(log) : [];
  const found = corrections.length - missed.length;
  const misses = missed.map(
    (one) => `, missed line ${one.line} (${one.kind}${edited.includes(one) ? ', edited' : ''})`,
  );
  console.log(
    `${folder} ${path}: found ${found} of ${corrections.length}${misses.join('')};`,
    `${refuted.length} false and ${coverage.cannot_tell} cannot_tell of ${coverage.blocks} blocks, ${coverage.unreviewed} unreviewed`,
  );
  return { ...document, refuted, found, edited, calls };
}

const scored = readRows(answers).map(score);
const calls = scored.flatMap((one) => one.calls);
const each = (total) => (total / scored.length).toFixed(1);
console.log(`
Corrections found: ${share(
  sum(scored, (one) => one.found),
  sum(scored, (one) => one.corrections.length),
)}
Corrections not called false, but whose line the reader edited: ${sum(scored, (one) => one.edited.length)}
False verdicts: ${sum(scored, (one) => one.refuted.length)}
For one document: ${each(calls.length)} calls of obsx, ${each(sum(calls, (call) => call.printed))} characters read, ${each(sum(calls, (call) => call.sent))} sent, ${each(sum(calls, (call) => call.rejected.length))} rows rejected`);

if (sheet) {
  const entries = scored
    .flatMap(({ folder, refuted }) => refuted.map((block) => ({ folder, block })))
    // The hash of an id draws lots, in the same way on each run.
    .map((one) => ({ ...one, lot: createHash('sha1').update(one.block.id).digest('hex') }))
    .sort((a, b) => a.lot.localeCompare(b.lot))
    .slice(0, SHEET_SIZE)
    .sort((a, b) => a.folder.localeCompare(b.folder) || a.block.line - b.block.line)
    .map(({ folder, block: { path, line, text, hints } }, index) =>
      [`## ${index + 1}. ${resolve(set, folder)} ${path}:${line}`, text.replace(/^/gm, '| '), hints[0]].join(
        '\n',
      ),
    );
  writeFileSync(sheet, `${[QUESTION, ...entries].join('\n\n')}\n`);
}
