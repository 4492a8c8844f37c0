import type { Confidence, Explained } from '../references/diagnostic';
import { SIGNALS } from '../signals/table';
import type { Signal } from '../signals/table';
import { checkFiles } from './check-files';
import type { CheckReport, Checked } from './check-files';
import { checkedRepo, discover } from './discover';
import type { Since } from './since/start';
import type { Workspace } from './workspace';
import { findStart } from './since/start';
import type { Coverage } from '../references/coverage';
import { coverageOfAgentFiles } from './review/drifts';

const EFFECTS = { proof: 'hide', doubt: 'lower', caution: 'lower', support: 'raise' } as const;

export interface CheckRequest {
  readonly paths?: readonly string[];
  readonly since?: string;
  readonly fail_on?: string;
  /** `FILE`, `FILE:LINE` or a folder. */
  readonly explain?: string;
}

/** The reply of `check`. */
export interface CheckData extends CheckReport {
  /** The lowest confidence that fails the check. */
  readonly fail_on: Confidence;
  /** How much of the agents' files among them a reader has reviewed. */
  readonly coverage: Coverage;
  /** With `--since`: what it was compared with. */
  readonly since?: Since;
  /** With `--explain`: each reference with its result, and what every signal means. */
  readonly explained?: readonly Explained[];
  readonly signals?: readonly {
    readonly id: string;
    readonly effect: (typeof EFFECTS)[Signal['weight']];
    readonly meaning: string;
  }[];
}

/** The files that are to be explained are judged as a plain check would judge them, unless `paths` names them too. */
export async function runCheck(workspace: Workspace, request: CheckRequest): Promise<CheckData> {
  const { paths = [], since, explain } = request;
  const repo = checkedRepo(workspace);
  const [, place, line] = /^(.+?)(?::(\d+)(?::\d+)?)?$/s.exec(explain ?? '') ?? [];
  const wanted = new Set(
    (place === undefined ? [] : await discover(workspace, repo, [place])).map(({ file }) => file),
  );
  const input = {
    ...(place !== undefined && paths.length === 0 ? { paths: [place], onlyLive: true } : { paths }),
    explains: ({ file }: { readonly file: string }): boolean => wanted.has(file),
  };
  const checked: Checked & { since?: Since } =
    since === undefined
      ? await checkFiles(workspace, input)
      : await (
          await import('./since/check-since')
        ).checkSince(workspace, await findStart(repo ?? workspace.repos.require(), since), input);
  return {
    ...checked.report,
    fail_on: request.fail_on === 'likely' ? 'likely' : 'certain',
    coverage: await coverageOfAgentFiles(workspace, checked.files),
    ...(checked.since && { since: checked.since }),
    ...(place !== undefined && {
      explained: checked.explained.filter((one) => line === undefined || one.line === Number(line)),
      signals: Object.entries(SIGNALS).map(([id, { weight, meaning }]) => ({
        id,
        effect: EFFECTS[weight],
        meaning,
      })),
    }),
  };
}
