import { settingsSchema } from '../../shared/vault/settings';
import type { StoredSettings } from '../../shared/vault/settings';
import { CODE_FIELDS, NOTE_FIELDS, RULE_FIELDS } from './fields';
import type { RawSettings } from './fields';

/** A key of the settings file that stops the audit, and the change that mends it. */
export interface Mistake {
  readonly problem: string;
  readonly button: string;
  readonly patch: StoredSettings | Readonly<Record<string, undefined>>;
}

/** The value that was probably meant, such as 22 for "22". Undefined when there is none. */
function meantValue(key: string, raw: RawSettings, vaultRoot: string): unknown {
  const field = [...NOTE_FIELDS, ...CODE_FIELDS, ...RULE_FIELDS].find(
    (one) => ('key' in one ? one.key : one.toggles) === key,
  );
  if (!field) return undefined;
  if ('key' in field) return field.read(field.show(raw).trim(), raw, vaultRoot).patch[field.key];
  return String(raw[key]).toLowerCase() === 'true' || undefined;
}

export function findMistakes(raw: RawSettings, vaultRoot: string): Mistake[] {
  return Object.entries(raw).flatMap(([key, value]) => {
    const issue = settingsSchema().safeParse({ [key]: value }).error?.issues[0];
    if (!issue) return [];
    const meant = meantValue(key, raw, vaultRoot);
    const problem =
      issue.code === 'unrecognized_keys'
        ? `The settings file has the unknown key "${[...issue.path, ...issue.keys].join('.')}".`
        : `In the settings file, ${key} is ${JSON.stringify(value)}, and must be ${issue.message}.`;
    const button = meant === undefined ? `Remove ${key}` : `Mend ${key}`;
    return { problem, button, patch: { [key]: meant } };
  });
}
