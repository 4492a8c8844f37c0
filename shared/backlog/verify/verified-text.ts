import { GuardError } from '../../base/errors';
import type { Assessment } from '../audit/assessment';
import type { Workspace } from '../../engine/workspace';
import { GitFailure, orFailure } from '../../repo/git/git';
import { DATE_FORMS, DAY, parseMoment, stamp } from '../../document/notes/dates';
import { editFrontmatter } from '../../document/notes/edit';
import type { Patch } from '../../document/notes/edit';
import { cannotRead } from '../../document/notes/fields';
import { property, listProperty } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import type { Locator } from '../../repo/code/locate';
import { commitPatch, repoPatch } from '../writing/provenance';
import { AUTHORITY_BEFORE_LABEL } from '../audit/label';
import { namedEntries, renewSources } from './renew-sources';
import type { Target, VerifyInput } from './targets';
import { unique } from '../../base/collections';
import { SETTLED_KEY } from '../../engine/diagnose';
import { hasOwnRepo } from '../../engine/placement';

function needsNoRenewal({ note: { fields, stage }, finding }: Assessment): boolean {
  const isVerified =
    fields.timeKey === 'last_verified_at' && ['verified_current', 'repo_grounded'].includes(fields.authority);
  return (
    finding.state === 'fresh' &&
    isVerified &&
    (stage !== 'open' || fields.sources.every((entry) => fields.pins.has(entry)))
  );
}

function validUntil(
  { note: { fields } }: Assessment,
  typed: string | undefined,
  now: Date,
  maxAgeDays: number,
): string | undefined {
  if (typed === undefined) {
    const hasPassed = (fields.validUntil?.at ?? Infinity) < now.getTime();
    return hasPassed ? stamp(now.getTime() + (fields.reviewCycleDays ?? maxAgeDays) * DAY) : undefined;
  }
  const until = parseMoment(typed);
  if (!until)
    throw new GuardError(
      'UsageError',
      cannotRead('--valid-until', typed, DATE_FORMS),
      'Give a date in the future.',
    );
  return fields.validUntil && stamp(fields.validUntil.at) === stamp(until.at) ? undefined : stamp(until.at);
}

/** Every open note that has a repo records where HEAD was, since a date cannot tell which commits it has seen. */
async function baselinePatch(
  { repos }: Workspace,
  { note, facts }: Assessment,
  hasSources: boolean,
): Promise<Patch> {
  const { repo } = facts.placement;
  const refs = repo && (await orFailure(repo.refs()));
  const head = refs instanceof GitFailure ? null : refs?.head;
  const hasCommit = hasSources || note.fields.commit !== null;
  // Among several repos, a note that only a default placed would otherwise not say what it was held against.
  const repoKeys = repos.areSeveral && !hasOwnRepo(facts.placement) && repoPatch(note, repo);
  if (head) return { ...repoKeys, ...(hasCommit && commitPatch(note, repo, head)), baseline_commit: head };
  // No repo has the commit, and there is no HEAD to take its place.
  return facts.placement.missingFrom === null ? {} : { source_commit: null, baseline_commit: null };
}

/** A note that is grounded in the repo stays so, also when `audit --label` had replaced that with its label. */
function authorityPatch(note: Note): Patch {
  const { authority } = note.fields;
  const before = property(note, AUTHORITY_BEFORE_LABEL);
  const wasGrounded = authority === 'stale_needs_review' && before === 'repo_grounded';
  return {
    authority_level: authority === 'repo_grounded' ? undefined : wasGrounded ? before : 'verified_current',
    [AUTHORITY_BEFORE_LABEL]: before === null ? undefined : null,
  };
}

/** Lists the `likely` references that the reader has let stand, now or before, and no longer those that were mended. */
function settledPatch({ note, finding, facts }: Assessment): Patch {
  const settled = unique([
    ...(facts.drift?.settled ?? []),
    ...finding.broken.map(({ fingerprint }) => fingerprint),
  ]);
  if (settled.length > 0) return { [SETTLED_KEY]: settled.sort() };
  return listProperty(note, SETTLED_KEY).length > 0 ? { [SETTLED_KEY]: null } : {};
}

/** Notes already hold these words, so they keep the long form of the command. */
const BY_COMMAND_LINE = 'obsx creation verify';

/** What to write in `verification_source` without `--because`. Undefined leaves the note's own words as they are. */
function defaultVerificationSource({ host }: Workspace, note: Note): string | undefined {
  if (host.verificationSource === undefined) return BY_COMMAND_LINE;
  const stated = property(note, 'verification_source');
  return stated === null || stated === BY_COMMAND_LINE ? host.verificationSource : undefined;
}

/** The text of the note once it is verified. It is the same as before when there is nothing to renew. */
export async function verifiedText(
  workspace: Workspace,
  locator: Locator,
  target: Target,
  input: VerifyInput,
  now: Date,
): Promise<string> {
  const { assessment, derivedFrom } = target;
  const { note } = assessment;
  const { fields } = note;
  const isOpen = note.stage === 'open';
  const asked = [...(input.source ?? []), ...(input.pin ? await namedEntries(locator, assessment) : [])];
  const added = isOpen && target.isNamed ? asked.filter((entry) => !fields.sources.includes(entry)) : [];
  const until = validUntil(assessment, input.valid_until, now, workspace.settings.maxAgeDays);
  if (needsNoRenewal(assessment) && !input.force && added.length === 0 && until === undefined)
    return note.text;

  const hasSources = isOpen && fields.sources.length + added.length > 0;
  return editFrontmatter(note.path, note.text, {
    ...authorityPatch(note),
    last_verified_at: stamp(now),
    last_verified_by: input.by ?? workspace.host.user,
    verification_source: input.because ?? defaultVerificationSource(workspace, note),
    valid_until: until,
    derived_from: derivedFrom,
    ...settledPatch(assessment),
    ...(isOpen && (await baselinePatch(workspace, assessment, hasSources))),
    ...(hasSources && (await renewSources(locator, assessment, added))),
  });
}
