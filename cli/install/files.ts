import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { renameSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve } from 'node:path';
import { GuardError, messageOf } from '../../shared/base/errors';
import { pathWithin, statOf, upwardFrom } from '../../shared/base/paths';
import { writeChanges } from '../disk/write';

/** One step of an installation, on absolute paths. Unlike a vault's plan, it can also remove and move. */
export type Step = {
  readonly path: string;
  /** Folders that the step leaves empty are removed, up to this one, which stays. */
  readonly tidyTo?: string;
} & (
  | {
      readonly before: string | null;
      readonly after: string | null;
      readonly isExecutable?: boolean;
      /** A built file, whose diff would tell a reader nothing. */
      readonly isOpaque?: boolean;
    }
  | { readonly movedTo: string }
);

export interface Setup {
  readonly steps: readonly Step[];
  readonly warnings?: readonly string[];
}

export function readText(path: string): string | null {
  try {
    return statOf(path) ? readFileSync(path, 'utf8') : null;
  } catch (error) {
    throw new GuardError(
      'SettingsError',
      `${path} cannot be read: ${messageOf(error)}`,
      'Nothing was changed.',
    );
  }
}

/** The step that gives a file this text, or removes it for null. There is none when nothing would change. */
export function setText(path: string, after: string | null, extras: Partial<Step> = {}): Step[] {
  const before = readText(path);
  return before === after ? [] : [{ path, before, after, ...extras }];
}

export function isLink(path: string): boolean {
  return !!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
}

export function isExecutable(path: string): boolean {
  const stat = statOf(path);
  return !!stat?.isFile() && (process.platform === 'win32' || (stat.mode & 0o111) !== 0);
}

/** A relative link is made anew, so that it still leads to the same file. */
function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  const target = isLink(from) ? readlinkSync(from) : null;
  if (target === null || isAbsolute(target)) return renameSync(from, to);
  rmSync(to, { force: true });
  symlinkSync(relative(dirname(to), resolve(dirname(from), target)), to);
  rmSync(from);
}

async function takeStep(step: Step): Promise<void> {
  const { path, tidyTo } = step;
  if ('movedTo' in step) move(path, step.movedTo);
  else if (step.after === null) rmSync(path);
  else {
    await writeChanges(dirname(path), [{ path: basename(path), before: step.before, after: step.after }]);
    if (step.isExecutable && !isExecutable(path)) chmodSync(path, 0o755);
  }
  for (const folder of upwardFrom(dirname(path))) {
    if (tidyTo === undefined || !pathWithin(tidyTo, folder) || isLink(folder)) break;
    if (readdirSync(folder).length > 0) break;
    rmdirSync(folder);
  }
}

export async function takeSteps(steps: readonly Step[]): Promise<void> {
  for (const step of steps) {
    try {
      await takeStep(step);
    } catch (error) {
      if (error instanceof GuardError) throw error;
      const hint = 'Check its permissions and the free disk space, then run the command again.';
      throw new GuardError('WriteFailed', `${step.path} could not be written: ${messageOf(error)}`, hint);
    }
  }
}
