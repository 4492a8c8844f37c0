import * as z from 'zod/mini';
import { flag, NOTES, notesInput, text, texts } from './inputs';
import { defineOperation } from './operation';

export const verify = defineOperation({
  name: 'verify',
  summary: 'Record that notes are true now',
  input: () =>
    z.object({
      ids: notesInput(),
      by: text('Who checked (default: the user)'),
      because: text('How it was checked'),
      source: texts('Pin a source: a file, folder, glob, path#Symbol, path:10-20 or [[note]]'),
      pin: flag('Make sources of the paths and symbols that the note names'),
      valid_until: text('The date until which it holds, in place of the age limit'),
      unchanged: flag('Take every stale note whose impact is none'),
      upstream: flag('Also verify the stale notes that it derives from, and drop dead links'),
      repair: flag('First repair the references that moved'),
      force: flag('Renew a note that is already fresh, verified and pinned'),
      strict: flag('Judge as audit --strict does'),
    }),
  argument: NOTES,
  examples: [
    'ERP-12 --because "read the handler" --allow-write',
    'ERP-12 --source src/auth.ts#login --allow-write',
    '--unchanged',
  ],
  writes: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/verify/verify')).planVerify(workspace, input, now),
});
