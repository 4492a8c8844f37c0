import { oneLine, plural, shortSha, someOf } from '../../../shared/base/text';
import type { Operations } from '../../../shared/commands';
import type { DataOf, Written } from '../../../shared/commands/operation';
import { acknowledgeText, initText } from './adopt';
import { auditText } from './audit';
import { changeLines } from './changes';
import { evidenceText, gateAnswerText, reapText, triageText } from './history';
import { explainText } from './explain';
import { listText, showText } from './items';
import { affectedLines, affectedText, checkStaleText } from './sources';
import { gateText } from './staleness-gate';
import { packStateLine, statusText } from './status';
import { paragraphs } from './style';
import type { View } from './style';
import { checkText, repairText } from './check';
import { reviewText } from './review';

type Renderers = {
  readonly [Key in keyof Operations]: (data: DataOf<Operations[Key]>, view: View) => string;
};

function did({ dry_run: isDry }: Partial<Written>, done: string, planned: string): string {
  return isDry ? `Would ${planned}` : done;
}

function ids(notes: readonly { id: string }[]): string {
  return someOf(
    notes.map(({ id }) => oneLine(id)),
    8,
  );
}

const renderers: Renderers = {
  check: checkText,
  review: reviewText,
  init: initText,
  acknowledge: acknowledgeText,
  repair: repairText,
  status: statusText,
  freshnessAudit: auditText,
  explain: explainText,
  canComplete: gateAnswerText,
  verify: (data) =>
    [
      data.verified.length > 0 && `${did(data, 'Verified', 'verify')} ${ids(data.verified)}`,
      data.unchanged.length > 0 && `Already fresh and verified: ${ids(data.unchanged)} (--force renews)`,
    ]
      .filter(Boolean)
      .join('\n') || 'No note to verify',
  backlogAdd: (data) => `${did(data, 'Added', 'add')} ${data.id} (${oneLine(data.status ?? '')})`,
  backlogUpdate: (data) =>
    ('items' in data ? data.items : [{ ...data, changed: !!data.changes?.length }])
      .map(({ id, status, recorded, changed }) =>
        changed
          ? `${did(data, 'Updated', 'update')} ${oneLine(id)} (${oneLine(status ?? 'no status')})${recorded ? `, with ${oneLine(recorded)}` : ''}`
          : `${oneLine(id)} already has these values`,
      )
      .join('\n'),
  findEvidence: evidenceText,
  triage: triageText,
  reap: reapText,
  backlogList: listText,
  backlogShow: showText,
  syncStart: (data) => `${did(data, 'Started', 'start')} session ${data.session_id}\n\n${data.context_pack}`,
  syncCheckpoint: (data) =>
    `${did(data, 'Recorded', 'record')} checkpoint ${data.checkpoint_id} in session ${oneLine(data.session_id ?? '(none)')}`,
  syncEnd: (data) =>
    paragraphs(
      [
        `${did(data, 'Ended', 'end')} session ${oneLine(`${data.session_id ?? '(none)'} (${data.status})`)}, with ${plural(data.commits.length, 'commit')}`,
        ...data.commits
          .slice(0, 20)
          .map(({ repo, sha, subject }) => `  ${oneLine(`${repo} ${shortSha(sha)} ${subject}`, 120)}`),
      ],
      data.commits.length > 0 ? affectedLines(data.affected) : [],
    ),
  contextPack: ({ state, path, markdown = '' }) => (state ? packStateLine({ state, path }) : markdown),
  affected: affectedText,
  checkStale: checkStaleText,
  stalenessGate: gateText,
  hashSources: (data) =>
    data.pinned.length > 0
      ? `${did(data, 'Pinned', 'pin')} the sources of ${ids(data.pinned)}`
      : 'No source needs a pin',
};

/** An operation's result for people: its own text, then its warnings, then what it wrote or would write. */
export function render(
  key: keyof Operations,
  data: Partial<Written> & { warnings?: readonly unknown[] },
  view: View,
): string {
  const { style } = view;
  const { dry_run: isDry, changes } = data;
  const own = (renderers[key] as (data: object, view: View) => string)(data, view).trimEnd();
  const warnings = (data.warnings ?? []).flatMap((warning) =>
    typeof warning === 'string' ? `${style.yellow('warning:')} ${oneLine(warning, 600)}` : [],
  );
  // A pack is piped into an agent, so nothing follows it. `init` shows its own plan, and ends with the next commands.
  // The lines of the store of verdicts would tell a person nothing.
  const isPlanShown = changes !== undefined && !['contextPack', 'init', 'review'].includes(key);
  return paragraphs([own, ...warnings], isPlanShown ? changeLines({ dry_run: !!isDry, changes }, style) : []);
}
