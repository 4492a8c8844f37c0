import { version } from '../../../package.json';
import { unique } from '../../../shared/base/collections';
import { oneLine } from '../../../shared/base/text';
import { REASONS } from '../reasons';
import type { RuleId } from '../reasons';
import { fingerprinter } from './fingerprints';
import type { Level, Place, Problem, RuleProblem } from './problems';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
/** GitHub's code scanning refuses a run that has more results. */
const MAX_RESULTS = 25_000;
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

function ruleOf(id: RuleId): object {
  const { title, advice } = REASONS[id];
  return {
    id,
    shortDescription: { text: title },
    fullDescription: { text: `${title}. ${advice}` },
    help: { text: advice },
  };
}

/**
 * A SARIF 2.1.0 log of problems, which come worst first. `remarks` are about the run as a whole, and `isComplete` says
 * that every check could be made.
 */
export function sarifLog(
  command: string,
  problems: readonly RuleProblem[],
  remarks: readonly Pick<Problem, 'level' | 'message'>[],
  isComplete: boolean,
): string {
  const ruleIds = unique(problems.map(({ rule }) => rule)).sort();
  const fingerprintOf = fingerprinter();
  const rules = ruleIds.map(ruleOf);
  const results = problems.slice(0, MAX_RESULTS).map((problem) => {
    const fingerprint = fingerprintOf(problem);
    return {
      ruleId: problem.rule,
      ruleIndex: ruleIds.indexOf(problem.rule),
      level: SARIF_LEVELS[problem.level],
      message: messageOf(problem.message),
      locations: [locationOf(problem.place)],
      // Code scanning reads only the second key.
      partialFingerprints: { 'obsx/v1': fingerprint, primaryLocationLineHash: fingerprint },
    };
  });
  const leftOut = problems.length - results.length;
  const overflow = { level: 'warning', message: `${leftOut} more results were left out.` } as const;
  const toolExecutionNotifications = [...remarks, ...(leftOut > 0 ? [overflow] : [])].map(
    ({ level, message }) => ({
      level: SARIF_LEVELS[level],
      message: messageOf(message),
    }),
  );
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
