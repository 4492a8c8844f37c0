import { acknowledgementsOf, Acknowledgements, causeOfBroken } from '../../engine/acknowledgements';
import { judgeNotes } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { groupBy } from '../../base/collections';
import { mapPaced } from '../../base/pace';
import { compareText, plural } from '../../base/text';
import type { Note } from '../../document/notes/note';
import { isClosed } from '../../signals/genre';
import { listCauses } from '../state/acknowledged';
import type { Impact, State } from '../state/finding';
import type { Change } from '../../vault/vault';
import { checkFiles } from '../../engine/check-files';
import { select } from './select';
import type { Selection } from './select';
import type { Cause } from '../../engine/acknowledgements';
import { compareImpact, impactOfBroken } from '../state/impact';

export interface AcknowledgeInput {
  readonly ids?: readonly string[];
  readonly state?: readonly string[];
  readonly impact?: readonly string[];
  readonly undo?: boolean;
  readonly strict?: boolean;
}

export interface AcknowledgedNote {
  readonly id: string;
  /** From the vault's root. */
  readonly path: string;
  readonly state: State;
  readonly impact: Impact | null;
  /** The causes that this run records. */
  readonly causes: readonly Cause[];
}

export interface Acknowledged {
  readonly acknowledged: readonly AcknowledgedNote[];
  /** How many of the chosen warnings were acknowledged before. */
  readonly already: number;
  /** The paths of the notes whose acknowledgements `--undo` takes back. */
  readonly undone: readonly string[];
  readonly warnings: readonly string[];
}

type Warned = Omit<AcknowledgedNote, 'id' | 'path'> & { readonly note: Note };

/** Today's warnings: those of the audit, and the broken references of the files that only `check` reads. */
async function readWarnings(
  workspace: Workspace,
  selection: Selection,
  { strict }: AcknowledgeInput,
  now: Date,
): Promise<{ warned: Warned[]; uncheckedCount: number }> {
  const notes = (await workspace.notes.all(workspace.auditScope)).filter(({ path }) => selection.has(path));
  const warned = new Map<string, Warned>();
  for (const assessment of (await judgeNotes(workspace, now, notes, { strict })).assessments) {
    const { note, finding } = assessment;
    const causes = listCauses(assessment);
    if (causes.length > 0)
      warned.set(note.path, { note, state: finding.state, impact: finding.impact, causes });
  }
  // A closed note is named for its warning in the audit, such as missing evidence. Its text tells of the past.
  const closed = new Set([...warned].flatMap(([path, { note }]) => (isClosed(note) ? path : [])));
  const { files, report } = await checkFiles(workspace, {
    paths: selection.paths,
    only: ({ notePath }) => selection.has(notePath) && !closed.has(notePath),
  });
  for (const { note, broken } of files.filter((file) => file.broken.length > 0)) {
    const impact = broken.map(impactOfBroken).sort(compareImpact)[0] ?? null;
    const audited: Warned = warned.get(note.path) ?? { note, state: 'stale', impact, causes: [] };
    warned.set(note.path, { ...audited, causes: [...audited.causes, ...broken.map(causeOfBroken)] });
  }
  return {
    warned: [...warned.values()].sort((a, b) => compareText(a.note.path, b.note.path)),
    uncheckedCount: report.unchecked.length,
  };
}

function distinct(causes: readonly Cause[]): Cause[] {
  return [
    ...groupBy(causes, ({ cause, about, fingerprint }) => fingerprint ?? `${cause} ${about}`).values(),
  ].flatMap((same) => same.slice(0, 1));
}

/** Records the causes of the chosen warnings or, with `undo`, forgets them. No note is edited. */
export async function planAcknowledge(
  workspace: Workspace,
  input: AcknowledgeInput,
  now: Date,
): Promise<{ data: Acknowledged; plan: Change[] }> {
  const { ids = [], state: states, impact: impacts, undo } = input;
  const stored = await Acknowledgements.read(workspace);
  const selection = await select(workspace, ids, new Set(undo ? stored.entries.map(({ path }) => path) : []));
  const { warned, uncheckedCount } = await readWarnings(workspace, selection, input, now);
  const chosen = warned.filter(
    ({ state, impact }) => (states?.includes(state) ?? true) && (impacts?.includes(impact ?? '') ?? true),
  );
  const warnings = stored.damagedLines.map((line) => `${line} cannot be read, so it acknowledges nothing`);

  if (undo) {
    const entries = new Set([
      ...chosen.flatMap(({ note }) => stored.entriesOf(note)),
      ...(states || impacts ? [] : stored.entries.filter(({ path }) => selection.has(path))),
    ]);
    const undone = [...new Set([...entries].map(({ path }) => path))].sort(compareText);
    return { data: { acknowledged: [], already: 0, undone, warnings }, plan: stored.planRemoving(entries) };
  }

  const added = chosen.flatMap((one) => {
    const isKnown = stored.testFor(one.note);
    const causes = distinct(one.causes).filter((cause) => !isKnown?.(cause));
    return causes.length > 0 ? { ...one, causes } : [];
  });
  if (uncheckedCount > 0)
    warnings.push(
      `${plural(uncheckedCount, 'file')} could not be fully checked, and may have more warnings; obsx check says why`,
    );
  const acknowledged = added.map(({ note: { id, path }, ...rest }) => ({ id, path, ...rest }));
  const entries = await mapPaced(added, 'Listing causes', workspace.pace, ({ note, causes }) =>
    acknowledgementsOf(note, causes),
  );
  return {
    data: { acknowledged, already: chosen.length - added.length, undone: [], warnings },
    plan: stored.planAdding(entries.flat(), now),
  };
}
