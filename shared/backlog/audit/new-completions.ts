import { shortSha } from '../../base/text';
import type { NoteGraph } from '../../engine/notes/graph';
import type { Workspace } from '../../engine/workspace';
import { searchHistory } from '../evidence/matches';
import { suggestFromSearch } from '../evidence/suggestions';
import { suggestionLine } from '../evidence/wording';
import { chooseMatch, usableMatches } from '../find-evidence/choose';
import type { Finding } from '../state/finding';
import type { Suggestion } from '../state/suggestion';
import type { Assessment } from './assessment';
import { fixSpeller, nameInCommand, writingFlags } from './fix-text';
import type { Change } from './new-causes';

/** An item that a change closes together with the work, so that its note cannot hold the commit yet. */
export interface ClosedWithWork {
  readonly id: string;
  readonly path: string;
  readonly source_commit: string;
}

/** A note with only the warning that the change gave it. */
export interface Warned extends Assessment {
  /** It was done before the change too. */
  readonly wasDone: boolean;
}

/** Evidence that has yet to land is as good as it can be in a pull request, unless the gate refuses it. */
function lacksProof({ verdict, finding }: Warned): boolean {
  const isNew = finding.reasons.some(({ code }) => code.includes('evidence') && code !== 'evidence_untied');
  return (
    !!verdict &&
    isNew &&
    finding.state !== 'conflicting' &&
    (verdict.evidence !== 'unmerged' || !verdict.allowed)
  );
}

/** Anyone can type a number. The pull request that is being checked has its work in the change instead. */
function restsOnUnknownPullRequest({ note, verdict, facts: { proof }, wasDone }: Warned): boolean {
  const isUnconfirmed = verdict?.evidence === 'unconfirmed' && proof.commit?.kind !== 'unmerged';
  return (
    !wasDone && isUnconfirmed && note.fields.pr !== null && proof.pr?.kind === 'no_trace' && !proof.obstacle
  );
}

function byHand(
  workspace: Workspace,
  name: string,
  [likely]: readonly Suggestion[],
): Pick<Finding, 'fix' | 'remedy'> {
  const update = (flags: string): string => `obsx backlog update ${name} ${flags} ${writingFlags(workspace)}`;
  const perhaps = likely ? `, perhaps ${suggestionLine(likely)}` : '';
  // A command that is ready to run gets run, so it holds no commit that is only a guess.
  const sha = likely?.probable ? shortSha(likely.source_commit) : 'SHA';
  const manual = `Give the commit that did the work${perhaps}: ${update(`--source-commit ${sha}`)}; or archive work that has no code: ${update('--status archived')}`;
  return { fix: manual, remedy: { manual } };
}

/**
 * Judges the completions of a change by the change itself. One passes if the change holds the commit that
 * `find-evidence` would take once it had landed. Any other that fails gets a fix that works on its branch.
 */
export async function judgeCompletions(
  workspace: Workspace,
  graph: NoteGraph,
  warned: readonly Warned[],
  change: Change,
): Promise<{ left: Assessment[]; closed: ClosedWithWork[] }> {
  const doubted = new Set(warned.filter(lacksProof));
  if (doubted.size === 0) return { left: [...warned], closed: [] };
  const search = await searchHistory(
    workspace,
    [...doubted].map(({ note }) => note),
  );
  const left = new Map(warned.map((one) => [one.note, one]));
  const closed: ClosedWithWork[] = [];
  const withoutMatch: Warned[] = [];
  for (const one of doubted) {
    const { note, finding } = one;
    const searched = search.resultFor(note);
    const work = (await usableMatches(one, searched)).find(
      ({ repo, commit }) => repo === change.repo && change.commits.has(commit.sha),
    );
    if (work) {
      closed.push({ id: note.id, path: note.path, source_commit: work.commit.sha });
      left.delete(note);
    } else if (finding.state === 'unproven' || restsOnUnknownPullRequest(one)) {
      const isFindable = typeof (await chooseMatch(one, searched, workspace.settings)) !== 'string';
      const remedy = { operation: 'find-evidence', input: {} } as const;
      const fix = isFindable && { remedy, fix: fixSpeller(workspace, graph, false)(note, remedy) };
      const unproven: Warned = { ...one, finding: { ...finding, state: 'unproven', ...fix } };
      left.set(note, unproven);
      if (!isFindable && one.facts.placement.foundIn === undefined) withoutMatch.push(unproven);
    }
  }
  const suggestions = await suggestFromSearch(
    workspace,
    withoutMatch.map(({ note }) => note),
    search,
  );
  for (const one of withoutMatch) {
    const others = suggestions
      .get(one.note)
      ?.filter(({ source_commit: sha }) => sha !== one.facts.placement.sha);
    const fix = byHand(workspace, nameInCommand(workspace, graph, one.note), others ?? []);
    left.set(one.note, { ...one, finding: { ...one.finding, ...fix } });
  }
  return { left: [...left.values()], closed };
}
