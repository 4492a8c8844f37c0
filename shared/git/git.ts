import type { ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import { dirname } from 'node:path';
import { GuardError, messageOf } from '../base/errors';
import type { Pace } from '../base/pace';
import { findProgram } from '../base/programs';
import { oneLine } from '../base/text';

export interface GitOptions {
  /** The git program. Default: `git` on the PATH. */
  readonly gitPath?: string;
  /** How long git may stay silent before it counts as hung. */
  readonly gitTimeoutMs?: number;
  /** Ends every running git process, and starts no more. */
  readonly signal?: AbortSignal;
  readonly pace?: Pace;
}

export interface RunOptions {
  /** Lines for stdin; never empty, or git would wait for ever. */
  readonly input?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Exit 1 is this command's way to say "none". */
  readonly mayFindNothing?: boolean;
  /** Takes the output as it comes, and returns true to stop git early. */
  readonly onChunk?: (chunk: Buffer) => boolean;
}

export class GitFailure extends GuardError {
  constructor(
    readonly code: 'git_unavailable' | 'repo_unavailable',
    message: string,
    hint: string,
  ) {
    super('GitError', message, hint);
  }
}

/** A failure of git is an answer of its own ("could not say"); any other error is a fault. */
export async function orFailure<T>(work: Promise<T>): Promise<T | GitFailure> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof GitFailure) return error;
    throw error;
  }
}

const DEFAULT_TIMEOUT_MS = 15_000;

/** Inside a git hook these would make every call answer for the hook's repo. */
const REDIRECTS =
  /^GIT_(?:DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|(?:ALTERNATE_)?OBJECT_DIRECTOR(?:Y|IES)|SHALLOW_FILE|GRAFT_FILE|CONFIG|CONFIG_PARAMETERS|EXTERNAL_DIFF|DIFF_OPTS|\w+_PATHSPECS)$/i;

/** No lock, no network, messages in English, and output in large pieces. */
const READ_ONLY = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_FLUSH: '0',
  LC_ALL: 'C',
};

const CONFIG = ['core.fsmonitor=false', 'core.quotePath=false', 'i18n.logOutputEncoding=UTF-8'];

function gitNotFound(): GitFailure {
  return new GitFailure('git_unavailable', 'git was not found', 'Install git and put it on the PATH.');
}

function diagnose(folder: string, command: string, output: string): GitFailure {
  if (/spawn .*(?:ENOENT|EACCES)/.test(output)) return gitNotFound();
  const cause = oneLine(/^(?:fatal|error): (.*)/m.exec(output)?.[1] ?? output, 160) || 'no message';
  if (/dubious ownership|not a git repository|does not exist/.test(output)) {
    const hint = `Run git status in ${folder}, and follow its advice.`;
    return new GitFailure('repo_unavailable', `git cannot open the repo: ${cause}`, hint);
  }
  const hint = /^usage:|unknown option|unrecognized argument/m.test(output)
    ? 'Update git: 2.20 or later is needed.'
    : `Check the repo with git fsck in ${folder}; in a partial clone, fetch what is missing.`;
  return new GitFailure('git_unavailable', `git ${command} failed: ${cause}`, hint);
}

/** simple-git hands out its process only to plugins, and its own way to end one is a SIGINT that may be ignored. */
interface WithPlugins {
  readonly _plugins: {
    append(type: 'spawn.after', action: (data: unknown, context: { spawned: Child }) => void): void;
  };
}

/** Runs read-only git commands at the root of a work tree. */
export class Git {
  /** Once git has hung, each further call would cost the same wait. */
  private hung: GitFailure | null = null;
  private program: string | null = null;
  private inherited: NodeJS.ProcessEnv | undefined;

  constructor(
    private readonly folder: string,
    private readonly options: GitOptions,
  ) {}

  async text(args: readonly string[], options: RunOptions = {}): Promise<string> {
    return (await this.run(args, options)).toString();
  }

  async run(args: readonly string[], options: RunOptions = {}): Promise<Buffer> {
    const { gitPath, gitTimeoutMs = DEFAULT_TIMEOUT_MS, signal, pace } = this.options;
    await pace?.('Asking git', 0, 0);
    const { simpleGit } = await import('simple-git');
    await pace?.('Asking git', 0, 0);
    signal?.throwIfAborted();
    if (this.hung) throw this.hung;
    this.program ??= findProgram(gitPath || 'git', process.env);
    if (this.program === null) throw gitNotFound();
    this.inherited ??= Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name)),
    );
    // Given a broken `.git`, git would go on upward and answer for the repo around it.
    const ceiling = { GIT_CEILING_DIRECTORIES: dirname(this.folder) };
    const env = { ...this.inherited, ...READ_ONLY, ...ceiling, ...options.env };
    let child: Child | undefined;
    let output: Buffer[] = [];
    let stoppedEarly = false;
    let watchdog: ReturnType<typeof setTimeout> | undefined;

    // Closing the pipes too ends the wait for a wrapper script whose child outlives it.
    const kill = (): void => {
      child?.kill('SIGKILL');
      child?.stdout.destroy();
      child?.stderr.destroy();
    };
    const watch = (): void => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => {
        const message = `git ${args[0]} gave no answer for ${gitTimeoutMs / 1000} s`;
        this.hung = new GitFailure('git_unavailable', message, `Check that git log works in ${this.folder}.`);
        kill();
      }, gitTimeoutMs);
    };
    const onSpawn = (spawned: Child): void => {
      child = spawned;
      if (signal?.aborted) return kill();
      watch();
      // simple-git waits 50 ms after a command that printed nothing, unless it has seen some data.
      spawned.stderr.emit('data', Buffer.alloc(0));
      spawned.stdout.on('data', (chunk: Buffer) => {
        watch();
        if (stoppedEarly || !options.onChunk?.(chunk)) return;
        stoppedEarly = true;
        kill();
      });
    };
    signal?.addEventListener('abort', kill);
    try {
      const git = simpleGit({
        baseDir: this.folder,
        binary: this.program,
        config: CONFIG,
        completion: { onClose: true, onExit: false },
        // The program and the environment are the user's own; nothing here comes from a vault or a repo.
        allowEnvironment: Object.keys(env),
        allowConfig: ['*'],
        unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
        input: () => options.input && `${options.input.join('\n')}\n`,
        // By default simple-git takes a silent exit 1 for success, and decodes the output as text.
        errors: (error, { exitCode, stdOut, stdErr }) => {
          output = stdOut.splice(0);
          if (exitCode === 0 || (exitCode === 1 && options.mayFindNothing)) return undefined;
          return stdErr.length > 0 ? Buffer.concat(stdErr) : (error ?? Buffer.from(`exit ${exitCode}`));
        },
      });
      (git as unknown as WithPlugins)._plugins.append('spawn.after', (_, { spawned }) => onSpawn(spawned));
      await git.env(env).raw([...args]);
    } catch (error) {
      signal?.throwIfAborted();
      if (!stoppedEarly) throw this.hung ?? diagnose(this.folder, args[0] ?? '', messageOf(error));
    } finally {
      clearTimeout(watchdog);
      signal?.removeEventListener('abort', kill);
    }
    return Buffer.concat(options.onChunk ? [] : output);
  }

  /** Hands over NUL-terminated records as they come, until `take` returns true. Resolves to whether it did. */
  async stream(
    args: readonly string[],
    input: readonly string[] | undefined,
    take: (records: string[]) => boolean,
  ): Promise<boolean> {
    let pending: Buffer[] = [];
    let stopped = false;
    const onChunk = (chunk: Buffer): boolean => {
      const end = chunk.lastIndexOf(0);
      if (end === -1) {
        pending.push(chunk);
        return false;
      }
      const records = Buffer.concat([...pending, chunk.subarray(0, end)])
        .toString()
        .split('\0');
      pending = [chunk.subarray(end + 1)];
      return (stopped = take(records));
    };
    await this.run(args, { input, onChunk });
    return stopped;
  }
}
