import type { ChangedName, Drift, SourceResult } from '../../references/drift';
import type { Diagnostic } from '../../references/diagnostic';
import { isCertain, isStatement } from '../../references/diagnostic';

/** How much a stale note matters, worst first. */
export const IMPACTS = ['gone', 'direct', 'nearby', 'unclear', 'none'] as const;
export type Impact = (typeof IMPACTS)[number];

/** One thing that a note names, and what became of it. */
export interface Touch {
  readonly impact: 'gone' | 'direct' | 'nearby';
  readonly path: string;
  /** The identifiers or the symbol that make it more than `nearby`. */
  readonly names: readonly string[];
  readonly message: string;
}

export function compareImpact(a: Impact | null, b: Impact | null): number {
  return IMPACTS.indexOf(a ?? 'none') - IMPACTS.indexOf(b ?? 'none');
}

/** People act on these impacts; every surface folds the others. */
export function isUrgent(impact: Impact | null): boolean {
  return impact === 'gone' || impact === 'direct';
}

export function nearbyTouch(path: string, verb = 'changed'): Touch {
  return { impact: 'nearby', path, names: [], message: `${path} ${verb}` };
}

function sourceTouches({ status, isPart, path, symbol, message }: SourceResult): Touch[] {
  if (status !== 'changed' && status !== 'deleted') return [];
  const impact = status === 'deleted' ? 'gone' : isPart ? 'direct' : 'nearby';
  return [{ impact, path, names: symbol === null ? [] : [symbol], message }];
}

export function impactOfBroken(diagnostic: Diagnostic): Touch['impact'] {
  if (isStatement(diagnostic)) return diagnostic.status === 'refuted' ? 'direct' : 'nearby';
  if (!isCertain(diagnostic)) return 'nearby';
  return diagnostic.status === 'changed' ? 'direct' : 'gone';
}

function brokenTouch(diagnostic: Diagnostic): Touch {
  const { kind, target, text, message } = diagnostic;
  const names = kind === 'name' || kind === 'value' ? [text] : [];
  return { impact: impactOfBroken(diagnostic), path: target, names, message };
}

export function changedNameMessage({ name, path, what }: ChangedName): string {
  if (what === 'body') return `the body of ${name} changed in ${path}`;
  return `${name} changed in ${path}${what === 'undated' ? ', and no date shows that the note is newer' : ''}`;
}

/** Worst first, with only the worst for each path. Among equals the earlier one is kept. */
export function ranked(touches: readonly Touch[]): Touch[] {
  const worst = new Map<string, Touch>();
  for (const touch of touches.toSorted((a, b) => compareImpact(a.impact, b.impact)))
    if (!worst.has(touch.path)) worst.set(touch.path, touch);
  return [...worst.values()];
}

/** What became of the things that a note names, worst first. */
export function touchesOf({ sources, broken, changedNames, changedPaths }: Drift): Touch[] {
  return ranked([
    ...sources.flatMap(sourceTouches),
    ...broken.map(brokenTouch),
    ...changedNames.map((changed): Touch => ({
      impact: changed.what === 'declaration' ? 'direct' : 'nearby',
      path: changed.path,
      names: [changed.name],
      message: changedNameMessage(changed),
    })),
    ...changedPaths.map(({ path, isNew }) => nearbyTouch(path, isNew ? 'was added' : 'changed')),
  ]);
}

/** The impact `none` is a promise that the note names something, and that all of it was looked at. */
function isAllSeen({ named, sources, badEntries, baseline, obstacle, isRecord }: Drift): boolean {
  if (obstacle || badEntries.length > 0) return false;
  const namesFiles = named.files.length + named.folders.length > 0;
  if (!baseline) return sources.length > 0 && !namesFiles;
  if (isRecord && named.absent.length > 0) return false;
  return sources.length > 0 || namesFiles || (named.names.length > 0 && !baseline.moved);
}

/** How much it matters that a note is stale. */
export function impactOf(drift: Drift, touches: readonly Touch[] = touchesOf(drift)): Impact {
  return touches[0]?.impact ?? (isAllSeen(drift) ? 'none' : 'unclear');
}
