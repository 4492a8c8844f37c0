import type { Workspace } from '../workspace';
import { unique } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { positionFinder, replaceSpans } from '../../document/markdown/span';
import type { Position } from '../../document/markdown/span';
import type { Note } from '../../document/notes/note';
import { extractReferences } from '../extract';
import { keepEdit, repairEdits } from './edits';
import type { TextEdit } from './edits';
import type { Change } from '../../vault/vault';
import { checkFiles } from '../check-files';
import type { CheckedFile, CheckReport } from '../check-files';
import { whyNotWritable, changeOf } from '../writable';
import type { Diagnostic } from '../../references/diagnostic';
import { inScope } from '../../vault/listing';
import { isCertain, isStatement } from '../../references/diagnostic';
import { carryVerdicts } from '../review/carry';

export interface RepairedLine extends Diagnostic {
  /** The label of a link, where that repeated the target and so changes with it. */
  readonly label?: Position & { readonly text: string; readonly successor: string };
}

export interface Repaired {
  readonly repaired: readonly RepairedLine[];
  /** What is still broken afterwards. */
  readonly left: readonly Diagnostic[];
  /** What `--keep` settled. */
  readonly kept: readonly Diagnostic[];
  readonly unchecked: CheckReport['unchecked'];
  /** Says which files could not be edited. Their references are in `left`. */
  readonly warnings: readonly string[];
}

/** A longer comment would not be read back. */
const MAX_KEEP_LENGTH = 500;

function checkKeep(keep: readonly string[], paths: readonly string[], files: readonly CheckedFile[]): void {
  if (paths.length === 0)
    throw new GuardError(
      'UsageError',
      '--keep needs the note or the file that has the mention',
      'To keep it in the whole project, add it to "keep" in .obsx/config.json.',
    );
  for (const text of keep) {
    if (text === '' || text.length > MAX_KEEP_LENGTH || /-->|[\r\n]/.test(text))
      throw new GuardError(
        'UsageError',
        '--keep must be one short line of text, without "-->"',
        'Give the mention as check shows it.',
      );
    if (!files.some(({ note }) => note.text.includes(text)))
      throw new GuardError(
        'UsageError',
        `"${oneLine(text, 120)}" is not in ${oneLine(paths.join(', '))}`,
        'Give the mention as check shows it.',
      );
  }
}

function withKeepComments({ note }: CheckedFile, keep: readonly string[]): string {
  const { kept } = extractReferences(note.text, note.bodyStart);
  const added = keep.filter((mention) => note.text.includes(mention) && !kept.includes(mention));
  return added.reduce((text, mention) => replaceSpans(text, [keepEdit(text, mention, note.path)]), note.text);
}

function withLabel(
  text: string,
  reference: Diagnostic,
  edits: readonly TextEdit[],
  positionOf: (offset: number) => Position,
): RepairedLine {
  const label = edits.at(-2);
  if (!label) return reference;
  const position = positionOf(label.start);
  return {
    ...reference,
    label: { ...position, text: text.slice(label.start, label.end), successor: label.text },
  };
}

/** The text with the successors of some references in their places, and those that it did so for. */
export function withRepairs(
  { text }: Note,
  broken: readonly Diagnostic[],
): { text: string; repaired: Map<Diagnostic, RepairedLine> } {
  const edits = repairEdits(text, broken);
  const positionOf = positionFinder(text);
  const repaired = new Map<Diagnostic, RepairedLine>();
  for (const reference of broken) {
    const own = edits.get(reference);
    if (own) repaired.set(reference, withLabel(text, reference, own, positionOf));
  }
  return { text: replaceSpans(text, [...edits.values()].flat()), repaired };
}

/** The change of a repair or a keep. It leaves a task outside git as old as it was. */
export function changeWithoutReading(workspace: Workspace, note: Note, text: string): Change[] {
  const { repos, scope } = workspace;
  const keepsTime = note.fields.timeKey === null && !repos.holder && inScope(scope)(note.path);
  return changeOf(note, text).map((change) => ({ ...change, ...(keepsTime && { keepsTime }) }));
}

function whyLeftAlone(workspace: Workspace, note: Note): string | null {
  // Until a merge is resolved, it is not known which of its lines will stay.
  return note.damage?.code === 'merge_markers'
    ? `${note.path}, ${note.damage.message}`
    : whyNotWritable(workspace, note);
}

/** Repairs what moved or, with `keep`, only adds the comments. It renews nothing, as nobody has read the notes. */
export async function planRepair(
  workspace: Workspace,
  input: { readonly paths?: readonly string[]; readonly keep?: readonly string[]; readonly likely?: boolean },
): Promise<{ data: Repaired; plan: Change[] }> {
  const { paths = [] } = input;
  const keep = unique((input.keep ?? []).map((text) => text.trim()));
  const { report, files } = await checkFiles(workspace, { paths });
  if (keep.length > 0) checkKeep(keep, paths, files);
  const data = {
    repaired: [] as RepairedLine[],
    left: [] as Diagnostic[],
    kept: [] as Diagnostic[],
    unchecked: report.unchecked,
    warnings: [] as string[],
  };
  const plan: Change[] = [];
  for (const file of files) {
    const { note, broken } = file;
    const isKeeping = keep.length > 0;
    const { text, repaired } = isKeeping
      ? { text: withKeepComments(file, keep), repaired: new Map<Diagnostic, RepairedLine>() }
      : withRepairs(note, input.likely ? broken : broken.filter(isCertain));
    const cause = text === note.text ? null : whyLeftAlone(workspace, note);
    if (cause === null) plan.push(...changeWithoutReading(workspace, note, text));
    else data.warnings.push(`${cause}; it was not ${isKeeping ? 'edited' : 'repaired'}`);
    for (const one of broken) {
      const line = repaired.get(one);
      if (cause === null && line) data.repaired.push(line);
      else (cause === null && keep.includes(one.text) && !isStatement(one) ? data.kept : data.left).push(one);
    }
  }
  const repairs = files.flatMap(({ note }) => {
    const change = plan.find(({ path }) => path === note.path);
    return change ? { note, text: change.after } : [];
  });
  return { data, plan: [...plan, ...(await carryVerdicts(workspace, repairs))] };
}
