// The ledger of labels, and the questions that wait for one.
import { join } from 'node:path';
import { WORK_FOLDER } from './builds.mjs';
import { besideTool, byPlace, keyOf, readRows, shortHash, UsageError, writeRows } from './rows.mjs';

const LEDGER = besideTool('ledger.jsonl');
const QUESTIONS = join(WORK_FOLDER, 'questions.jsonl');

export const idOf = (row) => shortHash(`${row.repo}@${row.commit}:${keyOf(row)}`);

const byId = (rows) => new Map(rows.map((row) => [idOf(row), row]));

/** The ledger's rows for a repository at its pinned commit, by their keys. */
export function labelsOf({ name, commit }) {
  const rows = readRows(LEDGER).filter((row) => row.repo === name && row.commit === commit);
  return new Map(rows.map((row) => [keyOf(row), row]));
}

export const questionOf = ({ name, commit }, { path, line, kind, hash }) => ({
  repo: name,
  commit,
  path,
  line,
  kind,
  hash,
});

/** Keeps what was shown to a labeller, who then needs to give only an id and an answer. */
export function rememberQuestions(questions) {
  writeRows(QUESTIONS, [...byId([...readRows(QUESTIONS), ...questions]).values()]);
}

/** Takes lines of `ID true|false [cause]`. Nothing is written unless every line is understood. */
export function addLabels(answers, labeller) {
  const ledger = byId(readRows(LEDGER));
  const questions = byId(readRows(QUESTIONS));
  const lines = answers.split('\n').filter((line) => line.trim());
  const sizeBefore = ledger.size;
  for (const line of lines) {
    const [, id, label, cause] =
      /^(\w+)\s+(true|false)(?:\s+([a-z-]+))?$/.exec(line.trim().toLowerCase()) ?? [];
    if (!id) throw new UsageError(`"${line}" is not of the form "ID true|false [cause-in-one-word]".`);
    const question = ledger.get(id) ?? questions.get(id);
    if (!question) throw new UsageError(`Neither sample nor compare has shown the id ${id}.`);
    ledger.set(id, { ...question, label: label === 'true', by: labeller, cause });
  }
  writeRows(LEDGER, [...ledger.values()].sort(byPlace));
  const added = ledger.size - sizeBefore;
  console.log(`Labels added: ${added}. Replaced: ${lines.length - added}. In the ledger: ${ledger.size}.`);
}
