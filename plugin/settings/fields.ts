import { isJsonObject } from '../../shared/base/json';
import { isSameStatus } from '../../shared/document/notes/status-words';
import type { Stage } from '../../shared/document/notes/status-words';
import type { StoredSettings } from '../../shared/vault/settings';
import { parseRepos } from './repos';

/** The settings file as it is, mistakes included. */
export type RawSettings = Readonly<Record<string, unknown>>;

/** What to save of a typed text, and why any of it cannot be saved. */
export interface Entry {
  readonly patch: StoredSettings;
  readonly problems?: readonly string[];
}

interface Described {
  readonly name: string;
  readonly desc: string;
}

export interface TextField extends Described {
  readonly key: keyof StoredSettings;
  readonly placeholder: string;
  readonly isLong?: boolean;
  /** Each line is a glob of notes in the vault, and one that matches none is pointed out. */
  readonly isNoteGlobs?: boolean;
  readonly show: (raw: RawSettings) => string;
  /** A blank field removes its key, which brings the default back. */
  readonly read: (text: string, raw: RawSettings, vaultRoot: string) => Entry;
}

export interface ToggleField extends Described {
  readonly toggles: 'strict' | 'requireVerifiedEvidence' | 'requireTiedEvidence';
}

const STAGES: readonly Stage[] = ['open', 'done', 'dropped'];

function split(text: string, separator: string): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function asList(value: unknown): string[] {
  return [value ?? []].flat().map(asText);
}

function asObject(value: unknown): Record<string, unknown> {
  return isJsonObject(value) ? value : {};
}

function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

function lines(
  key: 'include' | 'documents' | 'exclude' | 'generated' | 'keep' | 'records',
  name: string,
  desc: string,
  placeholder: string,
): TextField {
  return {
    key,
    name,
    desc,
    placeholder,
    isLong: true,
    isNoteGlobs: key === 'include' || key === 'documents' || key === 'exclude',
    show: (raw) => asList(raw[key]).join('\n'),
    read: (text) => ({ patch: { [key]: unlessEmpty(split(text, '\n')) } }),
  };
}

function statusWords(stage: Stage, name: string, desc: string, placeholder: string): TextField {
  const wordsFor = (raw: RawSettings, one: Stage): string[] => asList(asObject(raw.statuses)[one]);
  return {
    key: 'statuses',
    name,
    desc: `${desc}, with commas between them.`,
    placeholder,
    show: (raw) => wordsFor(raw, stage).join(', '),
    read(text, raw) {
      const typed = split(text, ',');
      const rivalOf = (word: string): Stage | undefined =>
        STAGES.find(
          (other) => other !== stage && wordsFor(raw, other).some((one) => isSameStatus(one, word)),
        );
      const problems = typed.filter(rivalOf).map((word) => `"${word}" already means ${rivalOf(word)}.`);
      const entries = STAGES.map(
        (one) => [one, one === stage ? typed.filter((word) => !rivalOf(word)) : wordsFor(raw, one)] as const,
      );
      const statuses = Object.fromEntries(entries.filter(([, words]) => words.length > 0));
      return { patch: { statuses: unlessEmpty(statuses) }, problems };
    },
  };
}

const AGE_LIMIT: TextField = {
  key: 'maxAgeDays',
  name: 'Age limit in days',
  desc: 'An open note that nobody has verified for longer is stale.',
  placeholder: '7',
  show: ({ maxAgeDays }) => asList(maxAgeDays).join(),
  read(text) {
    if (text === '') return { patch: { maxAgeDays: undefined } };
    if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return { patch: { maxAgeDays: Number(text) } };
    return { patch: {}, problems: [`"${text}" is not a number above 0. Type only the number, such as 14.`] };
  },
};

function storedRepos({ repos }: RawSettings): Record<string, string> {
  return Object.fromEntries(Object.entries(asObject(repos)).map(([name, path]) => [name, asText(path)]));
}

export const REPOS: TextField = {
  key: 'repos',
  name: 'Repos',
  desc: 'One "name = folder" on each line. A folder may be relative to the vault, or start with ~/. The repo that holds the vault is found without this.',
  placeholder: 'shop = ~/git/shop',
  isLong: true,
  show: (raw) =>
    Object.entries(storedRepos(raw))
      .map(([name, path]) => `${name} = ${path}`)
      .join('\n'),
  read(text, raw, vaultRoot) {
    const { repos, problems } = parseRepos(split(text, '\n'), storedRepos(raw), vaultRoot);
    return { patch: { repos: unlessEmpty(repos) }, problems };
  },
};

export const NOTE_FIELDS: readonly TextField[] = [
  lines('include', 'Notes to audit', 'Your tasks. One glob on each line.', 'Backlog/**/*.md'),
  lines(
    'documents',
    'Documents',
    'Notes that are checked against the code, and are never open items. One glob on each line.',
    'docs/**/*.md',
  ),
  lines('exclude', 'Notes to leave out', 'One glob on each line.', 'Backlog/templates/**'),
  lines(
    'records',
    'Records',
    'Notes that tell of the past or of another project, whose references are not checked. One glob on each line.',
    'Meetings/**',
  ),
  AGE_LIMIT,
];

export const CODE_FIELDS: readonly TextField[] = [
  REPOS,
  lines(
    'generated',
    'Generated files',
    'Repo files whose changes never count. One glob on each line.',
    'dist/**',
  ),
  lines(
    'keep',
    'References to keep',
    'Paths, names and commands that your notes mention on purpose, though they are gone. One on each line.',
    'legacy/import.py',
  ),
];

export const RULE_FIELDS: readonly (TextField | ToggleField)[] = [
  {
    toggles: 'requireVerifiedEvidence',
    name: 'Require verified evidence',
    desc: 'Refuse a completion whose commit or pull request has not landed, or cannot be checked.',
  },
  {
    toggles: 'requireTiedEvidence',
    name: 'Require tied evidence',
    desc: 'Refuse a completion whose commit has nothing to do with the item, or is older than it.',
  },
  {
    toggles: 'strict',
    name: 'Strict mode',
    desc: 'Hold every live note to the age limit and to HEAD, whatever its status, policy or sources.',
  },
  statusWords('done', 'More words for done', 'Statuses of your own that mean done', 'released, live'),
  statusWords('dropped', 'More words for dropped', 'Statuses of your own that mean dropped', 'parked'),
  statusWords(
    'open',
    'Words for open',
    'Statuses that stay open here, though they usually mean done or dropped',
    'implemented',
  ),
];
