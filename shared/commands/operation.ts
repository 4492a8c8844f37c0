import type * as z from 'zod/mini';
import { GuardError } from '../base/errors';
import { once } from '../base/once';
import { eachPaced } from '../base/pace';
import type { Workspace } from '../engine/workspace';
import { applyPlan } from '../vault/plan';
import type { Change } from '../vault/vault';

export interface Outcome<Data> {
  readonly data: Data;
  /** Present, even if empty, when the operation was asked for something that writes. */
  readonly plan?: readonly Change[];
  /** The plan can be shown, but asking to write it is this error. */
  readonly writeError?: GuardError;
  /**
   * For a plan that needs consent. Called once, and only before writing: it asks, and gives
   * the planner of what was agreed to, which stands in for the operation from then on.
   */
  readonly agree?: () => Promise<() => Promise<Outcome<Data>>>;
  /**
   * For slow work in parts: plans the next once this one is written, so that an interruption loses no finished part.
   * The data of the last stands for all of them.
   */
  readonly next?: () => Promise<Outcome<Data>>;
}

/**
 * With `true`, the current repo or folder stands in for a vault, and with `repo` only a repo does. `nearby` is like
 * `true`, but a vault elsewhere that only Obsidian knows of is not looked for.
 */
export type VaultNeed = boolean | 'repo' | 'nearby';

/** One thing that the guard does, defined once for the command line, MCP and the plugin. */
export interface Operation<Schema extends z.ZodMiniObject = z.ZodMiniObject, Data extends object = object> {
  /** The words after `obsx creation`. */
  readonly name: string;
  readonly summary: string;
  /** Each key is also a flag: `source_commit` is `--source-commit`. */
  readonly input: Schema;
  /** The key that the command line takes as its argument, and what the help calls it. */
  readonly argument?: { readonly key: string; readonly label: string };
  /** Keys that only the command line offers: those that shape its text or name a program. */
  readonly commandLineOnly?: readonly string[];
  readonly examples: readonly string[];
  readonly writes?: boolean;
  /** It writes a new record, and changes no note that a person wrote. */
  readonly onlyAdds?: boolean;
  /** It may put questions to a person, through the host's `confirm`. */
  readonly asks?: boolean;
  /** A `--repo` name that does not resolve is a warning here, not an error. */
  readonly takesAnyRepoName?: boolean;
  /** What stands in for a vault where none is found. Without it, that is an error. */
  readonly needsNoVault?: VaultNeed;
  run(workspace: Workspace, input: z.output<Schema>, now: Date): Promise<Outcome<Data>>;
  /** For a gate: 1 when it says no, 2 when it could not tell. */
  exitCode?(data: Data): 0 | 1 | 2;
}

/** The input is built on first use: a short run needs one, and building all of them takes a while. */
export function defineOperation<Schema extends z.ZodMiniObject, Data extends object>(
  definition: Omit<Operation<Schema, Data>, 'input'> & { readonly input: () => Schema },
): Operation<Schema, Data> {
  const input = once(definition.input);
  return {
    ...definition,
    get input() {
      return input();
    },
  };
}

export interface Written {
  readonly dry_run: boolean;
  readonly changes: readonly { readonly path: string; readonly diff: string }[];
}

export type DataOf<O> = O extends Operation<z.ZodMiniObject, infer Data> ? Data & Partial<Written> : never;

/** What people type after `obsx` for the operation of this name. */
export function shortName(name: string): string {
  return name === 'freshness-audit' ? 'audit' : name;
}

export function flagOf(key: string): string {
  return `--${key.replaceAll('_', '-')}`;
}

function validate<Schema extends z.ZodMiniObject>(
  { input, name, argument }: Operation<Schema>,
  given: unknown,
): z.output<Schema> {
  const result = input.safeParse(given);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues as [z.core.$ZodIssue];
  const key = String(path[0] ?? 'the input');
  const isMissing = (given as Record<string, unknown>)[key] === undefined;
  const problem = `${key === argument?.key ? argument.label : flagOf(key)} ${isMissing ? 'is required' : `must be ${message}`}`;
  throw new GuardError('UsageError', problem, `See obsx ${shortName(name)} --help.`);
}

/** Runs an operation. Its plan is only shown unless `allowWrite` is set; the operation never knows which. */
export async function perform<Schema extends z.ZodMiniObject, Data extends object>(
  operation: Operation<Schema, Data>,
  workspace: Workspace,
  given: z.input<Schema>,
  { now, allowWrite = false }: { readonly now: Date; readonly allowWrite?: boolean },
): Promise<Data & Partial<Written>> {
  const input = validate(operation, given);
  if (!operation.takesAnyRepoName) workspace.repos.checkFlags();
  const carryOut = async (part: () => Promise<Outcome<Data>>): Promise<Outcome<Data>> => {
    const plan = async (): Promise<Outcome<Data>> => {
      const outcome = await part();
      if (allowWrite && outcome.writeError) throw outcome.writeError;
      return outcome;
    };
    const first = await plan();
    if (!first.plan || !allowWrite) return first;
    const agreed = await first.agree?.();
    const written = await applyPlan(workspace.vault, agreed ? await agreed() : first, () => {
      workspace.forgetNote();
      workspace.forgetRepos();
      return (agreed ?? plan)();
    });
    for (const { path } of written.plan ?? []) workspace.forgetNote(path);
    return { ...written, plan: written.plan ?? [] };
  };
  let outcome = await carryOut(() => operation.run(workspace, input, now));
  if (!outcome.plan) return outcome.data;
  let planned = outcome.plan;
  while (outcome.next) {
    outcome = await carryOut(outcome.next);
    planned = [...planned, ...(outcome.plan ?? [])];
  }
  const { unifiedDiff } = await import('../vault/diff');
  const changes: Written['changes'][number][] = [];
  await eachPaced(planned, 'Comparing texts', workspace.pace, ({ path, before, after }) =>
    changes.push({ path, diff: unifiedDiff(path, before, after) }),
  );
  return { ...outcome.data, dry_run: !allowWrite, changes };
}
