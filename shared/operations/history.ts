import * as z from 'zod/mini';
import { once } from '../base/once';
import { flag, NOTES, notesInput, number, text } from './inputs';
import { defineOperation } from './operation';

export const findEvidence = defineOperation({
  name: 'find-evidence',
  summary: 'Find in history the commits that did unproven items',
  input: () => z.object({ ids: notesInput() }),
  argument: NOTES,
  examples: ['', '--allow-write', 'ERP-12 --allow-write'],
  writes: true,
  run: async (workspace, { ids = [] }, now) =>
    (await import('../work/evidence/find-evidence')).planEvidence(workspace, ids, now),
});

const triageFields = once(() => ({
  ids: notesInput(),
  idle_days: number(0, 100_000, 'Days without a change after which an item is idle (default: 14)'),
  judge: text('A command line to ask about each item that the rules leave open'),
  judge_timeout: number(0.1, 86_400, 'Seconds that the judge has for each item (default: 120)'),
}));

const JUDGE_KEYS = ['judge', 'judge_timeout'];

export const triage = defineOperation({
  name: 'triage',
  summary: 'Ask of each idle open item whether it is already done, obsolete or fresh',
  input: () => z.object(triageFields()),
  argument: NOTES,
  commandLineOnly: JUDGE_KEYS,
  examples: ['', '--idle-days 30', 'ERP-12 --judge ./judge.sh'],
  async run(workspace, input, now) {
    const { triaged, warnings } = await (
      await import('../work/triage/triage')
    ).triageItems(workspace, input, now);
    return { data: { verdicts: triaged.map(({ verdict }) => verdict), warnings } };
  },
});

export const reap = defineOperation({
  name: 'reap',
  summary: 'Close the items that triage finds already done or obsolete',
  input: () => z.object({ ...triageFields(), yes: flag('Close them all, without asking about each') }),
  argument: NOTES,
  commandLineOnly: JUDGE_KEYS,
  examples: ['', '--allow-write', 'ERP-12 ERP-31 --yes --allow-write'],
  writes: true,
  asks: true,
  run: async (workspace, input, now) => (await import('../work/triage/reap')).planReap(workspace, input, now),
  exitCode: ({ skipped }) => (skipped.some(({ cause }) => cause === 'refused') ? 1 : 0),
});
