import * as z from 'zod/mini';
import { formatInput, sinceInput, texts } from './inputs';
import { defineOperation } from './operation';
import type { Since } from '../engine/since/start';
import type { CheckReport } from '../engine/check-files';

/** With `--since`, the report says what it was compared with. */
export type CheckData = CheckReport & { readonly since?: Since };

export const check = defineOperation({
  name: 'check',
  summary: "Find the lines in a repo's Markdown that name a path, link, name, command or value that is gone",
  input: () =>
    z.object({
      paths: texts('Files or folders to check (default: all live Markdown)'),
      since: sinceInput(),
      format: formatInput(),
    }),
  argument: { key: 'paths', label: 'PATH' },
  commandLineOnly: ['format'],
  needsNoVault: 'nearby',
  examples: ['', 'AGENTS.md docs', '--json', '--since origin/main --format github'],
  async run(workspace, { paths, since }) {
    const data: CheckData =
      since === undefined
        ? (await (await import('../engine/check-files')).checkFiles(workspace, { paths })).report
        : await (await import('../engine/since/check-since')).checkSince(workspace, since, paths);
    return { data };
  },
  exitCode: ({ broken, unchecked }) => (broken.length > 0 ? 1 : unchecked.length > 0 ? 2 : 0),
});
