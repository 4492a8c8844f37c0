import { basename, dirname, join, resolve } from 'node:path';
import { GuardError } from '../../shared/base/errors';
import { pathWithin, statOf } from '../../shared/base/paths';
import { quoteForPosix } from '../../shared/base/shell';
import type { Checkout } from '../../shared/repo/git/checkout';
import { Git } from '../../shared/repo/git/git';
import { GIT_EVENTS } from '../hooks/events';
import type { GitEvent } from '../hooks/events';
import type { Io } from '../io';
import { isExecutable, isLink, readText, setText } from './files';
import type { Setup, Step } from './files';
import { isOnPath, SCRIPT, sharingWarnings } from './launch';

const BEGIN = '# obsx begin: Freshness Guard. "obsx uninstall git" removes this block.';
const END = '# obsx end';
const BLOCK = /^# obsx begin[^]*?^# obsx end\r?\n?/m;
const SHEBANG = '#!/bin/sh\n';
const ASIDE = 'before-obsx';

/** Husky 8 runs the script a second time from the line that loads `husky.sh`, so ours must follow that. */
const PREAMBLE = /^(?:#!.*\n)?(?:(?:\s*\n)?\. .*_\/husky\.sh.*\n)?/;

export interface HooksFolder {
  readonly path: string;
  /** Where husky keeps the scripts that git starts, which in turn run ours with `sh`. Null without husky. */
  readonly husky: string | null;
  /** Hooks in the work tree are likely to be committed. */
  readonly place: 'git folder' | 'work tree' | 'elsewhere';
}

export async function hooksFolder({ root, commonDir }: Checkout): Promise<HooksFolder> {
  const path = resolve(root, (await new Git(root, {}).text(['rev-parse', '--git-path', 'hooks'])).trim());
  const isHusky =
    basename(path) === '_' && (basename(dirname(path)) === '.husky' || !!statOf(join(path, 'h')));
  return {
    path: isHusky ? dirname(path) : path,
    husky: isHusky ? path : null,
    place:
      pathWithin(commonDir, path) !== null
        ? 'git folder'
        : pathWithin(root, path) !== null
          ? 'work tree'
          : 'elsewhere',
  };
}

export function installedBlock(file: string): string | null {
  return BLOCK.exec(readText(file) ?? '')?.[0] ?? null;
}

/**
 * A hook that cannot take the block is moved aside. It gets a new name in the same folder, or it keeps its name
 * in a new folder at the same depth.
 */
function asidePaths(folder: string, event: GitEvent): { sameFolder: string; sameName: string } {
  return { sameFolder: `${event}.${ASIDE}`, sameName: `../${basename(folder)}.${ASIDE}/${event}` };
}

function keptAside(folder: string, event: GitEvent): string | undefined {
  return Object.values(asidePaths(folder, event)).find(
    (name) => isLink(join(folder, name)) || statOf(join(folder, name)),
  );
}

/**
 * Only a refusal, which is exit 1, stops a commit. A broken installation exits 1 too, but then it cannot print
 * its version either. Stdin is left for the hook's other lines.
 */
function blockFor(event: GitEvent, flags: readonly string[], byName: boolean, aside?: string): string {
  const [node, script] = [quoteForPosix(process.execPath), quoteForPosix(SCRIPT)];
  // A git client with a window often has neither node nor obsx on its PATH.
  const runner = `obsx_run() { if [ -x ${node} ] && [ -f ${script} ]; then ${node} ${script} "$@"; else obsx "$@"; fi; }`;
  const program = byName ? 'obsx' : 'obsx_run';
  const call = `${program} ${['hook', event, ...flags].map(quoteForPosix).join(' ')}`;
  const theirs = `"$(dirname "$0")"/${quoteForPosix(aside ?? '')}`;
  return [
    BEGIN,
    ...(byName ? [] : [runner]),
    event === 'pre-commit'
      ? `${call} </dev/null || [ $? -ne 1 ] || ! ${program} --version >/dev/null 2>&1 || exit 1`
      : `${call} "$@" </dev/null || true`,
    ...(aside === undefined ? [] : [`if [ -x ${theirs} ]; then exec ${theirs} "$@"; fi`]),
    `${END}\n`,
  ].join('\n');
}

function takesBlock(file: string, text: string, { husky }: HooksFolder): boolean {
  if (isLink(file) || /[\0\uFFFD]/.test(text)) return false;
  const isShell = !text.startsWith('#!') || /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/.test(text);
  return husky !== null || (isShell && isExecutable(file));
}

function addHook(folder: HooksFolder, event: GitEvent, block: (aside?: string) => string): Step[] {
  const path = join(folder.path, event);
  const before = readText(path);
  const extras = { isExecutable: folder.husky === null };
  const aside = keptAside(folder.path, event);
  if (before !== null && BLOCK.test(before)) {
    const after = before.replace(BLOCK, () => block(aside));
    const isReady = after === before && (!extras.isExecutable || isExecutable(path));
    return isReady ? [] : [{ path, before, after, ...extras }];
  }
  if (before === null && !isLink(path)) return setText(path, SHEBANG + block(aside), extras);
  // The block goes first, because the script may end early with `exit` or `exec`.
  if (before !== null && takesBlock(path, before, folder))
    return setText(
      path,
      before.replace(PREAMBLE, (preamble) => preamble + block()),
    );
  if (aside !== undefined) {
    const hint = `Another tool has replaced the hook since. Remove ${aside} if it is no longer needed.`;
    throw new GuardError('WriteConflict', `${join(folder.path, aside)} is in the way`, hint);
  }
  // One script may serve many hooks, and tell them apart by the name that it was started under.
  const needsName = isLink(path) || /basename/i.test(before ?? '');
  const name = asidePaths(folder.path, event)[needsName ? 'sameName' : 'sameFolder'];
  return [
    { path, movedTo: join(folder.path, name) },
    { path, before: null, after: SHEBANG + block(name), ...extras },
  ];
}

export function installGitHooks(folder: HooksFolder, flags: readonly string[], env: Io['env']): Setup {
  if (statOf(folder.path)?.isDirectory() === false) {
    const hint = 'Turn them on with git config --unset core.hooksPath.';
    throw new GuardError('SettingsError', `git hooks are turned off: ${folder.path} is no folder`, hint);
  }
  const byName = folder.place === 'work tree' && isOnPath(env);
  return {
    steps: GIT_EVENTS.flatMap((event) =>
      addHook(folder, event, (aside) => blockFor(event, flags, byName, aside)),
    ),
    warnings: [
      ...(folder.place === 'work tree' ? sharingWarnings(flags, byName) : []),
      ...(folder.place === 'elsewhere'
        ? [`core.hooksPath is ${folder.path}, so they will run in every repo that uses that folder`]
        : []),
      ...(folder.husky && !statOf(folder.husky)
        ? ['husky is not set up in this work tree; run npx husky']
        : []),
    ],
  };
}

export function uninstallGitHooks({ path: folder }: HooksFolder): Setup {
  const steps = GIT_EVENTS.flatMap((event): Step[] => {
    const path = join(folder, event);
    const before = readText(path) ?? '';
    const after = before.replace(BLOCK, '');
    if (after === before) return [];
    if (after !== SHEBANG) return setText(path, after);
    const aside = keptAside(folder, event);
    const back =
      aside === undefined ? [] : [{ path: join(folder, aside), movedTo: path, tidyTo: dirname(folder) }];
    return [...setText(path, null), ...back];
  });
  return { steps };
}
