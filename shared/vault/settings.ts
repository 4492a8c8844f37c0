import * as z from 'zod/mini';
import { GuardError, messageOf } from '../base/errors';
import { parseJson, updateJson } from '../base/json';
import { isJsonObject } from '../base/objects';
import { once } from '../base/once';
import { didYouMean } from '../base/suggest';
import type { Change, Vault } from './vault';
import { KINDS } from '../base/kinds';
import type { Kind } from '../base/kinds';

export const SETTINGS_PATH = '.obsx/config.json';
export const DEFAULT_INCLUDE = 'Backlog/**/*.md';

const RULE_LEVELS = ['off', 'likely', 'certain'] as const;
type RuleLevel = (typeof RULE_LEVELS)[number];

export interface Settings {
  readonly include: readonly string[];
  readonly documents: readonly string[];
  readonly exclude: readonly string[];
  readonly keep: readonly string[];
  readonly records: readonly string[];
  readonly rules: Readonly<Partial<Record<Kind, RuleLevel>>>;
  readonly maxAgeDays: number;
  readonly repos: Readonly<Record<string, string>>;
  readonly generated: readonly string[];
  readonly statuses: Readonly<Record<'open' | 'done' | 'dropped', readonly string[]>>;
  readonly strict: boolean;
  readonly requireVerifiedEvidence: boolean;
  readonly requireTiedEvidence: boolean;
}

const text = (error: string): z.ZodMiniString<string> => z.string({ error }).check(z.minLength(1, { error }));

function texts(description: string): z.ZodMiniOptional<z.ZodMiniType<string | string[]>> {
  const error = 'a list of texts, none of them empty';
  return z.optional(z.union([z.array(text(error)), text(error)], { error })).check(z.describe(description));
}

function toggle(description: string): z.ZodMiniOptional<z.ZodMiniBoolean> {
  return z.optional(z.boolean({ error: 'true or false' })).check(z.describe(description));
}

const POSITIVE = { error: 'a number above 0' };

const ruleLevel = z.optional(
  z.pipe(
    z.transform((value: unknown) => (typeof value === 'string' ? value.toLowerCase() : value)),
    z.enum(RULE_LEVELS, { error: `one of ${RULE_LEVELS.join(', ')}` }),
  ),
);

export const settingsSchema = once(() =>
  z.strictObject(
    {
      $schema: z.optional(text('a URL or a path')),
      include: texts('Globs of the notes to audit. Default: Backlog/**/*.md'),
      documents: texts(
        'Globs of documents: notes that are judged by what they refer to, and are never open items',
      ),
      exclude: texts('Globs of notes and documents to leave out'),
      keep: texts('Paths, names and commands that are mentioned on purpose, and never reported as broken'),
      records: texts(
        'Globs of files that tell of the past or of another project, whose references are not checked',
      ),
      rules: z
        .optional(
          z.strictObject(Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, ruleLevel])), {
            error: 'an object such as {"name": "likely", "value": "off"}',
          }),
        )
        .check(
          z.describe(
            'For each kind of reference: off, likely (at most that) or certain (whatever is reported)',
          ),
        ),
      maxAgeDays: z
        .optional(z.number(POSITIVE).check(z.positive(POSITIVE)))
        .check(z.describe('Days before an open note is too old. Default: 7')),
      repos: z
        .optional(z.record(z.string(), text('a path'), { error: 'an object such as {"erp": "../erp"}' }))
        .check(z.describe('Repo names and their paths, relative to the vault or starting with ~/')),
      generated: texts('Globs of repo files whose changes never count'),
      statuses: z
        .optional(
          z.strictObject(
            {
              open: texts('Words for open, which win over the built-in words'),
              done: texts('More words for done'),
              dropped: texts('More words for dropped'),
            },
            { error: 'an object such as {"done": ["released"], "dropped": ["parked"]}' },
          ),
        )
        .check(z.describe('Your own status words, as lists under open, done and dropped')),
      strict: toggle('Apply the age and HEAD rules to every live note'),
      requireVerifiedEvidence: toggle(
        'Refuse a completion whose evidence has not landed, or cannot be confirmed',
      ),
      requireTiedEvidence: toggle(
        'Refuse a completion whose commit has no tie to the item, or is older than it',
      ),
    },
    { error: 'a JSON object' },
  ),
);

/** The settings as they stand in the file. */
export type StoredSettings = z.infer<ReturnType<typeof settingsSchema>>;

function settingsError(problem: string, hint = ''): GuardError {
  return new GuardError('SettingsError', `${SETTINGS_PATH}: ${problem}`, `Correct the file.${hint}`);
}

function validate(value: unknown): StoredSettings {
  const result = settingsSchema().safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  if (issue.code !== 'unrecognized_keys') {
    throw settingsError(`${issue.path.join('.') || 'the file'} must be ${issue.message}`);
  }
  const innerKeys = issue.path[0] === 'rules' ? Object.keys(KINDS) : ['open', 'done', 'dropped'];
  const known = issue.path.length > 0 ? innerKeys : Object.keys(settingsSchema().shape).slice(1);
  const names = issue.keys.map((key) => `"${[...issue.path, key].join('.')}"`).join(', ');
  throw settingsError(
    `unknown key ${names}`,
    `${didYouMean(issue.keys[0] ?? '', known)} The keys are ${known.join(', ')}.`,
  );
}

async function readFile(vault: Vault): Promise<{ text: string | null; value: unknown }> {
  try {
    const text = await vault.read(SETTINGS_PATH);
    const value = parseJson(text ?? '');
    return { text, value: value === undefined ? {} : value };
  } catch (error) {
    throw settingsError(`cannot be read as JSON: ${messageOf(error)}`);
  }
}

function asObject(value: unknown): Record<string, unknown> {
  if (isJsonObject(value)) return value;
  throw settingsError('the file must be a JSON object');
}

function withDefaults(stored: StoredSettings): Settings {
  const list = (value: string | string[] = []): string[] => [value].flat();
  return {
    include: list(stored.include ?? DEFAULT_INCLUDE),
    documents: list(stored.documents),
    exclude: list(stored.exclude),
    keep: list(stored.keep),
    records: list(stored.records),
    rules: stored.rules ?? {},
    maxAgeDays: stored.maxAgeDays ?? 7,
    repos: stored.repos ?? {},
    generated: list(stored.generated),
    statuses: {
      open: list(stored.statuses?.open),
      done: list(stored.statuses?.done),
      dropped: list(stored.statuses?.dropped),
    },
    strict: stored.strict ?? false,
    requireVerifiedEvidence: stored.requireVerifiedEvidence ?? false,
    requireTiedEvidence: stored.requireTiedEvidence ?? false,
  };
}

export async function readSettings(vault: Vault): Promise<Settings> {
  const { text, value } = await readFile(vault);
  return withDefaults(text === null ? {} : validate(value));
}

/** The keys and values of the file, whether or not they are valid, for an editor that helps to mend them. */
export async function readRawSettings(vault: Vault): Promise<Record<string, unknown>> {
  return asObject((await readFile(vault)).value);
}

/**
 * Sets the given keys, and removes those given as undefined. The rest of the file, with its comments, stays as
 * it is. Only the given values are validated, so that a file with several mistakes can be mended one key at a time.
 */
export async function planSettings(
  vault: Vault,
  patch: StoredSettings | Readonly<Record<string, undefined>>,
): Promise<Change[]> {
  const { text: before, value } = await readFile(vault);
  const stored = asObject(value);
  const entries = Object.entries(patch);
  validate(Object.fromEntries(entries.filter(([, given]) => given !== undefined)));
  const after = entries.reduce(
    (text, [key, given]) => updateJson(text, [key], stored[key], given),
    before ?? '',
  );
  return after === (before ?? '') ? [] : [{ path: SETTINGS_PATH, before, after }];
}
