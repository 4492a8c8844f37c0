import { posix } from 'node:path';
import { parseJson } from '../../base/json';
import { readEntries } from '../../references/entry-history';
import type { Entries } from '../../references/entry-history';
import type { RepoView } from '../../references/repo-view';

const MANIFESTS = {
  make: /(?:^|\/)(?:(?:GNU)?[Mm]akefile(?:[.-][\w.-]+(?<!\.md))?|[^/]+\.(?:mk|mak|make))$/,
  just: /(?:^|\/)(?:\.?[Jj]ustfile|[^/]+\.just)$/,
  npm: /(?:^|\/)package\.json$/,
};
/** The entries of a manifest that has a rule for any name, and of one whose syntax is wrong. */
export const ANY_SCRIPT = '*';
export const UNREADABLE = 'cannot be read';
const RULE =
  /^(?:alias +)?@?([\w.%/-]+(?: +[\w.%/-]+)*)[^:=\n#]*?(?:=[^:\n]*)?:(?:(?!=)|(?<=^alias .*)=)([^#\r\n]*).*((?:\r?\n[ \t]+.*)*)/gm;

/** The entry for a program that a package has or installs. No script has a space in its name. */
export const programEntry = (name: string): string => `bin ${posix.basename(name)}`;
/** The entry whose body is the name of the package. */
export const PACKAGE_NAME = 'package name';

/** A Makefile with the words of a variable in the place of a rule's `$(actions):`. */
function withListedTargets(text: string): string {
  return text.replace(/^\$[({](\w+)[)}](?= *:(?!=))/gm, (variable, name: string) => {
    const [, words] = new RegExp(`^${name} *[:?]?=((?:.*\\\\\\r?\\n)*.*)`, 'm').exec(text) ?? [];
    return words?.replace(/[\s\\]+/g, ' ').trim() ?? variable;
  });
}

function readScripts(text: string, path: string): Entries {
  if (!MANIFESTS.npm.test(path)) {
    return [...withListedTargets(text).matchAll(RULE)].flatMap(([, names = '', needs = '', recipe = '']) =>
      names
        .split(/ +/)
        .slice(0, MANIFESTS.just.test(path) ? 1 : undefined)
        .map(
          (name) => [name === '%' ? ANY_SCRIPT : name, `${recipe.trim()}\n${needs.trim()}`.trim()] as const,
        ),
    );
  }
  try {
    const { name, scripts, bin, dependencies, devDependencies } = parseJson(text) as Record<
      string,
      object | string | undefined
    >;
    const programs = Object.keys({
      ...(typeof bin === 'object' && bin),
      ...(typeof dependencies === 'object' && dependencies),
      ...(typeof devDependencies === 'object' && devDependencies),
    });
    return [
      [PACKAGE_NAME, typeof name === 'string' ? name : ''],
      ...Object.entries(scripts ?? {}).map(([name, body]) => [name, String(body)] as const),
      ...programs.map((name) => [programEntry(name), ''] as const),
    ];
  } catch {
    return [[UNREADABLE, '']];
  }
}

/** Commands that only print or exit, as a script has that is yet to be written. */
const PLACEHOLDER = /^[\s@-]*(?:(?:echo|printf|exit|true|false)\b[^>|$`]*|:)?\s*$/;
/** With one of these, the same command does other work under another name. */
const READS_OWN_NAME = /\$[@*]|\$[({][@*]|npm_lifecycle_event/;

/** Whether two scripts that have this command are one and the same. */
export function isTellingCommand(command: string): boolean {
  const steps = command.replace(/"[^"$`]*"|'[^']*'/g, '').split(/&&|\|\||[;\n]/);
  return !READS_OWN_NAME.test(command) && !steps.every((step) => PLACEHOLDER.test(step));
}

/** The entries of some versions of manifests, by id. */
export type Scripts = ReadonlyMap<string, ReadonlyMap<string, string>>;

export function loadScripts(
  view: RepoView,
  versions: readonly (readonly [string, string])[],
): Promise<Scripts> {
  return readEntries(view, 'scripts', versions, readScripts);
}

/** Whether a file may have scripts or targets: for one program, or for any. */
export function hasScripts(path: string, program?: string): boolean {
  const own = MANIFESTS[program === 'make' || program === 'just' ? program : 'npm'];
  const patterns = program === undefined ? Object.values(MANIFESTS) : [own];
  return patterns.some((pattern) => pattern.test(path)) && !path.includes('node_modules/');
}
