import { matchesOf } from '../../base/text';
import type { Span } from '../../document/markdown/span';
import type { Reference } from '../../references/reference';

export interface CommandToken extends Span {
  readonly target: string;
  readonly isPlanned?: true;
  readonly command: NonNullable<Reference['command']>;
}

const FLAGS = String.raw`(?: +(?:(?:--filter|-F|--prefix|--cwd|--dir|-C|--workspace|workspace|-f|(?<=(?<!p)npm(?: run)? +)-w)[ =]\S+|--?[\w=-]+|[A-Z_]+=\S*)){0,6}`;
const SCRIPT = String.raw`([A-Za-z_](?:[\w:.-]*\w)?)(?![\w:./*<{$=-]*[\w/*<{$=])`;
const PACKAGE_SCRIPT = new RegExp(
  String.raw`(?<![\w./-])(npm|pnpm|yarn|bun)${FLAGS}( +run(?:-script)?${FLAGS})? +${SCRIPT}`,
  'g',
);
/** `make` and `just` are also English words, so they count only where a command starts. */
const TARGET = new RegExp(String.raw`(?<=^[ \t]{0,20}|[$;&|(] {0,2})(make|just)${FLAGS}() +${SCRIPT}`, 'gm');
/** What these programs do by themselves, with or without a script of that name. */
const BUILT_IN =
  /^(?:run|install|i|ci|add|remove|rm|update|up|upgrade|init|create|exec|dlx|x|link|publish|pack|audit|version|outdated|why|list|config|cache|help)$/;
const ELSEWHERE = /\bcd |--(?:filter|prefix|cwd|dir|workspaces?|recursive)\b| -[wrFC]\b|\byarn workspace/;

/** For pnpm, `-w` means the root. npm takes its options after the script too, up to a `--`. */
const WORKSPACE = / (?:--filter|-F|workspace)[ =]+(\S+)/g;
const NPM_WORKSPACE = / (?:--workspace|-w)[ =]+(\S+)/g;

/** The one workspace that a command is sent to. pnpm's marks for dependencies, and any wildcard, stand for several. */
function workspaceOf(program: string, command: string, rest: string): string | undefined {
  const options = program === 'npm' ? command + (rest.split(/ -- |[\n;&|#]/, 1)[0] ?? '') : command;
  const named = matchesOf(options, program === 'npm' ? NPM_WORKSPACE : WORKSPACE);
  const name = named.length === 1 ? named[0]?.[1]?.replace(/^["']|["']$/g, '') : undefined;
  return name !== undefined && /^[\w@./-]+$/.test(name) && !name.includes('..') ? name : undefined;
}

function runsScript(program: string, script: string, saysRun: boolean): boolean {
  if (/\.(?:[cm]?[jt]sx?|sh)$/.test(script)) return false;
  // npm has scripts of these names even where package.json does not.
  if (program === 'npm' && (script === 'env' || script === 'restart')) return false;
  if (saysRun || program === 'make' || program === 'just') return true;
  if (program === 'npm') return script === 'test' || script === 'start';
  return !BUILT_IN.test(script) && !(program === 'bun' && (script === 'test' || script === 'build'));
}

/** The package scripts and the make or just targets that some code runs. */
export function findCommandTokens(code: string): CommandToken[] {
  if (!/npm|yarn|bun|make|just/.test(code)) return [];
  const goesElsewhere = ELSEWHERE.test(code);
  // In a neighbouring project, the script need not be one of this repo's.
  const leavesRepo = /\bcd (?:\.\.\/\w|~)/.test(code);
  return [...code.matchAll(PACKAGE_SCRIPT), ...code.matchAll(TARGET)].flatMap((match) => {
    const [text, program = '', run, target = ''] = match;
    const end = match.index + text.length;
    const workspace = workspaceOf(program, text, code.slice(end, end + 200));
    const command = { program, saysRun: !!run, goesElsewhere, ...(workspace !== undefined && { workspace }) };
    const token = {
      start: match.index,
      end,
      target,
      command,
      ...(leavesRepo && { isPlanned: true as const }),
    };
    return runsScript(program, target, command.saysRun) ? token : [];
  });
}
