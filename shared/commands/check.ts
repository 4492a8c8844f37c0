import * as z from 'zod/mini';
import { failsCheck } from '../references/diagnostic';
import { flag, formatInput, sinceInput, text, texts, word } from './inputs';
import { defineOperation } from './operation';

export const check = defineOperation({
  name: 'check',
  summary: "Find the lines in a repo's Markdown that name something which is gone",
  input: () =>
    z.object({
      paths: texts('Files or folders to check (default: all live Markdown)'),
      since: sinceInput(),
      fail_on: word(['certain', 'likely'], 'The lowest confidence that gives exit 1 (default: certain)'),
      all: flag('Print what is only likely in full too'),
      explain: text('FILE[:LINE]: list each of its references with its result and signals'),
      format: formatInput(),
    }),
  argument: { key: 'paths', label: 'PATH' },
  commandLineOnly: ['fail_on', 'all', 'format'],
  needsNoVault: 'nearby',
  examples: ['', 'AGENTS.md docs', '--all', '--explain AGENTS.md:12', '--since origin/main --format github'],
  run: async (workspace, input) => ({
    data: await (await import('../engine/run-check')).runCheck(workspace, input),
  }),
  exitCode({ broken, unchecked, fail_on: failOn }) {
    if (broken.some((one) => failsCheck(one, failOn))) return 1;
    return unchecked.length > 0 ? 2 : 0;
  },
});
