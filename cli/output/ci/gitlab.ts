import { oneLine } from '../../../shared/base/text';
import { fingerprinter } from './fingerprints';
import type { Level, RuleProblem } from './problems';

const SEVERITIES: Readonly<Record<Level, string>> = { error: 'major', warning: 'minor', notice: 'info' };

/** A report for GitLab's Code Quality. */
export function codeQualityReport(problems: readonly RuleProblem[]): string {
  const fingerprintOf = fingerprinter();
  const entries = problems.map((problem) => ({
    description: oneLine(problem.message, 1000),
    check_name: problem.rule,
    fingerprint: fingerprintOf(problem),
    severity: SEVERITIES[problem.level],
    location: { path: problem.place.path, lines: { begin: problem.place.line ?? 1 } },
  }));
  return JSON.stringify(entries, null, 2);
}
