import { join } from 'node:path';
import { compareText } from '../../base/text';
import { readNoteGraph } from '../../engine/notes/graph';
import { gatherFacts } from '../audit/facts';
import type { Workspace } from '../../engine/workspace';

export interface StalePin {
  readonly node_id: string;
  readonly old_hash: string | null;
  readonly new_hash: string | null;
  readonly source: string;
  readonly source_path: string | null;
  readonly reason: 'content_changed' | 'source_deleted';
}

export interface PinCheck {
  /** How many notes were checked: those that are open, are not deprecated, and have pins. */
  readonly checked: number;
  readonly results: StalePin[];
  readonly unknown: {
    readonly node_id: string;
    readonly path: string;
    readonly reason: string;
    readonly message: string;
  }[];
}

export async function checkStale(workspace: Workspace): Promise<PinCheck> {
  const { members, relations } = await readNoteGraph(workspace);
  // A note that cannot be read may have pins too.
  const notes = members.filter((note) =>
    note.damage
      ? /^source[ _-]hash/im.test(note.text)
      : note.stage === 'open' &&
        relations.isLive(note) &&
        (note.fields.pins.size > 0 || note.problems.some(({ field }) => field === 'source_hashes')),
  );
  const factsOf = await gatherFacts(workspace, notes);
  const data: PinCheck = { checked: notes.length, results: [], unknown: [] };
  for (const note of notes) {
    const { drift } = factsOf(note);
    const compared =
      drift?.sources.filter(({ isPinned, status }) => isPinned && status !== 'unchecked') ?? [];
    for (const { typed, root, path, status, oldHash, newHash } of compared.filter(
      (check) => check.status !== 'same',
    )) {
      const isDeleted = status === 'deleted';
      data.results.push({
        node_id: note.id,
        old_hash: oldHash,
        new_hash: isDeleted ? null : newHash,
        source: typed,
        source_path: isDeleted ? null : join(root, path),
        reason: isDeleted ? 'source_deleted' : 'content_changed',
      });
    }
    const isPartial =
      compared.length < note.fields.sources.filter((entry) => note.fields.pins.has(entry)).length;
    const [bad] = drift?.badEntries.map(({ fault }) => ({ code: 'bad_field', message: fault })) ?? [];
    const doubt =
      note.damage ??
      note.problems.find(({ field }) => field === 'source_hashes') ??
      (isPartial ? (bad ?? drift?.obstacle) : null);
    if (doubt)
      data.unknown.push({ node_id: note.id, path: note.path, reason: doubt.code, message: doubt.message });
  }
  data.results.sort((a, b) => compareText(a.node_id, b.node_id) || compareText(a.source, b.source));
  return data;
}
