import { unique } from '../../shared/base/collections';
import { findNewlyBroken } from '../../shared/backlog/hooks/newly-broken';
import { uncheckedLines } from '../../shared/backlog/hooks/wording';
import { GitFailure, orFailure } from '../../shared/repo/git/git';
import type { HookRun } from './agent';
import { ConversationState } from './conversation-state';
import { startDeadline } from './deadline';
import { openForHook, vaultOrRepoOfHook } from './place';
import { brokenLines, remedyLines, whatItBroke, reopenedLines } from './wording';
import { findClosedWithoutEvidence, readCompletions } from '../../shared/backlog/hooks/newly-closed';
import type { Ruling } from '../../shared/backlog/writing/completion';
import type { Workspace } from '../../shared/engine/workspace';
import { oneLine, plural } from '../../shared/base/text';
import { isStatement } from '../../shared/references/diagnostic';

const MAX_LISTED = 15;

function unprovenLines({ host }: Workspace, refused: readonly Ruling[]): string[] {
  if (refused.length === 0) return [];
  const flags = `--allow-write ${host.commandFlags ?? ''}`.trim();
  const items = refused.map(({ note, verdict }) =>
    oneLine(
      `- ${note.id} "${oneLine(note.title, 90)}"${note.id === note.path ? '' : ` (${note.path})`}: ${verdict.reason}`,
      600,
    ),
  );
  return [
    `Freshness Guard: ${plural(refused.length, 'item was', 'items were')} closed without evidence during this conversation.`,
    ...items.slice(0, MAX_LISTED),
    ...(items.length > MAX_LISTED
      ? [`- and ${items.length - MAX_LISTED} more, which \`obsx audit\` lists`]
      : []),
    `Once the work is committed, \`obsx find-evidence ${flags}\` records its commit, as does \`obsx backlog update ID --source-commit SHA ${flags}\`.`,
    'An item that is not finished is to be opened again, and work that has no code takes the status archived.',
  ];
}

/** Sends the agent back to what its conversation broke, or closed without evidence. Each is named once. */
export async function stop(run: HookRun): Promise<void> {
  const { invocation, cwd } = run;
  const workspace = await openForHook(
    invocation,
    cwd,
    vaultOrRepoOfHook(invocation, cwd),
    startDeadline(invocation.io.env),
  );
  const repo = workspace.repos.main;
  const state = new ConversationState(run, workspace, repo);
  const start = state.read();
  const found = repo
    ? await orFailure(findNewlyBroken(workspace, repo, start))
    : { broken: [], unchecked: [], present: null };
  const { broken, unchecked, present } =
    found instanceof GitFailure
      ? {
          broken: [],
          unchecked: [{ path: "the repo's Markdown", reason: found.message, hint: found.hint }],
          present: null,
        }
      : found;
  // A lasting cause, such as a shallow clone, is also told only once.
  const untold = unchecked.filter(({ reason }) => !start?.known.includes(reason));
  // What was mended is forgotten, so that it is new if it breaks again. A check that was cut short shows no mend.
  const isWhole = present !== null && untold.length === 0;
  const told = isWhole ? present : [...(start?.known ?? []), ...broken.map(({ fingerprint }) => fingerprint)];
  const known = [...told, ...unique(unchecked.map(({ reason }) => reason))];
  const refused = await orFailure(findClosedWithoutEvidence(workspace, repo, start));
  const unproven = refused instanceof GitFailure ? [] : refused;
  const closed = refused instanceof GitFailure ? start?.closed : await readCompletions(workspace);
  if ([known, closed].join() !== [start?.known, start?.closed].join())
    state.write({ head: null, branches: {}, ...start, known, closed });

  const [statements, references] = [broken.filter(isStatement), broken.filter((one) => !isStatement(one))];
  const lead = 'Freshness Guard: changes made during this conversation';
  const tasks = [
    ...(references.length > 0 ? [`${lead} ${whatItBroke(references, 'broke')} in the Markdown.`] : []),
    ...brokenLines(workspace, references, MAX_LISTED),
    ...remedyLines(workspace, references),
    ...(statements.length > 0
      ? [
          `${lead} reopened ${plural(statements.length, 'reviewed block')}.`,
          ...reopenedLines(workspace, statements),
        ]
      : []),
    ...unprovenLines(workspace, unproven),
  ];
  if (tasks.length > 0)
    run.say({ kind: 'send-back', text: [...tasks, ...uncheckedLines(untold)].join('\n') });
  // That something could not be checked is not worth another turn of the agent.
  else if (untold.length > 0)
    run.say({ kind: 'inform', text: `Freshness Guard: ${uncheckedLines(untold).join('\n')}` });
}
