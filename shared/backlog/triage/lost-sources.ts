import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { shortSha } from '../../base/text';
import { findNames } from '../../repo/code/find-names';
import type { Source } from '../../repo/code/locate';
import type { Tree } from '../../repo/git/contents';
import type { LoggedChange } from '../../repo/git/change-log';
import type { Rename } from '../../repo/git/renames';
import type { Repo } from '../../repo/git/repo';
import type { Past } from '../../references/repo-view';
import type { SourceFate } from '../state/triage';
import type { DefaultBranch } from './default-branch';

/** A source that the default branch lacks, and of which `checkReferences` knows no new place. */
export interface LostSource {
  readonly source: Source;
  /** The commit that its note was compared with. */
  readonly baseline: string | null;
  /** The names that its note quotes and that the code still has. */
  readonly livingNames: readonly string[];
}

const doubtful = (message: string): SourceFate => ({ state: 'doubtful', message });
const stemOf = (path: string): string => posix.parse(path).name.toLowerCase();
const ownName = ({ symbol }: Source): string[] => symbol?.split(/\.|::|#/).slice(-1) ?? [];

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

  fateOfFiles(source: Source, moves: ReadonlyMap<string, Rename>): SourceFate {
    const removals = this.removalsOf(source);
    const [last] = removals.toSorted((a, b) => a.commit.index - b.commit.index);
    if (!last) return doubtful(`${source.typed} was never in the default branch`);
    const [doubt] = removals.flatMap((removal) => this.doubtAbout(source, removal, moves) ?? []);
    if (doubt !== undefined) return doubtful(doubt);
    return { state: 'deleted', message: `${source.typed} was deleted in ${shortSha(last.commit.sha ?? '')}` };
  }

  private doubtAbout(
    { workTree }: Source,
    removal: LoggedChange,
    moves: ReadonlyMap<string, Rename>,
  ): string | null {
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
  const names = unique(lost.flatMap(({ source, livingNames }) => [...ownName(source), ...livingNames]));
  const [moves, filesWithName] = await Promise.all([
    past.renames.follow(removals.map(({ path }) => path)),
    findNames(repo, revision, names, surroundings.cache),
    repo.blobs.load([...removals.map(({ before }) => before[0]), ...versions].flatMap((blob) => blob ?? [])),
  ]);

  const fateOf = (one: LostSource): SourceFate => {
    const fate = isSymbol(one) ? doubts.fateOfSymbol(one) : doubts.fateOfFiles(one.source, moves);
    const [alive] = [...ownName(one.source), ...one.livingNames].flatMap((name) =>
      (filesWithName.get(name) ?? []).map((path) => `${name} lives in ${path}`),
    );
    return fate.state === 'deleted' && alive !== undefined ? doubtful(`${fate.message}, but ${alive}`) : fate;
  };
  return new Map(lost.map((one) => [one, fateOf(one)]));
}
