import { createHash } from 'node:crypto';
import type { RuleProblem } from './problems';

/** Gives each problem a fingerprint that has no line number in it. Equal problems in one file are numbered. */
export function fingerprinter(): (problem: RuleProblem) => string {
  const seen = new Map<string, number>();
  return ({ rule, place, subject }) => {
    const identity = JSON.stringify([rule, place.path, subject]);
    const count = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, count);
    return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}:${count}`;
  };
}
