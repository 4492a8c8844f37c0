import * as z from 'zod/mini';
import { plainText } from '../../shared/base/text';
import { writesOfPatch } from './apply-patch';
import type { FileWrite } from './apply-patch';
import { checked, malformed } from './payload';
import type { Payload } from './payload';

const replacement = z.object({
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.nullish(z.boolean()),
});

/** Claude Code matches with LF line ends, and straight quotes for curly ones. */
function replaced(text: string | null, edit: z.infer<typeof replacement>): string | null {
  const [wanted, put] = [plainText(edit.old_string), plainText(edit.new_string)];
  if (wanted === '') return text?.trim() ? null : put;
  if (text === null) return null;
  const whole = plainText(text);
  const straight = (some: string): string => some.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const at = whole.includes(wanted) ? whole.indexOf(wanted) : straight(whole).indexOf(straight(wanted));
  if (at === -1) return null;
  const found = whole.slice(at, at + wanted.length);
  return edit.replace_all ? whole.replaceAll(found, () => put) : whole.replace(found, () => put);
}

/** What a tool call is about to write. The text is worked out only when it is asked for. */
export function writesOf({ tool_name: tool, tool_input: input }: Payload): FileWrite[] {
  const read = <Shape extends z.core.$ZodShape>(shape: Shape): z.infer<z.ZodMiniObject<Shape>> =>
    checked(z.object(shape), input, ['tool_input']);
  const one = (apply: FileWrite['apply']): FileWrite[] => {
    const { file_path: path } = read({ file_path: z.string() });
    return [{ path, from: path, apply }];
  };
  if (!tool) throw malformed('has no tool_name');
  switch (tool) {
    case 'Write':
      return one(() => read({ content: z.string() }).content);
    case 'Edit':
      return one((text) => replaced(text, read(replacement.shape)));
    case 'MultiEdit':
      return one((text) => read({ edits: z.array(replacement) }).edits.reduce(replaced, text));
    case 'apply_patch':
      return writesOfPatch(read({ command: z.string() }).command);
    default:
      return [];
  }
}
