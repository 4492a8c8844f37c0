import { plainText } from '../../shared/base/text';
import { writesOfPatch } from './apply-patch';
import type { FileWrite } from './apply-patch';
import type { AgentHost, HookCall } from './host';
import { badPayload, isObject } from './payload';
import type { Payload } from './payload';
import { filesShownBy } from './shell-reads';

/** The hosts' file tools do the same things under other names. These are the names that Claude Code uses for them. */
const USUAL_KEYS: Readonly<Record<string, string>> = {
  path: 'file_path',
  absolute_path: 'file_path',
  file_text: 'content',
  old_str: 'old_string',
  new_str: 'new_string',
  allow_multiple: 'replace_all',
};

function withUsualKeys(input: unknown): Payload {
  const entries = isObject(input) ? Object.entries(input) : [];
  return Object.fromEntries(entries.map(([key, value]) => [USUAL_KEYS[key] ?? key, value]));
}

function argument(input: Payload, key: string): string {
  const value = input[key];
  if (typeof value !== 'string') throw badPayload(`has no valid tool_input.${key}`);
  return value;
}

function straightenQuotes(text: string): string {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** Like Claude Code, this matches whatever the line ends are, and takes straight quotes for curly ones. */
function applyReplacement(text: string | null, edit: Payload): string | null {
  const [oldText, newText] = [
    plainText(argument(edit, 'old_string')),
    plainText(argument(edit, 'new_string')),
  ];
  if (oldText === '') return text?.trim() ? null : newText;
  if (text === null) return null;
  const whole = plainText(text);
  const start = whole.includes(oldText)
    ? whole.indexOf(oldText)
    : straightenQuotes(whole).indexOf(straightenQuotes(oldText));
  if (start === -1) return null;
  const found = whole.slice(start, start + oldText.length);
  return edit.replace_all ? whole.replaceAll(found, () => newText) : whole.replace(found, () => newText);
}

function toolNameOf({ toolName }: HookCall): string {
  if (toolName === undefined) throw badPayload('has no tool_name');
  return toolName;
}

function textAfterTool(input: Payload, before: string | null): string | null {
  if (Array.isArray(input.edits)) return input.edits.map(withUsualKeys).reduce(applyReplacement, before);
  return 'old_string' in input ? applyReplacement(before, input) : argument(input, 'content');
}

/** The files that a tool call is about to write. Their new text is worked out only when it is asked for. */
export function writesOf(host: AgentHost, call: HookCall): FileWrite[] {
  if (!host.writeTools.includes(toolNameOf(call))) return [];
  const input = withUsualKeys(call.toolInput);
  // A patch comes as the whole input, or under one of these keys.
  const patch = [call.toolInput, input.command, input.input, input.patch].find(
    (one) => typeof one === 'string',
  );
  if (patch !== undefined && !('file_path' in input)) return writesOfPatch(patch);
  const path = argument(input, 'file_path');
  return [{ path, from: path, apply: (before) => textAfterTool(input, before) }];
}

/** The files that a tool call has shown to the agent. */
export function readsOf(host: AgentHost, call: HookCall): string[] {
  const [tool, input] = [toolNameOf(call), withUsualKeys(call.toolInput)];
  if (host.readTools.includes(tool)) return [argument(input, 'file_path')];
  return host.shellTools?.includes(tool) && typeof input.command === 'string'
    ? filesShownBy(input.command)
    : [];
}
