import { isAgentFile } from '../../document/genre/paths';
import type { Note } from '../../document/notes/note';
import type { Coverage } from '../../references/coverage';
import type { Drift } from '../../references/drift';
import type { RepoView } from '../../references/repo-view';
import type { Subject, Surroundings } from '../../references/subject';
import type { Repo } from '../../repo/git/repo';
import { Reviews } from './reviews';
import { once } from '../../base/once';
import { FindingsCache } from './findings-cache';
import type { ReviewFindings } from './statements';
import { isCertain } from '../../references/diagnostic';
import type { Diagnostic, Explained } from '../../references/diagnostic';
import type { Settings } from '../../vault/settings';

const byLine = (a: { line: number }, b: { line: number }): number => a.line - b.line;

function explainedOf({
  path,
  line,
  column,
  kind,
  text,
  signals,
  confidence,
  message,
}: Diagnostic): Explained {
  return { path, line, column, kind, text, signals, result: confidence, message };
}

function withFindings(
  { isExplained }: Subject,
  drift: Drift,
  findings: ReviewFindings,
  { rules }: Settings,
): Drift {
  const { statement: level = 'likely' } = rules;
  const { settled, coverage, verifiedAt, sawLabel, obstacle } = findings;
  const statements = level === 'off' ? [] : findings.statements.map((one) => ({ ...one, confidence: level }));
  const isSettled = (one: Diagnostic): boolean =>
    !isCertain(one) &&
    settled.some(
      ({ line, endLine, fingerprint }) =>
        fingerprint === one.fingerprint && line <= one.line && one.line <= endLine,
    );
  return {
    ...drift,
    // Whoever reviewed a text took it for live, whatever its genre suggests.
    isRecord: drift.isRecord && statements.length === 0,
    broken: [...statements, ...drift.broken.filter((one) => !isSettled(one))].sort(byLine),
    explained: [...(isExplained ? statements.map(explainedOf) : []), ...drift.explained].sort(byLine),
    changedNames: verifiedAt === null ? drift.changedNames : [],
    obstacle: obstacle ?? drift.obstacle,
    review: { coverage, verifiedAt, sawLabel },
  };
}

/**
 * Adds what the stores of verdicts say to the drift of each subject: its false and reopened blocks, the `likely`
 * references that were settled, and its coverage. `viewOf` gives null for a repo that is not being looked at.
 */
export async function withReviews(
  surroundings: Surroundings,
  subjects: readonly Subject[],
  drifts: readonly Drift[],
  viewOf: (repo: Repo) => RepoView | null,
): Promise<Drift[]> {
  const reviews = new Reviews(surroundings);
  const reviewed = new Map<number, Subject>();
  for (const [index, subject] of subjects.entries()) {
    if (await reviews.mayHaveVerdicts(subject.note)) reviewed.set(index, subject);
    await surroundings.pace('Finding verdicts', index, subjects.length);
  }
  const result = [...drifts];
  if (reviewed.size === 0) return result;
  const cache = new FindingsCache(reviews);
  const watching = once(async () => new (await import('./states')).Watcher(reviews, viewOf));
  const find = async (subject: Subject): Promise<{ findings: ReviewFindings; isOfOneRepo: boolean }> => {
    const text = await (await watching()).read(subject);
    const isOfOneRepo = text.evidenceRepos.every((repo) => repo === subject.repo);
    return { findings: await (await import('./statements')).findingsIn(text), isOfOneRepo };
  };
  // The texts are read side by side, so that one call of git serves the evidence of many.
  await Promise.all(
    [...reviewed].map(async ([index, subject]) => {
      const findings = await cache.findingsOf(subject.note, subject.repo && viewOf(subject.repo), () =>
        find(subject),
      );
      result[index] = withFindings(subject, drifts[index] as Drift, findings, surroundings.settings);
    }),
  );
  return result;
}

/** How much of the agents' files among some checked ones has been reviewed. */
export async function coverageOfAgentFiles(
  surroundings: Surroundings,
  files: readonly { readonly note: Note; readonly path: string; readonly coverage: Coverage | undefined }[],
): Promise<Coverage> {
  const reviews = new Reviews(surroundings);
  const total = { blocks: 0, holds: 0, false: 0, no_claim: 0, cannot_tell: 0, reopened: 0, unreviewed: 0 };
  for (const { note, coverage } of files.filter(({ path }) => isAgentFile(path))) {
    const blocks = coverage?.blocks ?? (await reviews.outlineOf(note)).blocks.length;
    for (const [key, count] of Object.entries(coverage ?? { blocks, unreviewed: blocks }))
      total[key as keyof Coverage] += count;
  }
  surroundings.cache.save();
  return total;
}
