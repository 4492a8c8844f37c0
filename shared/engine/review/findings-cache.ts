import { join } from 'node:path';
import { contentKey } from '../../base/cache';
import { getOrAdd } from '../../base/collections';
import type { Note } from '../../document/notes/note';
import type { RepoView } from '../../references/repo-view';
import { GitFailure, orFailure } from '../../repo/git/git';
import { uncommittedStamps } from '../project/stamps';
import type { Home, Reviews } from './reviews';
import type { ReviewFindings } from './statements';

const keyOfText = (note: Note | null): string => (note ? (note.textKey ?? contentKey(note.text)) : '');

/**
 * Keeps what was found in each reviewed text for as long as its store, the reviewed texts and its repo stay as they
 * are. A run that is repeated then need not parse thousands of verdicts.
 */
export class FindingsCache {
  private readonly keys = new Map<object, Promise<string | null>>();

  constructor(private readonly reviews: Reviews) {}

  async findingsOf(
    note: Note,
    view: RepoView | null,
    find: () => Promise<{ findings: ReviewFindings; isOfOneRepo: boolean }>,
  ): Promise<ReviewFindings> {
    const { cache, vault } = this.reviews.surroundings;
    const kept = await this.reviews.storeOf(note);
    const ofRepo = view && (await getOrAdd(this.keys, view, () => this.keyOfRepo(view)));
    if (!kept || !view || ofRepo === null) return (await find()).findings;
    const ofStore = await getOrAdd(this.keys, kept.store, () => this.keyOfStore(kept));
    const table = cache.table<[key: string, ReviewFindings]>('review-findings', vault.root);
    const [name, key] = [
      contentKey(note.path, view.revisionName.kind),
      contentKey(keyOfText(note), `${ofStore}`, ofRepo),
    ];
    const known = table.get(name);
    if (known?.[0] === key) return known[1];
    const { findings, isOfOneRepo } = await find();
    return isOfOneRepo && !findings.obstacle ? table.set(name, [key, findings])[1] : findings;
  }

  /** A block may have moved from any reviewed text, so all of them count. */
  private async keyOfStore({ store, matcher }: Omit<Home, 'path'>): Promise<string> {
    const table = this.reviews.surroundings.cache.table<[key: string, string[]]>('review-paths', store.root);
    const known = table.get('latest');
    const [, paths] = known?.[0] === store.key ? known : table.set('latest', [store.key, matcher().paths]);
    const keys = [store.key];
    for (const path of paths) keys.push(keyOfText(await this.reviews.noteAt(join(store.root, path))));
    return contentKey(keys.join());
  }

  /** Null for a shallow clone, whose history can grow at the old end. */
  private async keyOfRepo(view: RepoView): Promise<string | null> {
    const present = view.repo.isShallow ? null : await orFailure(view.present());
    if (!present || present instanceof GitFailure) return null;
    const { commit, files } = present.revision;
    const stamps = [...(await uncommittedStamps(view.repo, present.revision))];
    return contentKey(
      JSON.stringify([view.repo.root, commit, stamps.map(([path, stamp]) => [path, stamp, files.get(path)])]),
    );
  }
}
