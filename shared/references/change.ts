import type { Tree } from '../git/contents';
import type { Repo } from '../git/repo';
import type { Note } from '../notes/note';
import { checkSource, isBad } from '../code/source-check';
import { Citations } from './cited';
import type { Locator, Source } from '../code/locate';
import { mentionsOf } from './mentions';
import { MAX_CHANGED_FILES } from './past';
import type { Snapshot } from '../code/snapshot';
import type { Touch } from '../rules/impact';
import {
  blobsOf,
  fileTouches,
  goneTouch,
  nearbyTouch,
  pairOf,
  pairsOfSource,
  ranked,
  sourceTouch,
} from './touches';
import { Vanished } from './vanished';

/** One change to a repo: the staged one, or a range of commits. */
export interface RepoChange {
  readonly repo: Repo;
  readonly before: Tree;
  readonly after: Tree;
}

/** A source whose pin is of the new content was verified with the change in place. */
function sourceTouches(note: Note, source: Source, before: Snapshot, after: Snapshot): Touch[] | 'verified' {
  const ownPath = source.workTree.pathOf(note);
  const pin = note.fields.pins.get(source.typed);
  const againstPin = (snapshot: Snapshot): Source | null => {
    const check =
      pin === undefined ? null : checkSource(source, { pin, before: null, after: snapshot, ownPath });
    return check && !isBad(check) && check.status === 'same'
      ? { ...source, lines: check.shiftedTo ?? source.lines }
      : null;
  };
  const asPinned = againstPin(before);
  if (!asPinned && againstPin(after)) return 'verified';
  const check = checkSource(asPinned ?? source, { pin: undefined, before, after, ownPath });
  const touch = isBad(check) ? null : sourceTouch(check);
  return touch ? [touch] : [];
}

/** What a change does to the things that each note names, whatever the note's own baseline. */
export async function touchesOfChange(
  locator: Locator,
  { repo, ...trees }: RepoChange,
  notes: readonly { readonly note: Note; readonly repo: Repo | null }[],
): Promise<Map<Note, Touch[]>> {
  const workTree = locator.workTree(repo);
  const [before, after] = [workTree.tree(trees.before), workTree.tree(trees.after)];
  const changed = [...new Set([...trees.before.keys(), ...trees.after.keys()])].filter(
    (path) => trees.before.get(path) !== trees.after.get(path),
  );
  const isChanged = new Set(changed.filter((path) => !repo.roles.isGenerated(path)));
  const citations = new Citations(repo, trees.after.keys(), false);
  citations.addFormer(changed);
  const loss = { wasLost: (path: string) => trees.before.has(path), cameAndWent: () => false };
  const code = changed.filter(repo.counts);
  const earlier = { ...before, changed: code.length <= MAX_CHANGED_FILES ? code : null };
  const vanished = new Vanished(after, repo, () => undefined);
  const added = new Map(
    changed.filter((path) => !trees.before.has(path)).map((path) => [trees.after.get(path), path]),
  );
  const movedTo = (path: string): string | null => added.get(trees.before.get(path)) ?? null;

  const rows = [];
  for (const { note, repo: own } of isChanged.size > 0 ? notes : []) {
    const located = await Promise.all(
      note.fields.sources.map((typed) => locator.locate(typed, own, note.path)),
    );
    const sources = located.filter(
      (source): source is Source =>
        !!source &&
        !isBad(source) &&
        source.workTree === workTree &&
        (isChanged.has(source.path) || changed.some(source.pattern.test)),
    );
    const mentions = mentionsOf(note);
    const cited = citations.resolve(own === repo ? mentions.paths : [], loss);
    const folders = cited.folders.filter((folder) =>
      changed.some((path) => path.startsWith(`${folder}/`) && repo.counts(path)),
    );
    const quoted = own === repo ? mentions.identifiers : [];
    if (quoted.length > 0) vanished.ask(earlier, quoted);
    if (
      sources.length + cited.gone.length + folders.length + quoted.length === 0 &&
      !cited.files.some((path) => isChanged.has(path))
    )
      continue;
    const pairs = new Map(
      sources.map((source) => [source, pairsOfSource(source, before, after, workTree.pathOf(note))]),
    );
    rows.push({
      note,
      mentions,
      quoted,
      cited,
      folders,
      pairs,
      mentioned: cited.files.map((path) => pairOf(path, before, after)),
    });
  }
  await repo.blobs.load([
    ...rows.flatMap(({ pairs, mentioned }) => blobsOf([...[...pairs.values()].flat(), ...mentioned])),
    ...(await vanished.read()),
  ]);
  await vanished.search();

  const touched = new Map<Note, Touch[]>();
  for (const { note, mentions, quoted, cited, folders, pairs, mentioned } of rows) {
    const bySource = [...pairs].flatMap(([source, files]) => {
      const touches = sourceTouches(note, source, before, after);
      return touches === 'verified' ? [] : { touches, files };
    });
    const touches = ranked([
      ...bySource.flatMap((source) => source.touches),
      ...cited.gone.map((path) => goneTouch({ path, movedTo: movedTo(path) })),
      ...fileTouches(
        [...bySource.flatMap(({ files }) => files), ...mentioned],
        new Set(mentions.identifiers),
      ),
      ...vanished.touches(earlier, quoted),
      ...folders.map((folder) => nearbyTouch(`${folder}/`)),
    ]);
    if (touches.length > 0) touched.set(note, touches);
  }
  return touched;
}
