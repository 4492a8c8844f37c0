import { join } from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { pathWithin } from '../../base/paths';
import { isDocumentPath } from '../../document/genre/paths';
import type { Note } from '../../document/notes/note';
import { isSparse } from '../../repo/git/checkout';
import { readLeftOut } from '../../repo/git/contents';
import { blobIdOf } from '../../repo/git/revision';
import { REVIEWS_FOLDER } from '../../review/store';
import type { Store, StoreFile } from '../../review/store';
import type { Judgement, StoredVerdict } from '../../review/verdict';
import type { Change } from '../../vault/vault';
import { checkedRepo, discover } from '../discover';
import type { Workspace } from '../workspace';
import { Reviews } from './reviews';
import { additionsOf, planPathOf } from './store-changes';

export interface Pruning {
  /** How many verdicts on single blocks were cleared, and how many stay. */
  readonly cleared: number;
  readonly kept: number;
}

/** Every text to which a verdict may have moved: all Markdown, live or not, and each file that was reviewed. */
async function readAllTexts(workspace: Workspace, reviews: Reviews, roots: string[]): Promise<Note[]> {
  const repo = checkedRepo(workspace);
  const unstaged = (await repo?.workingFiles())?.filter(isDocumentPath) ?? [];
  const files = [
    ...(await discover(workspace, repo, [])).map(({ file }) => file),
    ...unstaged.map((path) => join(repo?.root ?? '', path)),
    ...(await workspace.notes.paths()).map((path) => join(workspace.vault.root, path)),
  ];
  for (const root of roots)
    files.push(...(await reviews.storeAt(root)).matcher().paths.map((path) => join(root, path)));
  const notes = [];
  for (const file of unique(files)) notes.push(await reviews.noteAt(file));
  return notes.filter((note) => note !== null);
}

/**
 * A committed file is emptied, and only a later clearing removes it. Git would take a removed file and the one that
 * has the rest of its lines for a rename, and two branches that had both cleared it would then conflict.
 */
async function retire(workspace: Workspace, store: Store, file: StoreFile): Promise<Change[]> {
  const path = `${REVIEWS_FOLDER}/${file.name}`;
  const repo = workspace.repos.holding(store.root);
  const committed = repo && (await repo.headTree()).get(pathWithin(repo.root, join(store.root, path)) ?? '');
  const isRemoved = !committed || committed === blobIdOf(Buffer.alloc(0));
  const change = { path: planPathOf(workspace.vault, store, path), before: file.text, after: '' };
  return isRemoved ? [{ ...change, isRemoved }] : file.text === '' ? [] : [change];
}

/** A text that is only left out would pass for one that is gone, and lose its verdicts. */
async function refuseSparse({ repos }: Workspace, { root, files }: Store): Promise<void> {
  const repo = repos.holding(root);
  if (!repo || files.length === 0 || !isSparse(repo.checkout)) return;
  const leftOut = [...(await readLeftOut(repo.git)).keys()];
  if (leftOut.some((path) => isDocumentPath(path) || path.includes(`${REVIEWS_FOLDER}/`)))
    throw new GuardError(
      'NoteNotEditable',
      'this sparse checkout leaves out Markdown or verdicts, so nothing was cleared',
      'Run it in a whole checkout.',
    );
}

/** Plans to clear the verdicts that were superseded, and those whose blocks no longer exist. */
export async function planPruning(workspace: Workspace): Promise<{ data: Pruning; plan: Change[] }> {
  const reviews = new Reviews(workspace);
  const roots = unique([workspace.vault.root, checkedRepo(workspace)?.root ?? []].flat());
  const stores = await Promise.all(roots.map(async (root) => (await reviews.storeAt(root)).store));
  const [damage] = stores.flatMap((store) => store.damages);
  if (damage)
    throw new GuardError(
      'NoteNotEditable',
      `${damage.obstacle.message}, so nothing was cleared`,
      damage.obstacle.hint,
    );
  for (const store of stores) await refuseSparse(workspace, store);

  const homes = new Map<Judgement, string>();
  const unreadable = new Set<string>();
  for (const note of await readAllTexts(workspace, reviews, roots)) {
    const { home, matches } = await reviews.match(note);
    if (!home) continue;
    if (note.damage) unreadable.add(home.path);
    for (const { rivals } of matches.values())
      for (const one of rivals) if (homes.get(one) !== one.stored.path) homes.set(one, home.path);
  }

  const plan: Change[] = [];
  const data = { cleared: 0, kept: 0 };
  for (const store of stores) {
    const ids = new Set<string>();
    const rewritten: StoredVerdict[] = [];
    const retired: Change[] = [];
    for (const file of store.files) {
      const pathOf = (one: Judgement): string | undefined =>
        unreadable.has(one.stored.path) ? one.stored.path : homes.get(one);
      const kept = file
        .judgements()
        .filter((one) => pathOf(one) && !ids.has(one.block.id) && ids.add(one.block.id));
      data.kept += kept.length;
      data.cleared += file.judgements().length - kept.length;
      const isAsItWas =
        kept.length === file.judgements().length && kept.every((one) => pathOf(one) === one.stored.path);
      if (isAsItWas && kept.length > 0) continue;
      retired.push(...(await retire(workspace, store, file)));
      for (const [stored, group] of groupBy(kept, (one) => one.stored))
        for (const [path, some] of groupBy(group, (one) => pathOf(one) ?? null))
          rewritten.push({ ...stored, path, blocks: some.map(({ block }) => block) });
    }
    // What stays is written first, so that a run which is cut short loses nothing.
    const added = additionsOf(
      workspace.vault,
      rewritten.map((verdict) => ({ store, verdict })),
    );
    plan.push(...added, ...retired.filter(({ path }) => !added.some((one) => one.path === path)));
  }
  return { data, plan };
}
