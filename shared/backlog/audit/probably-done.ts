import { shortSha } from '../../base/text';
import type { NoteGraph } from '../../engine/notes/graph';
import type { Workspace } from '../../engine/workspace';
import { findProbableWork } from '../evidence/signs-of-done';
import { suggestionLine } from '../evidence/wording';
import type { Assessment } from './assessment';
import { nameInCommand, writingFlags } from './fix-text';

function isStaleItem({ note, finding, facts }: Assessment): boolean {
  return (
    finding.kind === 'task' && note.stage === 'open' && finding.state === 'stale' && !!facts.placement.repo
  );
}

/**
 * Gives each stale item that is probably done the fix to look at that commit. To repair "Move a.ts" once a.ts has
 * moved would make nonsense of it, and to verify it would put finished work first among the open items.
 */
export async function markProbablyDone(
  workspace: Workspace,
  graph: NoteGraph,
  assessments: readonly Assessment[],
): Promise<Assessment[]> {
  const work = await findProbableWork(workspace, assessments.filter(isStaleItem));
  return assessments.map((assessment) => {
    const { note, finding } = assessment;
    const commit = work.get(note);
    if (!commit) return assessment;
    const name = nameInCommand(workspace, graph, note);
    const look = `It is probably done: look at ${suggestionLine(commit)}.`;
    const close = `obsx backlog update ${name} --status done --source-commit ${shortSha(commit.source_commit)} ${writingFlags(workspace)}`;
    const fix = `${look} If work is left, obsx explain gives the choices. If none is, close it: ${close}`;
    const remedy = { manual: `${look} If that did the work, close the item with it.` };
    return { ...assessment, finding: { ...finding, fix, remedy, probably_done: commit } };
  });
}
