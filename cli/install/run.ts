import { GuardError } from '../../shared/base/errors';
import { pathWithin, realPath } from '../../shared/base/paths';
import { printable } from '../../shared/base/text';
import type { Workspace } from '../../shared/engine/workspace';
import { checkoutAround } from '../../shared/repo/git/checkout';
import type { Checkout } from '../../shared/repo/git/checkout';
import { unifiedDiff } from '../../shared/vault/diff';
import { mayWrite } from '../args/globals';
import { isRepoWithoutVault } from '../hooks/place';
import { HOSTS } from '../hosts';
import type { Invocation } from '../invocation';
import { homeOf } from '../io';
import { openWorkspace } from '../open-workspace';
import { changeLines } from '../output/text/changes';
import { paragraphs } from '../output/text/style';
import type { Style } from '../output/text/style';
import { installAgentHooks, uninstallAgentHooks } from './agent-hooks';
import type { InstallOptions, Target } from './command';
import { takeSteps } from './files';
import type { Setup, Step } from './files';
import { hooksFolder, installGitHooks, uninstallGitHooks } from './git-hooks';
import { hookConfig } from './hook-config';
import { flagsFor } from './launch';
import { installPlugin, uninstallPlugin } from './plugin';

interface TargetInfo {
  readonly name: string;
  readonly afterInstall: string;
  readonly options: readonly (keyof InstallOptions)[];
}

function infoOf(target: Target): TargetInfo {
  if (target === 'plugin') {
    const afterInstall = 'In Obsidian, open Settings, Community plugins, and turn on Freshness Guard.';
    return { name: 'the Obsidian plugin', afterInstall, options: [] };
  }
  if (target === 'git') {
    const afterInstall = 'They run from the next commit, pull, rebase or checkout.';
    return { name: 'the git hooks', afterInstall, options: [] };
  }
  const { title, afterInstall } = HOSTS[target];
  return target === 'claude'
    ? { name: `the hooks and the skill for ${title}`, afterInstall, options: ['user', 'local', 'sessions'] }
    : { name: `the hooks for ${title}`, afterInstall, options: ['user', 'sessions'] };
}

function checkOptions(target: Target, options: InstallOptions): void {
  const stray = infoOf('claude').options.find(
    (key) => options[key] !== undefined && !infoOf(target).options.includes(key),
  );
  if (stray) throw new GuardError('UsageError', `--${stray} does not apply to ${target}`, 'Leave it out.');
  if (options.user && options.local)
    throw new GuardError('UsageError', '--user and --local exclude each other', 'Give one of them.');
}

async function open(invocation: Invocation): Promise<Workspace> {
  const workspace = await openWorkspace(invocation.findVault(), invocation.globals, invocation.io);
  workspace.repos.checkFlags();
  return workspace;
}

/** The vault is opened only where it must be, so that hooks can be removed after it is gone. */
async function chosenCheckout(invocation: Invocation): Promise<Checkout | null> {
  if (invocation.globals.repo.length === 0) return checkoutAround(invocation.io.cwd);
  return (await open(invocation)).repos.require().checkout;
}

/** The flags for the hooks of the work tree at `root`, or of all of a user's projects when it is null. */
async function hookFlags(invocation: Invocation, root: string | null): Promise<string[]> {
  const { globals, io } = invocation;
  const isNamed = globals.vault !== undefined || globals.repo.length + globals.include.length > 0;
  // Unless a vault is named, hooks for every project find each one's own, and a repo without one needs none.
  if (!isNamed && (root === null || isRepoWithoutVault(io))) return [];
  return flagsFor(await open(invocation), root, io.env);
}

async function plan(
  invocation: Invocation,
  isInstall: boolean,
  target: Target,
  { user, local, sessions = false }: InstallOptions,
): Promise<Setup & { readonly root: string }> {
  const { io } = invocation;
  if (target === 'plugin') {
    const root = invocation.findVault();
    return { root, ...(isInstall ? installPlugin(root) : uninstallPlugin(root)) };
  }
  const chosen = await chosenCheckout(invocation);
  if (target === 'git') {
    const checkout = chosen ?? (await open(invocation)).repos.require().checkout;
    const [{ root }, folder] = [checkout, await hooksFolder(checkout)];
    if (!isInstall) return { root, ...uninstallGitHooks(folder) };
    return { root, ...installGitHooks(folder, await hookFlags(invocation, root), io.env) };
  }
  const root = user ? homeOf(io.env) : (chosen?.root ?? realPath(io.cwd));
  const config = hookConfig(HOSTS[target], user ? 'user' : local ? 'local' : 'project', root, io.env);
  if (!isInstall) return { root, ...uninstallAgentHooks(config, io.env) };
  const flags = await hookFlags(invocation, user ? null : root);
  return { root, ...installAgentHooks(config, { flags, sessions, env: io.env }) };
}

function describe(step: Step, root: string): { path: string; diff: string; done: string } {
  const short = (path: string): string => pathWithin(root, path) ?? path;
  const path = short(step.path);
  if ('movedTo' in step) {
    const to = short(step.movedTo);
    return { path, diff: `rename from ${path}\nrename to ${to}\n`, done: `Moved ${path} to ${to}` };
  }
  const { before, after, isOpaque } = step;
  const diff = isOpaque
    ? `${after === null ? 'remove' : 'copy'} ${path}\n`
    : unifiedDiff(path, before, after);
  return { path, diff, done: `${after === null ? 'Removed' : 'Wrote'} ${path}` };
}

export async function runInstall(
  invocation: Invocation,
  isInstall: boolean,
  target: Target,
  options: InstallOptions,
): Promise<void> {
  checkOptions(target, options);
  const { root, steps, warnings = [] } = await plan(invocation, isInstall, target, options);
  const isDry = !mayWrite(invocation.globals);
  if (!isDry) await takeSteps(steps);
  const described = steps.map((step) => describe(step, root));
  const data = {
    target,
    root,
    dry_run: isDry,
    changes: described.map(({ path, diff }) => ({ path, diff })),
    warnings,
  };
  const [already, would, did] = isInstall
    ? ['Already installed:', 'Would install', 'Installed']
    : ['Not installed:', 'Would remove', 'Removed'];
  const text = (style: Style): string =>
    paragraphs(
      [
        printable(`${steps.length === 0 ? already : isDry ? would : did} ${infoOf(target).name} in ${root}`),
        ...warnings.map((warning) => `${style.yellow('warning:')} ${printable(warning)}`),
      ],
      isDry ? changeLines(data, style) : described.map(({ done }) => style.dim(printable(done))),
      isInstall && !isDry && steps.length > 0 ? [infoOf(target).afterInstall] : [],
    );
  await invocation.succeed(data, text);
}
