import { join } from 'node:path';
import { inShortForm } from '../../base/shell';
import { GuardError } from '../../base/errors';
import { realPath } from '../../base/paths';
import { oneLine } from '../../base/text';
import type { Assessment } from '../audit/assessment';
import { withUpstream } from '../../engine/notes/graph';
import { judgeNotes } from '../audit/judge';
import type { Judgement } from '../audit/judge';
import { causeLine } from '../state/wording';
import type { Workspace } from '../../engine/workspace';
import { Locator } from '../../repo/code/locate';
import type { Change } from '../../vault/vault';
import { planEvents } from '../writing/events';
import { whyNotEditable } from '../writing/note-change';
import { chooseTargets } from './targets';
import type { Target, VerifyInput } from './targets';
import { verifiedText } from './verified-text';
import { changeOf } from '../../engine/writable';
import { barsVerifying } from '../../references/diagnostic';
import { carryVerdicts } from '../../engine/review/carry';

interface Named {
  readonly id: string;
  readonly path: string;
}

export interface Verified {
  readonly verified: Named[];
  /** The notes that were already fresh, verified and pinned. */
  readonly unchanged: Named[];
  readonly warnings: string[];
}

const MAX_NAMED_LINES = 10;

/** The first note with a fault of its own, among this one and those that it derives from. It must be mended first. */
function firstToMend({ graph, byNote }: Judgement, assessment: Assessment): Assessment {
  const isAtFault = ({ finding }: Assessment): boolean =>
    finding.fix !== null &&
    finding.reasons.some(({ code }) => code !== 'upstream_stale' && code !== 'yaml_warning');
  return (
    withUpstream(graph, [assessment.note])
      .flatMap((note) => byNote.get(note) ?? [])
      .find(isAtFault) ?? assessment
  );
}

function refusal(assessment: Assessment, cause: string, first = assessment): GuardError {
  const { note, finding } = assessment;
  const hint =
    finding.state === 'deprecated'
      ? 'Reopen it, or remove what deprecates it, first.'
      : `First${first === assessment ? '' : `, for ${oneLine(first.note.path)}`}: ${inShortForm(first.finding.fix ?? '')}`;
  return new GuardError('VerifyRefused', `${oneLine(note.id)} would not be fresh: ${cause}`, hint);
}

function brokenRefusal({ note, finding: { broken, fix } }: Assessment): GuardError {
  const lines = broken
    .filter(barsVerifying)
    .map(({ line, message }) => `line ${line}: ${oneLine(message, 200)}`);
  const more = lines.length > MAX_NAMED_LINES ? ` (and ${lines.length - MAX_NAMED_LINES} more)` : '';
  return new GuardError(
    'VerifyRefused',
    `${oneLine(note.id)} is not true as it stands: ${lines.slice(0, MAX_NAMED_LINES).join('; ')}${more}`,
    `First: ${inShortForm(fix ?? '')}`,
  );
}

function overlayOf({ vault }: Workspace, changes: readonly Change[]): Map<string, string> {
  return new Map(changes.map(({ path, after }) => [realPath(join(vault.root, path)), after]));
}

/** A note may be a source of another in the same run, so pins are taken again until no text changes. */
async function planTexts(
  workspace: Workspace,
  targets: readonly Target[],
  input: VerifyInput,
  now: Date,
): Promise<Change[]> {
  let changes: Change[] = [];
  for (let pass = 0; pass <= Math.min(targets.length, 20); pass++) {
    const locator = new Locator(workspace, overlayOf(workspace, changes));
    const next: Change[] = [];
    for (const target of targets)
      next.push(
        ...changeOf(
          target.stored ?? target.assessment.note,
          await verifiedText(workspace, locator, target, input, now),
        ),
      );
    const isStable =
      targets.length === 1 || next.every(({ after }, index) => after === changes[index]?.after);
    changes = next;
    if (isStable) break;
  }
  return changes;
}

/** Judges the targets together, as they would be written. */
function judgePlanned(
  workspace: Workspace,
  targets: readonly Target[],
  changes: readonly Change[],
  now: Date,
  strict?: boolean,
): Promise<Judgement> {
  const texts = new Map(changes.map(({ path, after }) => [path, after]));
  const notes = targets.map(({ assessment: { note } }) =>
    workspace.notes.parse(note.path, texts.get(note.path) ?? note.text),
  );
  return judgeNotes(workspace, now, notes, {
    strict,
    overlay: overlayOf(workspace, changes),
  });
}

export async function planVerify(
  workspace: Workspace,
  input: VerifyInput,
  now: Date,
): Promise<{ data: Verified; plan: Change[] }> {
  let targets = await chooseTargets(workspace, input, now);
  for (const { assessment } of targets) {
    const cause =
      assessment.finding.state === 'deprecated' ? causeLine(assessment.finding) : whyNotEditable(assessment);
    if (cause !== null) throw refusal(assessment, cause);
    // This is decided before the note gets a new baseline, which would make it seem to have seen the removals.
    if (assessment.finding.broken.some(barsVerifying)) throw brokenRefusal(assessment);
  }
  const warnings: string[] = [];
  for (;;) {
    const changes = await planTexts(workspace, targets, input, now);
    const planned = await judgePlanned(workspace, targets, changes, now, input.strict);
    const notFresh = planned.assessments.filter(({ finding }) => finding.state !== 'fresh');
    const paths = new Set(notFresh.map(({ note }) => note.path));
    const named = new Set(
      targets.filter(({ isRequired }) => isRequired).map(({ assessment }) => assessment.note.path),
    );
    const blocker = notFresh.find(({ note }) => named.has(note.path));
    if (blocker) throw refusal(blocker, causeLine(blocker.finding), firstToMend(planned, blocker));
    if (notFresh.length === 0) return finishPlan(workspace, targets, changes, warnings, input, now);
    // `--unchanged` chose these notes, and the user did not name them, so the run goes on without them.
    warnings.push(...notFresh.map(({ note, finding }) => `${note.id} was left out: ${causeLine(finding)}`));
    targets = targets.filter(({ assessment }) => !paths.has(assessment.note.path));
  }
}

async function finishPlan(
  workspace: Workspace,
  targets: readonly Target[],
  changes: readonly Change[],
  warnings: string[],
  input: VerifyInput,
  now: Date,
): Promise<{ data: Verified; plan: Change[] }> {
  const written = new Map(changes.map(({ path, after }) => [path, workspace.notes.parse(path, after)]));
  const all = targets.map(({ assessment: { note } }) => ({ id: note.id, path: note.path }));
  const verified = all.filter(({ path }) => written.has(path));
  for (const {
    assessment: { note, finding },
    isNamed,
  } of targets) {
    warnings.push(
      ...finding.broken.map(({ line, message }) => `${note.id}, line ${line}, stands as it is: ${message}`),
    );
    const hasSources = (written.get(note.path) ?? note).fields.sources.length > 0;
    if (isNamed && (input.pin || input.source?.length) && (!hasSources || note.stage !== 'open')) {
      warnings.push(
        `${note.id}: nothing was pinned, as it ${note.stage === 'open' ? 'names no file of its repo' : 'is done'}`,
      );
    } else if (!hasSources && note.fields.sources.length > 0) {
      warnings.push(`${note.id}: all its sources are gone, and were dropped`);
    }
  }
  const carried = await carryVerdicts(
    workspace,
    targets.flatMap(({ stored, assessment: { note } }) => (stored ? { note: stored, text: note.text } : [])),
  );
  const by = input.by ?? workspace.host.user;
  const events = await planEvents(
    workspace,
    now,
    verified.map((note) => ({
      type: 'note.verified',
      payload: { ...note, by, because: input.because ?? null },
    })),
  );
  return {
    data: { verified, unchanged: all.filter(({ path }) => !written.has(path)), warnings },
    plan: [...changes, ...carried, ...events],
  };
}
