import { spawnSync } from 'node:child_process';
import type { Readable } from 'node:stream';
import { clearTimeout, setTimeout } from 'node:timers';
import { getOrAdd } from '../../base/collections';
import { Observations } from '../../base/disk';
import { messageOf } from '../../base/errors';
import type { Pace } from '../../base/pace';
import { findProgram } from '../../base/programs';
import { READING_HISTORY } from '../../base/progress';
import { GIT_CONFIG, gitEnvironment, withoutTrace } from './environment';
import { explainFailure, gitHung, gitNotFound, GitNotInstalled } from './failure';
import type { GitFailure } from './failure';
import { PacedOutput } from './paced-output';

export { GitFailure, orFailure } from './failure';

/** Where a program that stays open may keep blobs, so that git need not be started to read them again. */
export interface BlobMemory {
  get(id: string): Buffer | undefined;
  offer(id: string, bytes: Buffer): void;
}

export interface GitOptions {
  /** The git program. Default: `git` on the PATH. */
  readonly gitPath?: string;
  /** How long git may stay silent before it counts as hung. */
  readonly gitTimeoutMs?: number;
  /** Ends every running git process, and starts no more. */
  readonly signal?: AbortSignal;
  readonly pace?: Pace;
  /** Lets `pace` pause the reading of git's output too. That takes longer, and keeps a window responsive. */
  readonly pacesGitOutput?: boolean;
  readonly blobMemory?: BlobMemory;
}

export interface RunOptions {
  /** Lines for stdin. */
  readonly input?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Settings for this call, each as `key=value`. */
  readonly config?: readonly string[];
  /** Exit 1 is this command's way to say "none". */
  readonly mayFindNothing?: boolean;
  /** Takes the output as it comes, which is then not kept. It returns true to stop git early. */
  readonly onChunk?: (chunk: Buffer) => boolean;
}

const DEFAULT_TIMEOUT_MS = 15_000;
/** One question may just be too much for git. Once it has hung on this many, it is asked nothing more. */
const MAX_HANGS = 2;

/** Programs that only offer to install git. Each start would open that dialog again, so there is no second one. */
const placeholders = new Set<string>();

/** Runs read-only git commands at the root of a work tree. */
export class Git {
  /** The questions on which git has hung. Asking one again would only cost the same wait. */
  private readonly hung = new Map<string, GitFailure>();
  private bytesRead = 0;
  private program: string | null = null;
  private environment: NodeJS.ProcessEnv | undefined;

  constructor(
    readonly folder: string,
    readonly options: GitOptions,
  ) {}

  async text(args: readonly string[], options: RunOptions = {}): Promise<string> {
    return (await this.run(args, options)).toString();
  }

  /** Resolves to the bytes that git printed, or to none when `onChunk` took them. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<Buffer> {
    const chunks: Buffer[] = [];
    const keep = (chunk: Buffer): boolean => {
      chunks.push(chunk);
      return false;
    };
    Observations.current?.askedRepos.add(this.folder);
    try {
      await this.start(args, options, options.onChunk ?? keep);
    } catch (error) {
      Observations.current?.end();
      throw error;
    }
    return Buffer.concat(chunks);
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

  /**
   * What a quick command prints, or nothing if it fails. This call does not go through simple-git, which has no
   * synchronous form: remotes and the branch are looked up in code that cannot wait.
   */
  textAtOnce(args: readonly string[]): string {
    const [command = ''] = args;
    const program = this.findGit(command);
    Observations.current?.askedRepos.add(this.folder);
    if (typeof program !== 'string') return '';
    const timeout = this.options.gitTimeoutMs ?? DEFAULT_TIMEOUT_MS;
    const settings = GIT_CONFIG.flatMap((setting) => ['-c', setting]);
    const { status, signal, stdout, stderr } = spawnSync(program, [...settings, ...args], {
      cwd: this.folder,
      env: this.env(),
      encoding: 'utf8',
      timeout,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    if (status === 0) return stdout;
    // Exit 1 says that there is nothing to print.
    if (status !== 1) Observations.current?.end();
    if (signal === 'SIGKILL') this.hung.set(command, gitHung(this.folder, command, timeout));
    if (stderr) this.noteFailure(program, command, stderr);
    return '';
  }

  private env(): NodeJS.ProcessEnv {
    return (this.environment ??= gitEnvironment(this.folder));
  }

  /** The program to start, or the reason not to start any. */
  private findGit(question: string): string | GitFailure {
    this.program ??= findProgram(this.options.gitPath || 'git', process.env);
    if (this.program === null) return gitNotFound();
    if (placeholders.has(this.program)) return new GitNotInstalled();
    const hang = this.hung.size >= MAX_HANGS ? [...this.hung.values()][0] : this.hung.get(question);
    return hang ?? this.program;
  }

  private noteFailure(program: string, command: string, output: string): GitFailure {
    const failure = explainFailure(this.folder, command, output);
    if (failure instanceof GitNotInstalled) placeholders.add(program);
    return failure;
  }

  private async start(
    args: readonly string[],
    { input, env: extraEnv, config = [], mayFindNothing }: RunOptions,
    onChunk: (chunk: Buffer) => boolean,
  ): Promise<void> {
    const { gitTimeoutMs = DEFAULT_TIMEOUT_MS, signal, pace, pacesGitOutput } = this.options;
    const { simpleGit } = await import('simple-git');
    const question = args.join(' ');
    const program = this.findGit(question);
    await pace?.('Asking git', 0, 0);
    signal?.throwIfAborted();
    if (typeof program !== 'string') throw program;
    const command = args[0] ?? '';
    const env = { ...this.env(), ...extraEnv };

    // To abort, simple-git interrupts git and waits for it to end, which a hung one may never do. Its `timeout`
    // does the same. So the silence is timed here, and a call that is stopped is over at once.
    const controller = new AbortController();
    const stopped = new Promise((resolve) => controller.signal.addEventListener('abort', resolve));
    let cause: Error | undefined;
    const stop = (error?: unknown): void => {
      if (error instanceof Error) cause = error;
      controller.abort();
    };
    let silence: ReturnType<typeof setTimeout> | undefined;
    let heardAt = 0;
    // Output comes in many thousands of pieces, so the timer is set anew only when it has run out.
    const watchSilence = (): void => {
      const left = heardAt + gitTimeoutMs - performance.now();
      if (left > 0) silence = setTimeout(watchSilence, left);
      else stop(getOrAdd(this.hung, question, () => gitHung(this.folder, command, gitTimeoutMs)));
    };
    // What is asked on stdin is about commits and earlier files, unlike the listings of the present ones.
    const report = ({ length }: Buffer): ReturnType<Pace> =>
      input ? pace?.(READING_HISTORY, (this.bytesRead += length), 0) : pace?.('Asking git', 0, 0);
    const take = (chunk: Buffer): void => {
      if (controller.signal.aborted) return;
      try {
        if (!paced) void report(chunk);
        if (onChunk(chunk)) stop();
        else heardAt = performance.now();
      } catch (error) {
        stop(error);
      }
    };
    const paced = pacesGitOutput ? new PacedOutput(report, take, stop) : null;
    const readOutput = (stdout: Readable, stderr: Readable): void => {
      heardAt = performance.now();
      watchSilence();
      void stopped.then(() => [stdout, stderr].forEach((pipe) => pipe.destroy()));
      // This listener replaces the one with which simple-git would keep all the output and decode it as text.
      stdout
        .removeAllListeners('data')
        .on('data', (chunk: Buffer) => (paced ? paced.add(chunk, stdout) : take(chunk)));
    };

    signal?.addEventListener('abort', stop);
    try {
      const git = simpleGit({
        baseDir: this.folder,
        binary: program,
        config: [...GIT_CONFIG, ...config],
        abort: controller.signal,
        completion: { onClose: true, onExit: false },
        // The program and the environment are the user's own; nothing here comes from a vault or a repo.
        allowEnvironment: Object.keys(env),
        allowConfig: ['*'],
        unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
        input: () => input && `${input.join('\n')}\n`,
        // The exit code decides. By default, simple-git takes a failure that prints nothing for a success.
        errors: (_error, { exitCode, stdErr }) =>
          exitCode === 0 || (exitCode === 1 && mayFindNothing)
            ? undefined
            : Buffer.from(withoutTrace(Buffer.concat(stdErr).toString()) || `exit ${exitCode}`),
      })
        .env(env)
        .outputHandler((_program, stdout, stderr) => readOutput(stdout as Readable, stderr as Readable));
      await Promise.race([git.raw([...args]), stopped]);
    } catch (error) {
      if (!controller.signal.aborted) throw this.noteFailure(program, command, messageOf(error));
    } finally {
      await paced?.handedOver;
      clearTimeout(silence);
      signal?.removeEventListener('abort', stop);
    }
    signal?.throwIfAborted();
    if (cause) throw cause;
  }
}
