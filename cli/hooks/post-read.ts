import { dirname, resolve } from 'node:path';
import { unique } from '../../shared/base/collections';
import { pathWithin, realPath, statOf } from '../../shared/base/paths';
import { oneLine, plural, someOf } from '../../shared/base/text';
import { ReadWarningStore } from '../../shared/backlog/hooks/read-warnings';
import type { ReadWarnings } from '../../shared/backlog/hooks/read-warnings';
import { checkoutAround } from '../../shared/repo/git/checkout';
import { GitFailure, orFailure } from '../../shared/repo/git/git';
import { readingWorkTreesOnce } from '../../shared/repo/git/revision';
import { clockOf } from '../args/globals';
import type { HookRun } from './agent';
import { startDeadline } from './deadline';
import type { Deadline } from './deadline';
import { openForHook, pathInVault, vaultOrRepoOfHook, vaultsOfFile } from './place';

const LEAD = 'Freshness Guard: ';
const MAX_LENGTH = 800;
/** One shell command may print many files. More than these could not be told of within the limit. */
const MAX_FILES = 3;
const MAX_LINES = 12;
const NOTHING_CHECKED: ReadWarnings = { state: null, broken: [], isComplete: false };

/** A note of a vault is judged as in the audit. Any other file is checked against the repo that holds it. */
async function findWarnings(
  { invocation, cwd }: HookRun,
  file: string,
  deadline: Deadline,
): Promise<ReadWarnings | null> {
  const extras = { ...deadline, readRevision: readingWorkTreesOnce() };
  for (const root of vaultsOfFile(invocation, cwd, file)) {
    const path = pathInVault(root, file);
    if (path === null) continue;
    const workspace = await openForHook(invocation, cwd, root, extras);
    if (workspace.isAudited(path))
      return (await ReadWarningStore.open(workspace)).forNote(path, clockOf(invocation.globals));
  }
  const folder = dirname(realPath(file));
  const checkout = checkoutAround(folder);
  if (!checkout) return null;
  const isHere = checkout.root === checkoutAround(cwd)?.root;
  const root = isHere ? vaultOrRepoOfHook(invocation, cwd) : checkout.root;
  return (
    await ReadWarningStore.open(await openForHook(invocation, isHere ? cwd : folder, root, extras))
  ).forDocument(file);
}

/** As many of the broken lines as fit in `room` characters, and then the numbers of the others. */
function brokenText(name: string, broken: ReadWarnings['broken'], room: number): string {
  const lead = `${name} has ${plural(broken.length, 'broken reference')}:`;
  const described = broken.filter(([, problem]) => problem !== null).slice(0, MAX_LINES);
  for (let count = described.length; ; count--) {
    const shown = described.slice(0, count);
    const rest = unique(broken.filter((one) => !shown.includes(one)).map(([line]) => String(line)));
    const lines = shown.map(([line, problem]) => `- line ${line}: ${problem}`);
    if (rest.length > 0)
      lines.push(
        `- ${count > 0 ? 'also ' : ''}on ${rest.length > 1 ? 'lines' : 'line'} ${someOf(rest, MAX_LINES)}`,
      );
    const text = [lead, ...lines].join('\n');
    if (text.length <= room || count === 0) return text;
  }
}

function describe(name: string, { state, broken, isComplete }: ReadWarnings, room: number): string {
  const remarks = [
    ...(state === null
      ? []
      : [oneLine(`${name} ${state}.`, broken.length > 0 ? Math.floor(room / 2) : room)]),
    ...(isComplete ? [] : [`The hook ran out of time, and left some of ${name} unchecked: obsx check`]),
  ];
  const left = room - remarks.join('\n').length - 1;
  return [...remarks, ...(broken.length > 0 ? [brokenText(name, broken, left)] : [])].join('\n');
}

/** Tells the agent which lines are wrong in the notes and documents that it has just read. */
export async function postRead(run: HookRun, paths: readonly string[]): Promise<void> {
  const { invocation, cwd } = run;
  const deadline = startDeadline(invocation.io.env);
  const files = unique(paths.map((path) => resolve(cwd, path))).filter((file) => statOf(file)?.isFile());
  const worthAWord: { name: string; warnings: ReadWarnings }[] = [];
  for (const file of files) {
    const result = await orFailure(findWarnings(run, file, deadline));
    const found = result instanceof GitFailure ? NOTHING_CHECKED : result;
    if (!found) continue;
    // A lasting obstacle, such as a shallow clone, is told once by the pack and not after every read.
    const warnings = { ...found, isComplete: found.isComplete || !deadline.signal.aborted };
    const name = oneLine(pathWithin(cwd, file) ?? file, 160);
    if (warnings.state !== null || warnings.broken.length > 0 || !warnings.isComplete)
      worthAWord.push({ name, warnings });
    if (worthAWord.length === MAX_FILES) break;
  }
  if (worthAWord.length === 0) return;
  const room = Math.floor((MAX_LENGTH - LEAD.length) / worthAWord.length) - 1;
  const text = LEAD + worthAWord.map(({ name, warnings }) => describe(name, warnings, room)).join('\n');
  run.say({ kind: 'inform', text: text.slice(0, MAX_LENGTH) });
}
