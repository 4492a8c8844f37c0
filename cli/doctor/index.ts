import { join } from 'node:path';
import { version } from '../../package.json';
import { unique } from '../../shared/base/collections';
import { asGuardError } from '../../shared/base/errors';
import { realPath, statOf } from '../../shared/base/paths';
import { oneLine, plural, shortSha, someOf } from '../../shared/base/text';
import { audit } from '../../shared/backlog/audit/report';
import { countByState } from '../../shared/backlog/state/finding';
import { summaryLine } from '../../shared/backlog/state/wording';
import type { Workspace } from '../../shared/engine/workspace';
import { checkoutAround } from '../../shared/repo/git/checkout';
import { Git } from '../../shared/repo/git/git';
import { tooShallow } from '../../shared/repo/git/obstacle';
import type { Repo } from '../../shared/repo/git/repo';
import { openStatusWords } from '../../shared/document/notes/status-spelling';
import { SETTINGS_PATH } from '../../shared/vault/settings';
import { checkAgentHooks, checkGitHooks, checkPlugin } from './setups';
import { clockOf } from '../args/globals';
import { AGENTS } from '../hooks/events';
import type { Invocation } from '../invocation';
import { openWorkspace } from '../open-workspace';
import { paragraphs, table } from '../output/text/style';
import type { Style } from '../output/text/style';
import type { Check, Result } from './result';
import { checkFolders } from './folders';

const ok = (message: string): Result => ({ status: 'ok', message, remedy: null });

async function checkRepo(repo: Repo): Promise<Result> {
  const { head, branch, defaultBranch } = await repo.refs();
  if (repo.isShallow) {
    const { message, hint } = tooShallow(repo);
    return { status: 'warning', message, remedy: hint };
  }
  const at = head ? `at ${shortSha(head)} (${branch ?? 'detached'})` : 'with no commit yet';
  return ok(`${repo.name} in ${repo.root}, ${at}; work lands in ${defaultBranch}`);
}

/** One check that fails must not hide the others. */
class Examination {
  readonly checks: Check[] = [];

  async check(name: string, look: () => Result | Promise<Result>): Promise<void> {
    try {
      this.add({ name, ...(await look()) });
    } catch (error) {
      const { message, hint } = asGuardError(error);
      this.add({ name, status: 'fault', message, remedy: hint });
    }
  }

  /** One cause, such as a missing git, is told once. */
  add(check: Check): void {
    const isTold = this.checks.some(({ message }) => message === check.message);
    if (!isTold || check.status === 'absent') this.checks.push(check);
  }
}

async function examineNotes(examination: Examination, workspace: Workspace, now: Date): Promise<Result> {
  const { report, assessments } = await audit(workspace, now, { withoutFixes: true });
  const used = unique([...workspace.repos.known, ...assessments.map(({ facts }) => facts.placement.repo)]);
  for (const repo of used) if (repo) await examination.check('repo', () => checkRepo(repo));
  // Where the vault lies in its only repo, every folder is about that one.
  const isPlain =
    !workspace.repos.areSeveral && used.every((repo) => !repo || repo.roles.vaultFolder !== null);
  for (const result of isPlain ? [] : checkFolders(assessments))
    examination.add({ name: 'folder', ...result });
  // A note that does not say which repo it is about has been told of with its folder.
  const told = assessments
    .flatMap(({ obstacles }) => obstacles)
    .filter(({ cause }) => cause === 'which_repo');
  const untold = report.warnings.filter(
    ({ message }) => isPlain || !told.some((one) => one.message === message),
  );
  for (const { code, message, hint } of untold) {
    const name = code === 'no_notes' || code === 'empty_include' ? 'notes' : 'repo';
    examination.add({
      name,
      status: code.endsWith('_unavailable') ? 'fault' : 'warning',
      message,
      remedy: hint,
    });
  }
  const none = report.warnings.find(({ code }) => code === 'no_notes');
  if (none) return { status: 'warning', message: none.message, remedy: none.hint };
  return ok(`${summaryLine(countByState(report), report.stale)} (${report.include.join(', ')})`);
}

/** A word that means done to its author and is unknown to the guard shows up here. */
async function checkStatuses({ notes, scope }: Workspace): Promise<Result> {
  const words = openStatusWords(await notes.all(scope)).map(
    ({ word, count }) => `${oneLine(word, 30)} (${count})`,
  );
  if (words.length === 0) return ok('no open note has a status');
  const advice = `If one of these means done or dropped, add it to "statuses" in ${SETTINGS_PATH}`;
  return ok(`read as open: ${someOf(words, 15)}. ${advice}`);
}

async function examine(invocation: Invocation): Promise<Check[]> {
  const { io, globals } = invocation;
  const now = clockOf(globals);
  const examination = new Examination();
  const found: { workspace?: Workspace } = {};
  await examination.check('obsx', () => ok(`${version}, on Node ${process.versions.node}`));
  await examination.check('git', async () => ok((await new Git(io.cwd, {}).text(['--version'])).trim()));
  await examination.check('vault', () => ok(invocation.findVault()));
  const { vault } = invocation;
  if (vault !== null) {
    await examination.check('settings', async () => {
      found.workspace = await openWorkspace(vault, globals, io);
      return ok(
        statOf(join(vault, SETTINGS_PATH))
          ? `${SETTINGS_PATH} is valid`
          : `the defaults (no ${SETTINGS_PATH})`,
      );
    });
  }
  const { workspace } = found;
  if (workspace) await examination.check('notes', () => examineNotes(examination, workspace, now));
  if (workspace) await examination.check('statuses', () => checkStatuses(workspace));

  const install = (target: string): string =>
    `obsx install ${target} --allow-write ${workspace?.host.commandFlags ?? ''}`.trim();
  const chosen = workspace?.repos.flagged[0]?.repo?.checkout ?? checkoutAround(io.cwd);
  const checkout = chosen ?? workspace?.repos.main?.checkout;
  if (checkout) await examination.check('git hooks', () => checkGitHooks(checkout, io.env, install('git')));
  const root = chosen?.root ?? realPath(io.cwd);
  for (const agent of AGENTS)
    await examination.check(`${agent} hooks`, () => checkAgentHooks(agent, root, io.env, install(agent)));
  if (vault !== null) await examination.check('plugin', () => checkPlugin(vault, install('plugin')));
  return examination.checks;
}

function doctorText(checks: readonly Check[], faults: number, style: Style): string {
  const colours = { ok: style.green, absent: style.dim, warning: style.yellow, fault: style.red };
  const rows = checks.flatMap(({ name, status, message, remedy }) => [
    [status, name, oneLine(message, 800)],
    ...(remedy === null
      ? []
      : [['', '', `${status === 'absent' ? 'set up' : 'fix'}: ${oneLine(remedy, 600)}`]]),
  ]);
  return paragraphs(
    table(rows).map((row) => row.replace(/^\w+/, (status) => colours[status as Check['status']](status))),
    [faults > 0 ? style.red(plural(faults, 'fault')) : 'No faults'],
  );
}

export async function runDoctor(invocation: Invocation): Promise<void> {
  const checks = await examine(invocation);
  const faults = checks.filter(({ status }) => status === 'fault').length;
  await invocation.succeed(
    { faults, checks },
    (style) => doctorText(checks, faults, style),
    faults > 0 ? 1 : 0,
  );
}
