import { quoteForPosix, quoteForPowerShell } from '../../shared/base/shell';
import { AGENT_EVENTS } from '../hooks/events';
import type { AgentEvent } from '../hooks/events';
import type { HookCommand } from '../hosts/host';

/**
 * Ends every command of an agent's hook, so that it succeeds even where obsx is missing or crashes: Copilot
 * denies a tool on any other exit code. sh and PowerShell both understand it. cmd hands these three words to
 * the hook, which ignores them.
 */
const ALWAYS_SUCCEED = ' ; exit 0';

const OUR_ENDING = /(?: \|\| echo '\{\}')? ; exit 0$/;

const WORD = /(?:'[^']*'|"[^"]*"|\\'|[^\s'";&|<>])+/g;

/** One argument that sh and PowerShell read alike. Where there is none, it suits the shell of this machine. */
function quoteForAnyShell(word: string): string {
  if (quoteForPosix(word) === word && quoteForPowerShell(word) === word) return word;
  if (!/[$`"\\\u201c-\u201e]/.test(word)) return `"${word}"`;
  if (!/['\u2018-\u201b]/.test(word)) return `'${word}'`;
  return process.platform === 'win32' ? quoteForPowerShell(word) : quoteForPosix(word);
}

/** Windows PowerShell has no `||`, so there a missing obsx stays silent. */
export function hookCommand(words: readonly string[], emptyReply?: string): HookCommand {
  const fallback = emptyReply && process.platform !== 'win32' ? ` || echo '${emptyReply}'` : '';
  const line = (quote: (word: string) => string): string =>
    words.map(quote).join(' ') + fallback + ALWAYS_SUCCEED;
  return {
    anyShell: line(quoteForAnyShell),
    posix: line(quoteForPosix),
    powerShell: line(quoteForPowerShell),
  };
}

/** The words of command lines that an install wrote, without their quotes. */
export function wordsOf(commandLines: string): string[] {
  return (commandLines.match(WORD) ?? []).map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(')/g, '$1$2$3'));
}

/** The event of a command that an install wrote. One that goes on to do something else is the user's own. */
export function eventOfCommand(command: string): AgentEvent | undefined {
  const call = command.replace(OUR_ENDING, '');
  if (/[^ \t]/.test(call.replace(WORD, ''))) return undefined;
  const words = wordsOf(call);
  const isByPath = words[0] === 'node' && words[1]?.endsWith('obsx.js');
  if (!isByPath && words[0] !== 'obsx') return undefined;
  const [verb, event] = words.slice(isByPath ? 2 : 1);
  return verb === 'hook' ? AGENT_EVENTS.find((known) => known === event) : undefined;
}
