import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { shortSha } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import { findWords } from '../../git/contents';
import type { Tree } from '../../git/contents';
import { changesIn } from '../../git/diffs';
import { GitFailure, orFailure } from '../../git/git';
import { Removals } from '../../git/removals';
import type { Repo } from '../../git/repo';
import { extractReferences } from '../../references/extract/extract';
import { isMarkdown } from '../../vault/listing';
import type { Presence } from './at-head';

type Absence = Extract<Presence, { repo: Repo }>;

/** What became of one source that HEAD lacks. Whatever is in doubt was not deleted. */
export interface DeletionCheck {
  readonly isDeleted: boolean;
  readonly message: string;
}

const kept = (message: string): DeletionCheck => ({ isDeleted: false, message });
const stemOf = (path: string): string => posix.parse(path).name.toLowerCase();

/** Judges files that are gone. git sees a move only within one commit, and only of a file that stays alike. */
async function fileJudge(
  repo: Repo,
  tree: Tree,
  absences: readonly Absence[],
): Promise<(one: Absence) => DeletionCheck> {
  const { line } = await repo.history({ since: -Infinity });
  const removals = await Removals.load(repo.git, absences.length > 0 ? line : []);
  const removed = [...removals.paths].filter((path) => !tree.has(path));
  const filesOf = ({ source }: Absence): string[] =>
    removals.removalOf(source.path) ? [source.path] : removed.filter(source.pattern.test);
  const files = unique(absences.flatMap(filesOf));
  await Promise.all([
    removals.loadMoves(files),
    repo.blobs.load(files.flatMap((path) => removals.removalOf(path)?.blob ?? [])),
  ]);
  const byBlob = new Map([...tree].map(([path, blob]) => [blob, path]));
  const byStem = groupBy([...tree.keys()].filter(repo.counts), stemOf);

  const fateOf = (path: string): DeletionCheck => {
    const { index = 0, blob = '' } = removals.removalOf(path) ?? {};
    const content = repo.blobs.get(blob);
    const movedTo = removals.movedTo(path) ?? (content?.length ? byBlob.get(blob) : undefined);
    if (movedTo) return kept(`${path} moved to ${movedTo}`);
    const successor = byStem.get(stemOf(path))?.find((other) => removals.wasAddedAfter(other, index + 1));
    if (successor) return kept(`${path} may have become ${successor}`);
    if (!content) return kept(`this clone lacks the last content of ${path}, so a move cannot be ruled out`);
    return { isDeleted: true, message: `was deleted in ${shortSha(line[index]?.sha ?? '')}` };
  };
  return (absence) => {
    const fates = filesOf(absence).map(fateOf);
    const [first] = fates;
    if (!first) return kept(`${absence.typed} is not in the history of HEAD`);
    return (
      fates.find(({ isDeleted }) => !isDeleted) ?? { ...first, message: `${absence.typed} ${first.message}` }
    );
  };
}

/** Judges symbols that left a file which is still there, against the note's baseline. */
async function symbolJudge(
  repo: Repo,
  head: string,
  absences: readonly Absence[],
): Promise<(one: Absence) => DeletionCheck> {
  const baselineOf = ({ assessment }: Absence): string | null =>
    assessment.facts.placement.repo === repo ? (assessment.facts.drift?.baseline?.sha ?? null) : null;
  const baselines = unique(absences.flatMap((absence) => baselineOf(absence) ?? []));
  const changes = await changesIn(
    repo.git,
    baselines.map((from) => ({ from, to: head })),
  );
  const blobOf = (absence: Absence): string | null =>
    changes[baselines.indexOf(baselineOf(absence) ?? '')]?.find(({ path }) => path === absence.source.path)
      ?.before ?? null;
  await repo.blobs.load(absences.flatMap((absence) => blobOf(absence) ?? []));
  return (absence) => {
    const { workTree, path, symbol, outliner } = absence.source;
    const before = outliner && workTree.blob(path, blobOf(absence))?.outline(outliner);
    const after = outliner && absence.head.file(path)?.outline(outliner);
    if (!after || !before?.find(symbol ?? '')) return kept(`${absence.typed} was not there at its baseline`);
    const successor = after.names.find((name) => !before.names.includes(name));
    return successor
      ? kept(`${absence.typed} may have become ${successor}`)
      : { isDeleted: true, message: `${absence.typed} was deleted` };
  };
}

function symbolsOf({ source, assessment }: Absence): string[] {
  const own = source.symbol?.split(/\.|::|#/).at(-1);
  return [
    ...(own ? [own] : []),
    ...extractReferences(assessment.note.text).references.flatMap(({ kind, target }) =>
      kind === 'name' ? target : [],
    ),
  ];
}

async function judgeIn(repo: Repo, absences: readonly Absence[]): Promise<(one: Absence) => DeletionCheck> {
  const [tree, refs] = await Promise.all([repo.headTree(), repo.refs()]);
  const head = refs.head;
  if (head === null) return () => kept(`${repo.name} has no commits`);
  const isOfSymbol = ({ source }: Absence): boolean => tree.has(source.path);
  const ofFiles = absences.filter((absence) => !isOfSymbol(absence));
  const [ofFile, ofSymbol, hits] = await Promise.all([
    fileJudge(repo, tree, ofFiles),
    symbolJudge(repo, head, absences.filter(isOfSymbol)),
    findWords(repo.git, unique(absences.flatMap(symbolsOf)), head),
  ]);
  // A changelog that tells of a symbol does not keep it alive.
  const inCode = hits.filter(({ path }) => repo.counts(path) && !isMarkdown(path));
  const places = new Map(inCode.map(({ word, path }) => [word, path]));
  return (absence) => {
    const fate = isOfSymbol(absence) ? ofSymbol(absence) : ofFile(absence);
    if (!fate.isDeleted) return fate;
    const alive = symbolsOf(absence).find((word) => places.has(word));
    if (alive) return kept(`${fate.message}, but ${alive} lives in ${places.get(alive)}`);
    const { workTree, path } = absence.source;
    return !isOfSymbol(absence) && workTree.file(path) ? kept(`${path} is back in the work tree`) : fate;
  };
}

/** The fate of each source, for the notes that have none left at HEAD. */
export async function fatesOf(
  sources: ReadonlyMap<Assessment, Presence[]>,
): Promise<Map<Assessment, DeletionCheck[]>> {
  const absences = [...sources.values()]
    .filter((all): all is Absence[] => all.every(({ state }) => state === 'absent'))
    .flat();
  const fates = new Map<Assessment, DeletionCheck[]>();
  for (const [repo, group] of groupBy(absences, (absence) => absence.repo)) {
    const judge = await orFailure(judgeIn(repo, group));
    for (const absence of group) {
      const fate = judge instanceof GitFailure ? kept(judge.message) : judge(absence);
      fates.set(absence.assessment, [...(fates.get(absence.assessment) ?? []), fate]);
    }
  }
  return fates;
}
