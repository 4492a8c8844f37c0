import { unique } from '../../base/collections';
import { isCode } from '../../repo/code/file-kinds';
import { readTree } from '../../repo/git/contents';
import type { Tree } from '../../repo/git/contents';
import type { Code } from '../../review/evidence/code';
import { without } from '../../review/evidence/watch';
import { rankByLikeness } from '../../review/ranking';
import type { ChangedLines } from '../../review/ranking';
import { checkedRepo } from '../discover';
import { readEarlierNotes } from '../since/earlier-notes';
import { findStart } from '../since/start';
import type { Start } from '../since/start';
import type { Workspace } from '../workspace';
import { storyOf } from './changes';
import type { Waiting } from './queue';
import type { Reviews } from './reviews';
import { isStoredIn } from './states';
import type { Watcher } from './states';

const MOST_ALIKE = 5;
const MAX_FILES = 500;

async function readChangedLines(code: Code, before: Tree): Promise<ChangedLines> {
  const after = code.revision.files;
  const paths = unique([...before.keys(), ...after.keys()])
    .filter((path) => before.get(path) !== after.get(path) && isCode(path))
    .slice(0, MAX_FILES);
  await code.load(paths.flatMap((path) => [before.get(path) ?? [], after.get(path) ?? []].flat()));
  const linesOf = (tree: ReadonlyMap<string, string>): string[] =>
    paths.flatMap((path) => {
      const id = tree.get(path);
      return id === undefined
        ? []
        : [path, ...(code.textOf(id) ?? '').split('\n').map((line) => line.trim())];
    });
  const [old, now] = [linesOf(before), linesOf(after)];
  return { removed: without(old, now), added: without(now, old) };
}

/** Tells the blocks that a change wrote or edited from those that it left as they were, or only moved. */
async function editedTest(
  workspace: Workspace,
  reviews: Reviews,
  start: Start,
  all: readonly Waiting[],
): Promise<(one: Waiting) => boolean> {
  const earlier = await readEarlierNotes(workspace, start);
  const wordsBefore = new Map<Waiting['text'], ReadonlyMap<string, unknown>>();
  for (const text of unique(all.map((one) => one.text))) {
    const version = await earlier.versionOf(text.note);
    const outline =
      version?.text === text.note.text ? text.outline : version && (await reviews.outlineOf(version));
    wordsBefore.set(text, outline?.byWords ?? new Map());
  }
  return ({ text, reviewed }) => !wordsBefore.get(text)?.has(reviewed.block.words);
}

async function isReopenedBy(
  { repo, commit }: Start,
  before: Tree,
  { text, reviewed }: Waiting,
): Promise<boolean> {
  if (reviewed.changes.length === 0 || reviewed.code?.view.repo !== repo) return false;
  const { commit: cause, isTraced } = await storyOf(reviewed);
  // A squash can leave no trace of the evidence. The block then came reopened, together with its verdict.
  if (!isTraced && !repo.isShallow) return !isStoredIn(before, repo, text, reviewed);
  if (!cause || commit === null) return true;
  const { log } = await reviewed.code.view.past();
  const [base, changed] = [log.find(commit), log.find(cause.sha)];
  return !base || !changed || !log.ancestorsOf(base).has(changed);
}

/** Of the waiting blocks, those that a change reopened or edited, and then the few that are most like its diff. */
export async function calledIntoQuestion(
  workspace: Workspace,
  watcher: Watcher,
  ref: string,
  all: readonly Waiting[],
): Promise<Waiting[]> {
  const start = await findStart(checkedRepo(workspace) ?? workspace.repos.require(), ref);
  const before =
    start.commit === null ? new Map<string, string>() : await readTree(start.repo.git, start.commit);
  const isEdited = await editedTest(workspace, watcher.reviews, start, all);
  const isReopened = await Promise.all(all.map((one) => isReopenedBy(start, before, one)));
  const touched = new Set(all.filter((one, index) => isReopened[index] || isEdited(one)));
  const unreviewed = all.filter(
    (one) => !touched.has(one) && one.reviewed.state === 'unreviewed' && one.text.repo === start.repo,
  );
  const code = await watcher.codeOf(start.repo);
  const texts = unreviewed.map(({ text, reviewed }) => text.outline.textOf(reviewed.block));
  const alike = code ? rankByLikeness(texts, await readChangedLines(code, before)).slice(0, MOST_ALIKE) : [];
  return [
    ...touched,
    ...alike.map(({ index, words }) => ({ ...(unreviewed[index] as Waiting), matched: words })),
  ];
}
