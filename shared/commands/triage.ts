import * as z from 'zod/mini';
import { once } from '../base/once';
import { NOTES, notesInput, number, text } from './inputs';
import { defineOperation } from './operation';

export const triageFields = once(() => ({
  ids: notesInput(),
  idle_days: number(0, 100_000, 'Days until an unchanged item is idle (default: 14)'),
  judge: text('A command line to ask about each item that the rules leave open'),
  judge_timeout: number(0.1, 86_400, 'Seconds that the judge has for each item (default: 120)'),
}));

export const JUDGE_KEYS = ['judge', 'judge_timeout'];

export const triage = defineOperation({
  name: 'triage',
  summary: 'Ask of each idle open item whether it is already done, obsolete or fresh',
  input: () => z.object(triageFields()),
  argument: NOTES,
  commandLineOnly: JUDGE_KEYS,
  examples: ['', '--idle-days 30', 'ERP-12 --judge ./judge.sh'],
  async run(workspace, input, now) {
    const { triaged, warnings } = await (
      await import('../backlog/triage/triage')
    ).triageItems(workspace, input, now);
    return { data: { verdicts: triaged.map(({ verdict }) => verdict), warnings } };
  },
});
