import type { Workspace } from '../../shared/engine/workspace';
import { oneLine, plural, shortSha } from '../../shared/base/text';
import { causeLine } from '../../shared/backlog/state/wording';
import { operations } from '../../shared/commands';
import type { Found } from '../../shared/backlog/find-evidence/find-evidence';
import { HOW, suggestionLine } from '../../shared/backlog/evidence/wording';
import type { VerifyInput } from '../../shared/backlog/verify/targets';
import type { BulkWrite, Item, Proposal } from '../dialogs/preview';
import { performDry, performWrite } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { withoutCommands } from '../ui/remedies';
import type { Suggestion } from '../../shared/backlog/state/suggestion';

type Verification = Pick<VerifyInput, 'unchanged' | 'upstream'> & { readonly ids?: string[] };

async function proposeVerify(
  guard: Guard,
  workspace: Workspace,
  input: Verification,
  intro: string,
): Promise<Proposal> {
  const { verified, changes, warnings } = await performDry(operations.verify, workspace, input);
  const items = verified.map(({ path }) => {
    const finding = guard.findingAt(path);
    return { path, detail: finding ? causeLine(finding) : '' };
  });
  return { intro: items.length > 0 ? intro : 'There is nothing to verify.', items, changes, warnings };
}

async function applyVerify(workspace: Workspace, input: Verification): ReturnType<BulkWrite['apply']> {
  const { verified, warnings } = await performWrite(operations.verify, workspace, input);
  return { done: `Verified ${plural(verified.length, 'note')}`, warnings };
}

export function verifyUnchanged(guard: Guard): BulkWrite {
  const intro =
    'Nothing that these notes name has changed. That alone does not make them true: keep the ones that you stand by.';
  return {
    title: 'Verify unchanged notes',
    button: (count) => `Verify ${plural(count, 'note')}`,
    propose: (workspace) => proposeVerify(guard, workspace, { unchanged: true }, intro),
    apply: (workspace, ids) => applyVerify(workspace, { ids, unchanged: true }),
  };
}

export function verifyWithUpstream(guard: Guard, path: string): BulkWrite {
  const input = { ids: [path], upstream: true };
  return {
    title: 'Verify with its upstream notes',
    button: (count) => `Verify ${plural(count, 'note')}`,
    isAllOrNone: true,
    propose: (workspace) =>
      proposeVerify(
        guard,
        workspace,
        input,
        'This note is fresh only when the notes that it derives from are.',
      ),
    apply: (workspace) => applyVerify(workspace, input),
  };
}

function whyLeft({ id, reason }: { readonly id: string; readonly reason: string }): string {
  return oneLine(`${id} was left alone: ${reason}`);
}

interface Left {
  readonly path: string;
  readonly reason: string;
  readonly suggestions?: readonly Suggestion[];
}

function leftAlone({ path, reason, suggestions: [best] = [] }: Left): Item {
  const isNamed = !!best && reason.includes(shortSha(best.source_commit));
  const commit = best && (isNamed ? 'that commit' : suggestionLine(best));
  const hint = best?.probable
    ? `Probably done by ${commit}`
    : !isNamed && commit && `May be related: ${commit}`;
  return { path, detail: [withoutCommands(reason), hint].filter(Boolean).join('. ') };
}

function evidenceDetail({ source_commit: sha, subject, how, replaces }: Found): string {
  const replaced = replaces === null ? '' : `; replaces ${oneLine(replaces, 40)}`;
  return `\`${shortSha(sha)}\` ${oneLine(subject, 120)} (${HOW[how]}${replaced})`;
}

export function findEvidence(): BulkWrite {
  return {
    title: 'Find evidence',
    button: (count) => `Add evidence to ${plural(count, 'note')}`,
    async propose(workspace) {
      const {
        found,
        not_found: missed,
        changes,
        warnings,
      } = await performDry(operations.findEvidence, workspace, {});
      const total = found.length + missed.length;
      const advice =
        found.length > 0
          ? 'Keep those whose commit did the work.'
          : 'Add it by hand, or archive work that has no code.';
      return {
        intro:
          total === 0
            ? 'No completion lacks evidence.'
            : `History has evidence for ${found.length} of ${plural(total, 'unproven completion')}. ${advice}`,
        items: found.map((one) => ({ path: one.path, detail: evidenceDetail(one) })),
        leftAlone: missed.map(leftAlone),
        changes,
        warnings,
      };
    },
    async apply(workspace, ids) {
      const {
        found,
        not_found: missed,
        warnings,
      } = await performWrite(operations.findEvidence, workspace, { ids });
      return {
        done: `Added evidence to ${plural(found.length, 'note')}`,
        warnings: [...missed.map(whyLeft), ...warnings],
      };
    },
  };
}

export function triage(): BulkWrite {
  return {
    title: 'Triage idle items',
    button: (count) => `Close ${plural(count, 'item')}`,
    async propose(workspace) {
      const { verdicts, closed, skipped, changes, warnings } = await performDry(
        operations.reap,
        workspace,
        {},
      );
      const kept = [...skipped, ...verdicts.filter(({ verdict }) => verdict === 'fresh')];
      return {
        intro:
          verdicts.length === 0
            ? 'No open item is idle.'
            : `${closed.length || 'None'} of ${plural(verdicts.length, 'idle item')} can be closed as already done or obsolete. Age alone closes nothing.`,
        items: closed.map(({ path, verdict, reason }) => ({
          path,
          detail: `${verdict === 'obsolete' ? 'Obsolete' : 'Already done'}: ${reason}`,
        })),
        leftAlone: kept.map(leftAlone),
        changes,
        warnings,
      };
    },
    async apply(workspace, ids) {
      const { closed, skipped, warnings } = await performWrite(operations.reap, workspace, {
        ids,
        yes: true,
      });
      return {
        done: `Closed ${plural(closed.length, 'item')}`,
        warnings: [...skipped.map(whyLeft), ...warnings],
      };
    },
  };
}
