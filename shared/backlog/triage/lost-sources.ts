import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { shortSha } from '../../base/text';
import { findNames } from '../../repo/code/find-names';
import type { Source } from '../../repo/code/locate';
import type { Tree } from '../../repo/git/contents';
import type { LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import type { Rename } from '../../repo/git/renames';
import type { Repo } from '../../repo/git/repo';
import type { Past } from '../../references/repo-view';
import type { SourceFate } from '../state/triage';
import type { DefaultBranch } from './default-branch';
import { findHeirs, searchWordsOf } from './folded-code';
import { isAllAbout } from '../evidence/words';
import { listCommits } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import type { Note } from '../../document/notes/note';

/** A source that the default branch lacks, and of which `checkReferences` knows no new place. */
export interface LostSource {
  readonly source: Source;
  /** The commit that its note was compared with. */
  readonly baseline: string | null;
  /** The names that its note quotes and that the code still has. */
  readonly livingNames: readonly string[];
  readonly note: Note;
  /** When its note was written, as far as that is known. */
  readonly writtenAt: number | null;
}

const doubtful = (message: string): SourceFate => ({ state: 'doubtful', message });
const stemOf = (path: string): string => posix.parse(path).name.toLowerCase();
const ownName = ({ symbol }: Source): string[] => symbol?.split(/\.|::|#/).slice(-1) ?? [];

/** What history shows of some deleted files. */
interface Traces {
  readonly moves: ReadonlyMap<string, Rename>;
  /** By the deleted file's path, the file that took in its code. */
  readonly heirs: ReadonlyMap<string, string>;
  /** By SHA, the subjects of the commits that deleted them. */
  readonly subjects: ReadonlyMap<string, string>;
}

/** A repair needs a certain successor. To keep an item open, a possible one is enough, and this looks for those. */
class Doubts {
  private readonly byContent: Map<string, string>;
  private readonly byStem: Map<string, string[]>;

  constructor(
    private readonly repo: Repo,
    private readonly past: Past,
    private readonly files: Tree,
    private readonly headFiles: Tree,
  ) {
    this.byContent = new Map([...files].map(([path, blob]) => [blob, path]));
    this.byStem = groupBy([...files.keys()].filter(repo.counts), stemOf);
  }

  /** The last removal of each file that a source stood for. */
  removalsOf({ path, pattern }: Source): LoggedChange[] {
    const { log } = this.past;
    const paths = log.changesTo(path).length > 0 ? [path] : [...log.paths].filter(pattern.test);
    return paths.flatMap((one) => (this.files.has(one) ? [] : log.removalsOf(one).slice(0, 1)));
  }

  /** The file's content at the note's baseline, for a symbol that has left a file which is still there. */
  blobAtBaseline({ source, baseline }: LostSource): string | null {
    const { log } = this.past;
    const commit = log.find(baseline ?? '');
    const earlier = commit && log.ancestorsOf(commit);
    return log.changesTo(source.path).find((change) => earlier?.has(change.commit))?.after ?? null;
  }

  fateOfSymbol(lost: LostSource): SourceFate {
    const { typed, path, symbol, outliner, workTree } = lost.source;
    const [before, after] = [this.blobAtBaseline(lost), this.files.get(path)].map(
      (blob) => outliner && workTree.blob(path, blob)?.outline(outliner),
    );
    if (!after || !before?.find(symbol ?? '')) return doubtful(`${typed} was not there at its baseline`);
    const successor = after.names.find((name) => !before.names.includes(name));
    return successor
      ? doubtful(`${typed} may have become ${successor}`)
      : { state: 'deleted', message: `${typed} was deleted` };
  }

  fateOfFiles(lost: LostSource, traces: Traces): SourceFate {
    const { source } = lost;
    const removals = this.removalsOf(source);
    const [last] = removals.toSorted((a, b) => a.commit.index - b.commit.index);
    if (!last) return doubtful(`${source.typed} was never in the default branch`);
    const [doubt] = removals.flatMap((removal) => this.doubtAbout(source, removal, traces) ?? []);
    if (doubt !== undefined) return doubtful(doubt);
    const message = `${source.typed} was deleted in ${shortSha(last.commit.sha ?? '')}`;
    if (this.isOlderThanNote(last.commit, lost)) return doubtful(`${message}, which its author had seen`);
    return isAllAbout(lost.note, [source.typed, traces.subjects.get(last.commit.sha ?? '') ?? ''])
      ? doubtful(`${message}, which may be what it asks for, so it may be done`)
      : { state: 'deleted', message };
  }

  /** An item that was written or verified after a deletion is about the state that the deletion left. */
  private isOlderThanNote(commit: LoggedCommit, { note, baseline, writtenAt }: LostSource): boolean {
    const { log } = this.past;
    const isStated = (note.fields.commit ?? note.fields.baselineCommit) !== null;
    const seen = isStated ? log.find(baseline ?? '') : undefined;
    return seen ? log.ancestorsOf(seen).has(commit) : commit.time <= (writtenAt ?? -Infinity);
  }

  private doubtAbout({ workTree }: Source, removal: LoggedChange, { moves, heirs }: Traces): string | null {
    const {
      path,
      commit,
      before: [blob = ''],
    } = removal;
    const content = this.repo.blobs.get(blob);
    if (!content) return `this clone lacks the last content of ${path}, so a move cannot be ruled out`;
    const copy = content.length > 0 ? this.byContent.get(blob) : undefined;
    if (copy !== undefined) return `${path} moved to ${copy}`;
    const isAddedSince = (other: string): boolean =>
      this.past.log
        .changesTo(other)
        .some((change) => change.before.length === 0 && change.commit.index <= commit.index);
    const successor = moves.get(path)?.to ?? this.byStem.get(stemOf(path))?.find(isAddedSince);
    if (successor !== undefined) return `${path} may have become ${successor}`;
    if (heirs.has(path)) return `the code of ${path} lives on in ${heirs.get(path)}`;
    // A branch that is older than the removal still has the file, and that tells nothing.
    return workTree.file(path) && this.headFiles.get(path) !== blob
      ? `${path} is back in the work tree`
      : null;
  }
}

/** Whether each of some lost sources of one repo was deleted for good. Whatever is in doubt was not. */
export async function weighLostSources(
  { view }: DefaultBranch,
  lost: readonly LostSource[],
): Promise<Map<LostSource, SourceFate>> {
  const { repo, surroundings } = view;
  const [{ revision }, past, headFiles] = await Promise.all([view.present(), view.past(), repo.headTree()]);
  const doubts = new Doubts(repo, past, revision.files, headFiles);
  const isSymbol = ({ source }: LostSource): boolean => revision.files.has(source.path);
  const removals = lost.flatMap((one) => (isSymbol(one) ? [] : doubts.removalsOf(one.source)));
  const versions = lost
    .filter(isSymbol)
    .flatMap((one) => [doubts.blobAtBaseline(one), revision.files.get(one.source.path)]);
  await repo.blobs.load(
    [...removals.map(({ before }) => before[0]), ...versions].flatMap((blob) => blob ?? []),
  );
  const names = unique([
    ...lost.flatMap(({ source, livingNames }) => [...ownName(source), ...livingNames]),
    ...removals.flatMap((removal) => searchWordsOf(repo, removal)),
  ]);
  const [moves, filesWithName] = await Promise.all([
    past.renames.follow(removals.map(({ path }) => path)),
    findNames(repo, revision, names, surroundings.cache),
  ]);
  const shas = unique(removals.flatMap(({ commit }) => commit.sha ?? []));
  const [heirs, commits] = await Promise.all([
    findHeirs(view, removals, filesWithName),
    shas.length > 0 ? listCommits(repo.git, shas, ['--no-walk']) : [],
  ]);
  const traces = {
    moves,
    heirs,
    subjects: new Map(commits.map(({ sha, message }) => [sha, subjectOf(message)])),
  };
  const fateOf = (one: LostSource): SourceFate => {
    const fate = isSymbol(one) ? doubts.fateOfSymbol(one) : doubts.fateOfFiles(one, traces);
    const [alive] = [...ownName(one.source), ...one.livingNames].flatMap((name) =>
      (filesWithName.get(name) ?? []).map((path) => `${name} lives in ${path}`),
    );
    return fate.state === 'deleted' && alive !== undefined ? doubtful(`${fate.message}, but ${alive}`) : fate;
  };
  return new Map(lost.map((one) => [one, fateOf(one)]));
}
