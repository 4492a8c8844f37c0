import { dirname, resolve } from 'node:path';
import type { Workspace } from '../../shared/audit/workspace';
import { unique } from '../../shared/base/collections';
import { pathWithin, realPath, statOf } from '../../shared/base/paths';
import { oneLine, plural, someOf } from '../../shared/base/text';
import { whatIsWrong } from '../../shared/commands/hooks/wording';
import { checkoutAround } from '../../shared/git/checkout';
import { GitFailure, orFailure } from '../../shared/git/git';
import type { BrokenReference } from '../../shared/references/reference';
import type { Finding, State } from '../../shared/rules/finding';
import { causeLine } from '../../shared/rules/wording';
import { inScope } from '../../shared/vault/listing';
import { clockOf } from '../args/globals';
import type { HookRun } from './agent';
import { startDeadline } from './deadline';
import type { Deadline } from './deadline';
import { openForHook, pathInVault, vaultOrRepoOfHook, vaultsOfFile } from './place';

const MAX_LENGTH = 800;
/** One shell command may print many files. More than these could not be told of within the limit. */
const MAX_FILES = 3;

/** The states that the reader of a note should know of. Age alone is not worth a word. */
const STATE_WORDS: Partial<Record<State, string>> = {
  unproven: 'says that it is done, but that is unproven',
  conflicting: 'is conflicting, and cannot be relied on',
  deprecated: 'is deprecated, and is only history',
};

interface FileCheck {
  readonly broken: readonly BrokenReference[];
  readonly finding?: Finding;
  readonly isComplete: boolean;
}

async function checkNote(
  { invocation }: HookRun,
  workspace: Workspace,
  path: string,
): Promise<FileCheck | null> {
  const note = await workspace.notes.note(path);
  if (!note) return null;
  const { judgeNote } = await import('../../shared/audit/judge');
  const { finding, obstacles } = await judgeNote(workspace, clockOf(invocation.globals), note);
  return { broken: finding.broken, finding, isComplete: obstacles.length === 0 };
}

/** A note of a vault is judged as in the audit. Any other file is checked against the repo that holds it. */
async function checkFile(run: HookRun, file: string, deadline: Deadline): Promise<FileCheck | null> {
  const { invocation, cwd } = run;
  for (const root of vaultsOfFile(invocation, cwd, file)) {
    const path = pathInVault(root, file);
    if (path === null) continue;
    const workspace = await openForHook(invocation, cwd, root, deadline);
    if (inScope(workspace.auditScope)(path)) return checkNote(run, workspace, path);
  }
  const folder = dirname(realPath(file));
  const checkout = checkoutAround(folder);
  if (!checkout) return null;
  const isHere = checkout.root === checkoutAround(cwd)?.root;
  const workspace = await openForHook(
    invocation,
    folder,
    isHere ? vaultOrRepoOfHook(invocation, folder) : checkout.root,
    deadline,
  );
  const { checkFiles } = await import('../../shared/commands/check/check');
  const { report, files } = await checkFiles(workspace, {
    repo: workspace.repos.current,
    paths: [file],
    onlyLive: true,
  });
  return { broken: files.flatMap(({ broken }) => broken), isComplete: report.unchecked.length === 0 };
}

/** As many of the broken lines as fit in `room` characters, and then the numbers of the others. */
function brokenText(name: string, broken: readonly BrokenReference[], room: number): string {
  const lead = `${name} has ${plural(broken.length, 'broken reference')}:`;
  const lines = broken.map((reference) => `- line ${reference.line}: ${whatIsWrong(reference)}`);
  for (let shown = Math.min(lines.length, 12); ; shown--) {
    const rest = unique(broken.slice(shown).map(({ line }) => String(line)));
    const more =
      rest.length > 0
        ? [
            `- ${shown > 0 ? 'also ' : ''}on ${rest.length > 1 ? 'lines' : 'line'} ${someOf(rest, 12)}: obsx check`,
          ]
        : [];
    const text = [lead, ...lines.slice(0, shown), ...more].join('\n');
    if (text.length <= room || shown === 0) return text;
  }
}

function describe(
  name: string,
  { broken, finding, isComplete }: FileCheck,
  room: number,
  isOutOfTime: boolean,
): string {
  const words = finding && STATE_WORDS[finding.state];
  const remarks = [
    ...(finding && words
      ? [oneLine(`${name} ${words}: ${causeLine(finding, 1)}.`, Math.floor(room / 2))]
      : []),
    ...(isOutOfTime && !isComplete
      ? [`The hook ran out of time, and left some of ${name} unchecked: obsx check`]
      : []),
  ];
  const left = room - remarks.join('\n').length - 1;
  return [...remarks, ...(broken.length > 0 ? [brokenText(name, broken, left)] : [])].join('\n');
}

/** Tells the agent which lines are wrong in the notes and documents that it has just read. */
export async function postRead(run: HookRun, paths: readonly string[]): Promise<void> {
  const { invocation, cwd } = run;
  const deadline = startDeadline(invocation.io.env);
  const files = unique(paths.map((path) => resolve(cwd, path))).filter((file) => statOf(file)?.isFile());
  const results: ((room: number) => string)[] = [];
  for (const file of files) {
    if (results.length === MAX_FILES) break;
    const found = await orFailure(checkFile(run, file, deadline));
    const check = found instanceof GitFailure ? { broken: [], isComplete: false } : found;
    const name = oneLine(pathWithin(cwd, file) ?? file, 160);
    const text = (room: number): string =>
      check ? describe(name, check, room, deadline.signal.aborted) : '';
    if (text(MAX_LENGTH) !== '') results.push(text);
  }
  const lead = 'Freshness Guard: ';
  const room = Math.floor((MAX_LENGTH - lead.length) / results.length) - 1;
  const text = lead + results.map((textWithin) => textWithin(room)).join('\n');
  if (results.length > 0) run.say({ kind: 'inform', text: text.slice(0, MAX_LENGTH) });
}
