import { posix } from 'node:path';
import type { SignalId } from './table';
import { specFolderOf } from '../document/genre/specs';
import type { Note } from '../document/notes/note';

/** What plans, reviews and the like are called, in the name of the file, of its folder, or in its title. */
const PAPER_NAME =
  /(?<![a-z])(?:(?:master)?plans?|planning|action.items|todo(?:list)?|proposals?|rfcs?|reviews?|analys[ie]s|audits?|investigations?|research|diagnosis|experiments?|refactor(?:ing)?|redesign|roadmap|notes|tracker|brainstorm(?:ing)?|ideas|fix(?:es)?|spike|assessment|evaluation|improvements?|cleanup|scan|survey|recommendations|phase(?=[-_ ]?\d))(?![a-z])|方案|计划|計[畫画劃]|规划|規劃|分析|调研|調査|路线图|重构|重構|계획|분석/i;
/** A page with such a title explains how to do a thing, even if that thing is a review or a plan. */
const MANUAL_TITLE =
  /\b(?:guide(?:lines)?|reference|manual|tutorial|how to|checklist|process|workflow|policy|conventions|standards|runbook|playbook)\b|指南|手册|ガイド/i;
/** The folders in which tools keep their plans. */
const PAPER_PATH =
  /(?:^|\/)(?:[._]?plans|[._]?planning\/(?:phases|milestones|sprints|quick))\/|[\d_-]PLAN\.md$/;
/** These are kept up to date, whatever their headings are. */
const LIVING_NAME =
  /^(?:readme|contributing)\b|^(?:architecture|design|security|index|project|constitution|roadmap|todo)$/i;

/** The sections that a text has only while its work is still ahead. */
const PLANNING_SECTIONS = [
  /non-?goals|out of scope|非目标|非目標/,
  /^(?:implementation|execution|action|test|rollout) (?:plan|steps|order|strategy)|^rollout|实施|實作/,
  /open questions|^blockers?\b/,
  /^(?:files?|changes?) (?:to|changed|modified|affected|required)|^affected files|要修改/,
];
/** The sections in which a text argues for a change, or reports what it found. Each counts once. */
const PAPER_SECTIONS = [
  ...PLANNING_SECTIONS,
  /^(?:the )?problem|^issues? (?:found|\d)|^(?:问题|問題|課題)/,
  /root.cause|根因|原因/,
  /^(?:goals?|objectives?|motivation|why)$|^(?:目标|目標|目的|背景)/,
  /^(?:proposed|proposal|solution|the fix|fix\b|approach|option [a-d1-4]\b)|方案/,
  /^(?:phase|stage|milestone|sprint|wave) ?\d|^(?:阶段|階段|フェーズ)/,
  /^(?:migration|rollback) (?:plan|steps|order|strategy)/,
  /^risks?\b|风险|風險|リスク/,
  /^(?:key )?findings?\b|^(?:critical|high|medium|low)\b|^[a-z]\d{1,3}\b/,
  /^recommend|^conclusions?$|^verdict|^resolution\b|结论|結論|建议|建議/,
  /^(?:current|target|desired) (?:state|status|situation|behaviou?r)|现状|現状|現況/,
  /^(?:success|acceptance|exit) criteria|^definition of done|验收|驗收/,
  /^(?:executive summary|tl;?dr|timeline|estimated? effort)/,
];
/** A text that is named as a paper needs one such section. Any other needs this many. */
const SECTIONS_OF_UNNAMED_PAPER = 4;
/** A design may be kept as a description of what was built, so it needs more than one. */
const SECTIONS_OF_DESIGN = 2;
const DESIGN = /[\w][-_ ](?:spec|design|prd)\.md$|(?:^|\/)(?:specs?|designs?)\/.+\/design\.md$/i;
/** A text that cites this many commits and pull requests is a log of work. */
const CHANGES_OF_LOG = 12;
const CITED_CHANGE = /\bPR ?#\d+|`(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,12}`/g;
/** To cite this many lines by their numbers is to describe one day's code. It counts as a section. */
const LINES_OF_SURVEY = 10;
const CITED_LINE = /\w\.[a-z]{1,4}:\d+|\(\d+ lines\)|\(\d+-\d+\)/g;
/** A shorter text is a note to oneself, which is quickly read and quickly put right. */
const MIN_PAPER_LENGTH = 1500;

const countDistinct = (text: string, pattern: RegExp): number => new Set(text.match(pattern)).size;

function sectionsOf(body: string): RegExp[] {
  const headings = [...body.matchAll(/^#{2,4} +[^a-z\u3040-\ud7ff\n]*(.{1,80})/gim)].map(([, words = '']) =>
    words.toLowerCase().replace(/[\s*:]+$/, ''),
  );
  return PAPER_SECTIONS.filter((section) => headings.some((heading) => section.test(heading)));
}

/**
 * A plan, a review or an analysis describes the code of the day on which it was written, in order to change it. What
 * it names is usually gone because it was acted on. Its name is one cause for doubt, and its sections are another.
 */
export function planSignals({ path, text, bodyStart }: Note): SignalId[] {
  const { dir, name } = posix.parse(path);
  const body = text.slice(bodyStart);
  const title = /^# (.*)/m.exec(body)?.[1] ?? '';
  if (body.length < MIN_PAPER_LENGTH) return [];
  const found = sectionsOf(body);
  const sections = found.length + (countDistinct(body, CITED_LINE) >= LINES_OF_SURVEY ? 1 : 0);
  const isManual = MANUAL_TITLE.test(title);
  if (!isManual && DESIGN.test(path) && sections >= SECTIONS_OF_DESIGN) return ['plan-name', 'plan-sections'];
  if (LIVING_NAME.test(name)) return [];
  const isNamed =
    PAPER_PATH.test(path) || [name, title, posix.basename(dir)].some((one) => PAPER_NAME.test(one));
  const hasSections =
    sections >= (isNamed ? 1 : SECTIONS_OF_UNNAMED_PAPER) ||
    countDistinct(body, CITED_CHANGE) >= CHANGES_OF_LOG;
  if (!isManual && isNamed) return hasSections ? ['plan-name', 'plan-sections'] : ['plan-name'];
  if (!isManual && hasSections) return ['plan-sections'];
  // Plans are often called guides too.
  const isInSpec = specFolderOf(path) !== null;
  const plansWork = found.some((section) => isInSpec || PLANNING_SECTIONS.includes(section));
  return plansWork || sections >= SECTIONS_OF_UNNAMED_PAPER - 1 ? ['paper-like'] : [];
}
