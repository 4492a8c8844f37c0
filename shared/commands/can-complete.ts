import * as z from 'zod/mini';
import { NOTE, noteInput, text } from './inputs';
import { defineOperation } from './operation';

export const canComplete = defineOperation({
  name: 'can-complete',
  summary: 'Ask the completion gate whether an item may be closed',
  input: () =>
    z.object({
      id: noteInput(),
      status: text('The done status to close it with (default: done)'),
      source_commit: text('The commit that did the work: any git revision'),
      source_pr: text('The pull request that did the work'),
      source_repo: text("The repo of that commit or pull request, if it is not the item's own"),
      because: text('How an untied commit did the work'),
    }),
  argument: NOTE,
  examples: ['ERP-12', 'ERP-12 --source-commit HEAD', 'ERP-12 --status pr_merged --source-pr 42'],
  async run(workspace, { id, ...offer }) {
    const [{ askGate }, { findNote }] = await Promise.all([
      import('../backlog/writing/completion'),
      import('../engine/notes/find'),
    ]);
    return { data: await askGate(workspace, await findNote(workspace, id), offer) };
  },
  exitCode: ({ allowed }) => (allowed ? 0 : 1),
});
