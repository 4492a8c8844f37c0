import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';

export type FailureCause =
  'git_missing' | 'git_too_old' | 'git_timed_out' | 'git_failed' | 'repo_untrusted' | 'repo_unreadable';

/** Git could not answer. */
export class GitFailure extends GuardError {
  /** Whether the program or the repo is at fault. */
  readonly code: 'git_unavailable' | 'repo_unavailable';

  constructor(
    override readonly cause: FailureCause,
    message: string,
    hint: string,
  ) {
    super('GitError', message, hint);
    this.code = cause.startsWith('repo_') ? 'repo_unavailable' : 'git_unavailable';
  }
}

/** Returns a failure of git as a value, which means "git could not say". Any other error is still thrown. */
export async function orFailure<T>(work: Promise<T>): Promise<T | GitFailure> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof GitFailure) return error;
    throw error;
  }
}

export function gitNotFound(): GitFailure {
  return new GitFailure('git_missing', 'git was not found', 'Install git and put it on the PATH.');
}

export function gitHung(folder: string, command: string, timeoutMs: number): GitFailure {
  const message = `git ${command} gave no answer for ${timeoutMs / 1000} s`;
  return new GitFailure('git_timed_out', message, `Check that git log works in ${folder}.`);
}

/** Every Mac has a `/usr/bin/git`. Until Apple's developer tools are installed, it only offers to install them. */
export class GitNotInstalled extends GitFailure {
  constructor() {
    super(
      'git_missing',
      "git is not installed: this Mac lacks Apple's Command Line Tools",
      'Run xcode-select --install, then restart the program that reported this.',
    );
  }
}

/** Turns what a failed git command printed into a cause and a remedy. */
export function explainFailure(folder: string, command: string, output: string): GitFailure {
  if (/spawn .*(?:ENOENT|EACCES)/.test(output)) return gitNotFound();
  if (/^(?:xcode-select|xcrun): (?:note|error):/m.test(output)) return new GitNotInstalled();
  if (/Xcode.* license/.test(output)) {
    const message = 'git will not run until the Xcode license is accepted';
    return new GitFailure('git_failed', message, 'Run sudo xcodebuild -license.');
  }
  const said = oneLine(/^(?:fatal|error): (.*)/m.exec(output)?.[1] ?? output, 160) || 'no message';
  if (/dubious ownership|not a git repository|does not exist/.test(output)) {
    const cause = output.includes('dubious ownership') ? 'repo_untrusted' : 'repo_unreadable';
    const hint = `Run git status in ${folder}, and follow its advice.`;
    return new GitFailure(cause, `git cannot open the repo: ${said}`, hint);
  }
  const message = `git ${command} failed: ${said}`;
  if (/^usage:|unknown option|unrecognized argument/m.test(output))
    return new GitFailure('git_too_old', message, 'Update git: 2.20 or later is needed.');
  const hint = `Check the repo with git fsck in ${folder}; in a partial clone, fetch what is missing.`;
  return new GitFailure('git_failed', message, hint);
}
