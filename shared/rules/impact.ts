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
