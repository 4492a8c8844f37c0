import * as z from 'zod/mini';
import { once } from '../base/once';
import { AUTHORITIES } from '../document/notes/vocabulary';
import { IMPACTS, STATES } from '../backlog/state/finding';
import { commaList, flag, NOTE, noteInput, number, requiredText, text, texts, word, words } from './inputs';
import { defineOperation } from './operation';

const itemFields = once(() => ({
  status: text('idea, ready, in_progress, blocked, in_review, done, pr_merged or archived'),
  priority: word(['P0', 'P1', 'P2', 'P3'], 'Priority'),
  repos: commaList('The repos that it concerns'),
  work_type: text('The kind of work, such as bugfix'),
  owner: text('Who owns it'),
  next_action: text('The next step'),
  acceptance: texts('Add an acceptance criterion'),
  blocker: texts('What blocks it'),
  depends_on: commaList('The items that it depends on'),
  urgency: number(0, 10, 'Urgency, 0 to 10'),
  impact: number(0, 10, 'Impact, 0 to 10'),
  confidence: number(0, 1, 'Confidence, 0 to 1'),
  authority_level: word(AUTHORITIES, 'Authority'),
  source_repo: text('The repo that it is about'),
  source_commit: text('Any git revision; on closing, the commit that did the work'),
  source_pr: text('The pull request that did the work'),
  because: text('On closing: how an untied commit did the work'),
  source: texts('Pin a source: a file, folder, glob, path#Symbol, path:10-20 or [[note]]'),
  superseded_by: text('The note that replaces it'),
  ready_for_agent: flag('An agent may take it'),
  needs_decision: flag('It waits for a decision'),
}));

function oneOrMoreNotes(): z.ZodMiniType<string | string[], string | string[]> {
  const error = 'a text that is not blank';
  const one = z.string({ error }).check(z.regex(/\S/, { error }));
  return z
    .union([one, z.array(one).check(z.minLength(1, { error }))], { error })
    .check(z.describe('One note or several, by id or path'));
}

export const backlogAdd = defineOperation({
  name: 'backlog add',
  summary: 'Add an item to the backlog',
  input: () =>
    z.object({
      title: requiredText('Its title'),
      project: requiredText('Its project, which is also its folder'),
      ...itemFields(),
    }),
  examples: ['--title "Fix login" --project erp --priority P1 --allow-write'],
  writes: true,
  onlyAdds: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/items/write')).planAdd(workspace, input, now),
});

export const backlogUpdate = defineOperation({
  name: 'backlog update',
  summary: 'Change items; closing one needs evidence',
  input: () => z.object({ id: oneOrMoreNotes(), title: text('Its title'), ...itemFields() }),
  argument: NOTE,
  examples: [
    'ERP-12 --status in_progress --allow-write',
    'ERP-12 ERP-13 --status archived --allow-write',
    'ERP-12 --status done --source-commit HEAD --allow-write',
    'ERP-12 --status done --source-commit a1b2c3d --because "The new parser covers it" --allow-write',
  ],
  writes: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/items/write')).planUpdate(workspace, input, now),
});

export const backlogList = defineOperation({
  name: 'backlog list',
  summary: 'List items with their state and authority',
  input: () =>
    z.object({
      project: text('Only this project'),
      status: text('Only this status'),
      priority: text('Only this priority'),
      state: words(STATES, 'Only these states'),
      impact: words(IMPACTS, 'Only these impacts'),
      open: flag('Only open items'),
    }),
  examples: ['', '--project erp --status ready', '--open --impact gone,direct'],
  run: async (workspace, input, now) => ({
    data: await (await import('../backlog/items/items')).listItems(workspace, input, now),
  }),
});

export const backlogShow = defineOperation({
  name: 'backlog show',
  summary: 'Show one item with its state and authority',
  input: () => z.object({ id: noteInput() }),
  argument: NOTE,
  examples: ['ERP-12'],
  run: async (workspace, { id }, now) => ({
    data: await (await import('../backlog/items/items')).showItem(workspace, id, now),
  }),
});
