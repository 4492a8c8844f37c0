import { GuardError } from '../../shared/base/errors';
import type { Settings, StoredSettings } from '../../shared/vault/settings';

interface Described {
  readonly name: string;
  readonly desc: string;
}

export interface TextField extends Described {
  readonly placeholder: string;
  readonly isLong?: boolean;
  readonly show: (settings: Settings) => string;
  /** A blank field removes its key, which brings the default back. */
  readonly patch: (text: string, settings: Settings) => StoredSettings;
}

export interface ToggleField extends Described {
  readonly key: 'strict' | 'requireVerifiedEvidence';
}

function items(text: string, separator: string): string[] | undefined {
  const list = text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
  return list.length > 0 ? list : undefined;
}

function parseRepos(text: string): StoredSettings['repos'] {
  const entries = items(text, '\n')?.map((line): [string, string] => {
    const [, name, path] = /^([^=]*[^=\s])\s*=\s*(.+)$/.exec(line) ?? [];
    if (name && path) return [name, path];
    throw new GuardError(
      'SettingsError',
      `"${line}" needs a name and a folder`,
      'Write it like this: shop = ~/git/shop',
    );
  });
  return entries && Object.fromEntries(entries);
}

function globs(
  key: 'include' | 'exclude' | 'generated',
  name: string,
  desc: string,
  placeholder: string,
): TextField {
  return {
    name,
    desc,
    placeholder,
    isLong: true,
    show: (settings) => settings[key].join('\n'),
    patch: (text) => ({ [key]: items(text, '\n') }),
  };
}

function statusWords(stage: 'done' | 'dropped', placeholder: string): TextField {
  return {
    name: `More words for ${stage}`,
    desc: `Statuses of your own that mean ${stage}, with commas between them.`,
    placeholder,
    show: ({ statuses }) => statuses[stage].join(', '),
    patch(text, { statuses }) {
      const [done, dropped] = (['done', 'dropped'] as const).map((one) =>
        items(one === stage ? text : statuses[one].join(), ','),
      );
      const open = items(statuses.open.join(), ',');
      return { statuses: (open ?? done ?? dropped) && { open, done, dropped } };
    },
  };
}

export const NOTE_FIELDS: readonly TextField[] = [
  globs('include', 'Notes to audit', 'One glob on each line.', 'Backlog/**/*.md'),
  globs('exclude', 'Notes to leave out', 'One glob on each line.', 'Backlog/templates/**'),
  {
    name: 'Age limit in days',
    desc: 'An open note that nobody has verified for longer is stale.',
    placeholder: '7',
    show: ({ maxAgeDays }) => String(maxAgeDays),
    patch: (text) => ({ maxAgeDays: text === '' ? undefined : Number(text) }),
  },
];

export const REPO_FIELDS: readonly TextField[] = [
  {
    name: 'Repos',
    desc: 'One "name = folder" on each line. A folder may be relative to the vault, or start with ~/. The repo that holds the vault is found without this.',
    placeholder: 'shop = ~/git/shop',
    isLong: true,
    show: ({ repos }) =>
      Object.entries(repos)
        .map(([name, path]) => `${name} = ${path}`)
        .join('\n'),
    patch: (text) => ({ repos: parseRepos(text) }),
  },
  globs(
    'generated',
    'Generated files',
    'Repo files whose changes never count. One glob on each line.',
    'dist/**',
  ),
];

export const RULE_FIELDS: readonly (TextField | ToggleField)[] = [
  {
    key: 'requireVerifiedEvidence',
    name: 'Require verified evidence',
    desc: 'Refuse a completion whose commit or pull request has not landed, or cannot be checked.',
  },
  {
    key: 'strict',
    name: 'Strict mode',
    desc: 'Hold every live note to the age limit and to HEAD, whatever its status, policy or sources.',
  },
  statusWords('done', 'released, live'),
  statusWords('dropped', 'parked'),
];
