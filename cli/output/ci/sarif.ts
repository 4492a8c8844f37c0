import { createHash } from 'node:crypto';
import { version } from '../../../package.json';
import { unique } from '../../../shared/base/collections';
import { oneLine } from '../../../shared/base/text';
import type { Level, Place, Problem, RuleProblem } from './problems';
import { titleOfRule } from './rules';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const SARIF_LEVELS: Readonly<Record<Level, string>> = { error: 'error', warning: 'warning', notice: 'note' };

/** In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder. */
function messageOf(text: string): { text: string } {
  const plain = oneLine(text, 1000).replace(/[{}]/g, '$&$&');
  return { text: plain.includes('](') ? plain.replace(/[\\[\]]/g, '\\$&') : plain };
}

function locationOf({ path, isInRepo, line = 1, columns }: Place): object {
  return {
    physicalLocation: {
      artifactLocation: {
        uri: path.split('/').map(encodeURIComponent).join('/'),
        uriBaseId: isInRepo ? '%SRCROOT%' : 'VAULT',
      },
      region: { startLine: line, startColumn: columns?.start, endColumn: columns?.end },
    },
  };
}

/** Gives each problem a fingerprint that has no line number in it. Equal problems in one file are numbered. */
function fingerprinter(): (problem: RuleProblem) => string {
  const seen = new Map<string, number>();
  return ({ rule, place, subject }) => {
    const identity = JSON.stringify([rule, place.path, subject]);
    const count = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, count);
    return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}:${count}`;
  };
}

/** A SARIF 2.1.0 log. `remarks` are about the run as a whole, and `isComplete` says that every check could be made. */
export function sarifLog(
  command: string,
  problems: readonly RuleProblem[],
  remarks: readonly Pick<Problem, 'level' | 'message'>[],
  isComplete: boolean,
): string {
  const ruleIds = unique(problems.map(({ rule }) => rule)).sort();
  const fingerprintOf = fingerprinter();
  const rules = ruleIds.map((id) => ({ id, shortDescription: { text: titleOfRule(id) } }));
  const results = problems.map((problem) => ({
    ruleId: problem.rule,
    ruleIndex: ruleIds.indexOf(problem.rule),
    level: SARIF_LEVELS[problem.level],
    message: messageOf(problem.message),
    locations: [locationOf(problem.place)],
    partialFingerprints: { 'obsx/v1': fingerprintOf(problem) },
  }));
  const toolExecutionNotifications = remarks.map(({ level, message }) => ({
    level: SARIF_LEVELS[level],
    message: messageOf(message),
  }));
  const run = {
    tool: { driver: { name: 'Freshness Guard', semanticVersion: version, rules } },
    // Code scanning keeps the results of the two commands apart by this id.
    automationDetails: { id: `obsx-${command}/` },
    invocations: [{ executionSuccessful: isComplete, toolExecutionNotifications }],
    columnKind: 'utf16CodeUnits',
    results,
  };
  return JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, null, 2);
}
