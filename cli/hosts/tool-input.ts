import { plainText } from '../../shared/base/text';
import { writesOfPatch } from './apply-patch';
import type { FileWrite } from './apply-patch';
import type { AgentHost, HookCall } from './host';
import { badPayload, isObject } from './payload';
import type { Payload } from './payload';
import { replaceIn } from './replacement';
import { filesShownBy } from './shell-reads';

/** The hosts' file tools do the same things under other names. These are the names that Claude Code uses for them. */
const USUAL_KEYS: Readonly<Record<string, string>> = {
  path: 'file_path',
  absolute_path: 'file_path',
  filePath: 'file_path',
  file_text: 'content',
  old_str: 'old_string',
  new_str: 'new_string',
  oldString: 'old_string',
  newString: 'new_string',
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

function toolNameOf({ toolName }: HookCall): string {
  if (toolName === undefined) throw badPayload('has no tool_name');
  return toolName;
}

/** Copilot's `str_replace_editor` reads or writes, as its `command` says. */
function onlyViews(input: Payload): boolean {
  return input.command === 'view';
}

function afterReplacement(host: AgentHost, before: string | null, edit: Payload): string | null {
  const replacement = {
    oldText: argument(edit, 'old_string'),
    // `str_replace_editor` deletes the old text when it is given no new one.
    newText: edit.command === 'str_replace' && !('new_string' in edit) ? '' : argument(edit, 'new_string'),
    everywhere: Boolean(edit.replace_all) || Number(edit.expected_replacements) > 1,
  };
  return replaceIn(before, replacement, host.matchesLoosely ?? false);
}

function afterInsertion(before: string | null, input: Payload): string | null {
  if (before === null) return null;
  const inserted = argument(input, 'insert_text' in input ? 'insert_text' : 'new_string');
  const lines = plainText(before).split('\n');
  return lines.toSpliced(Number(input.insert_line), 0, plainText(inserted).replace(/\n$/, '')).join('\n');
}

function textAfterTool(host: AgentHost, input: Payload, before: string | null): string | null {
  if ('insert_line' in input) return afterInsertion(before, input);
  if (!Array.isArray(input.edits) && !('old_string' in input)) return argument(input, 'content');
  const edits = Array.isArray(input.edits) ? input.edits.map(withUsualKeys) : [input];
  return edits.reduce((text, edit) => afterReplacement(host, text, edit), before);
}

/** The files that a tool call is about to write. Their new text is worked out only when it is asked for. */
export function writesOf(host: AgentHost, call: HookCall): FileWrite[] {
  const input = withUsualKeys(call.toolInput);
  if (!host.writeTools.includes(toolNameOf(call)) || onlyViews(input)) return [];
  // A patch comes as the whole input, or under one of these keys.
  const patch = [call.toolInput, input.command, input.input, input.patch].find(
    (one) => typeof one === 'string',
  );
  if (patch !== undefined && !('file_path' in input)) return writesOfPatch(patch);
  // In VS Code, one call may edit several files.
  const edits = Array.isArray(input.replacements) ? input.replacements.map(withUsualKeys) : [input];
  return edits.map((edit) => {
    const path = argument(edit, 'file_path');
    return { path, from: path, apply: (before) => textAfterTool(host, edit, before) };
  });
}

/** The files that a tool call has shown to the agent. */
export function readsOf(host: AgentHost, call: HookCall): string[] {
  const [tool, input] = [toolNameOf(call), withUsualKeys(call.toolInput)];
  const isRead = host.readTools.includes(tool) && (!host.writeTools.includes(tool) || onlyViews(input));
  if (isRead) return [argument(input, 'file_path')];
  return host.shellTools?.includes(tool) && typeof input.command === 'string'
    ? filesShownBy(input.command)
    : [];
}
