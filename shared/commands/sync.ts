import * as z from 'zod/mini';
import { flag, number, requiredText, text } from './inputs';
import type { Optional } from './inputs';
import { defineOperation } from './operation';

const sessionId = (): Optional<string> => text('The session (default: the only open one)');
export const backlogId = (): Optional<string> => text('The item, by id or path');

export const syncStart = defineOperation({
  name: 'sync start',
  summary: 'Start a session, and get its context pack',
  input: () => z.object({ branch: text('The branch (default: the current one)'), backlog_id: backlogId() }),
  examples: ['--allow-write', '--repo erp --branch main --backlog-id ERP-12 --allow-write'],
  writes: true,
  onlyAdds: true,
  takesAnyRepoName: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/pack/briefing')).startWithPack(workspace, input, now),
});

export const syncCheckpoint = defineOperation({
  name: 'sync checkpoint',
  summary: 'Record how far a session has come',
  input: () =>
    z.object({
      session_id: sessionId(),
      summary: requiredText('What has been done'),
      next_steps: text('What comes next'),
      blockers: text('What is in the way'),
      confidence: number(0, 1, 'Confidence, 0 to 1'),
      emergency: flag('The session is about to be cut off'),
    }),
  examples: ['--summary "Parser done" --next-steps "Wire up the form" --allow-write'],
  writes: true,
  onlyAdds: true,
  takesAnyRepoName: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/sessions/checkpoint')).planCheckpoint(workspace, input, now),
});

export const syncEnd = defineOperation({
  name: 'sync end',
  summary: 'End a session, and list its commits and the notes that they affected',
  input: () =>
    z.object({
      session_id: sessionId(),
      report: requiredText('What came of it'),
      next_action: text('What the next session should do'),
      status: text('The status of the session (default: closed)'),
    }),
  examples: ['--report "Login fixed" --next-action "Release it" --allow-write'],
  writes: true,
  takesAnyRepoName: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/pack/briefing')).endWithPacks(workspace, input, now),
});
