import { join } from 'node:path';
import { getOrAdd, groupBy, unique } from '../../base/collections';
import { isJsonObject } from '../../base/objects';
import { once } from '../../base/once';
import { pathWithin } from '../../base/paths';
import { oneLine } from '../../base/text';
import { stamp } from '../../document/notes/dates';
import { isCertain } from '../../references/diagnostic';
import { GitFailure, orFailure } from '../../repo/git/git';
import { findIgnored } from '../../repo/git/ignored';
import { NO_REPO } from '../../repo/git/obstacle';
import { EvidenceFault } from '../../review/evidence/fault';
import { countLines } from '../../review/evidence/search';
import { describeGiven, takeEvidence } from '../../review/evidence/take';
import { describeBlock } from '../../review/judged-block';
import type { NumberedRow, Row } from '../../review/rows';
import { REVIEWS_FOLDER } from '../../review/store';
import type { Evidence, GivenEvidence, VerdictWord } from '../../review/verdict';
import type { Change } from '../../vault/vault';
import { checkedRepo, discover } from '../discover';
import type { Workspace } from '../workspace';
import type { Place } from './hints';
import { BlockFinder } from './named-blocks';
import { Reviews } from './reviews';
import type { Home } from './reviews';
import { needsReading, pathInRepo, Watcher } from './states';
import type { ReviewedBlock } from './states';
import { additionsOf } from './store-changes';
import type { NewVerdict } from './store-changes';
import { referencesIn } from './texts';
import type { CheckedText } from './texts';
import { adviceOnWidth } from './wide-evidence';
import type { Matches } from './wide-evidence';

export interface RecordedBlock {
  /** The number of the row, which is its line in the input. */
  readonly row: number;
  readonly id: string;
  readonly path: string;
  readonly line: number;
  readonly end_line: number;
  readonly verdict: VerdictWord;
  /** How many paths or lines each glob and each search matches, so that the reader can see that it was the one meant. */
  readonly matches?: readonly Matches[];
}

export interface RejectedRow {
  readonly row: number;
  /** As the row gave them. */
  readonly id?: string;
  readonly path?: string;
  readonly line?: number;
  /** What is wrong, and how to put it right. */
  readonly reason: string;
}

export interface Recording {
  readonly recorded: readonly RecordedBlock[];
  readonly rejected: readonly RejectedRow[];
  readonly warnings?: readonly string[];
}

/** The blocks of one text that a row names, with its evidence as it is stored. */
interface Accepted {
  readonly number: number;
  readonly row: Row;
  readonly text: CheckedText & { readonly home: Home };
  readonly blocks: readonly ReviewedBlock[];
  readonly evidence: readonly Evidence[];
  /** The file that the row came from, where that lies in the evidence's repo. */
  readonly input: string | null;
}

function faultOfVerdict({ verdict, evidence }: Row, { text, reviewed }: Place): string | null {
  const { block, state } = reviewed;
  if (!text.home) return 'the file lies in no repo and outside the vault, so there is no store for it';
  if (text.note.damage?.code === 'merge_markers')
    return 'the file has conflict markers; resolve the merge first';
  const broken = verdict === 'holds' && referencesIn(text, block).find(isCertain);
  if (broken)
    return `line ${broken.line} cannot hold: ${oneLine(broken.message)}; mend it, record false, or keep a mention that is meant with obsx repair --keep`;
  if (evidence.length === 0 && needsReading(reviewed))
    return `the block on line ${block.line} is ${state}, so only a verdict with evidence settles it; cite what you looked at`;
  return null;
}

async function takeAll(
  watcher: Watcher,
  text: CheckedText,
  given: readonly GivenEvidence[],
  input: string | null,
): Promise<Evidence[] | string> {
  if (given.length === 0) return [];
  const code = text.repo && (await watcher.codeOf(text.repo));
  if (!code) return `the note's repo was not found, so its evidence cannot be checked. ${NO_REPO.hint}`;
  const own = [pathInRepo(code.view.repo, text) ?? [], input ?? []].flat();
  const results = await Promise.all(
    given.map((one) =>
      takeEvidence(code, one, own).catch((error: unknown) => {
        if (error instanceof EvidenceFault || error instanceof GitFailure) return error.message;
        throw error;
      }),
    ),
  );
  const faults = results.filter((one) => typeof one === 'string');
  return faults.length > 0 ? faults.slice(0, 5).join('. Also, ') : (results as Evidence[]);
}

async function accept(
  watcher: Watcher,
  finder: BlockFinder,
  { number, row, inputFile }: { readonly number: number; readonly row: Row; readonly inputFile?: string },
): Promise<Accepted[] | string> {
  const places = finder.find(row);
  if (typeof places === 'string') return places;
  const fault = places.map((place) => faultOfVerdict(row, place)).find((one) => one !== null);
  if (fault !== undefined) return fault;
  const accepted: Accepted[] = [];
  for (const [text, group] of groupBy(places, (place) => place.text)) {
    const input = text.repo && inputFile ? pathWithin(text.repo.root, inputFile) : null;
    const evidence = await takeAll(watcher, text, row.evidence, input);
    if (typeof evidence === 'string') return evidence;
    const blocks = group.map(({ reviewed }) => reviewed);
    accepted.push({ number, row, text: text as Accepted['text'], blocks, evidence, input });
  }
  return accepted;
}

/** Where rows name the same block, `false` wins, and otherwise the later one. */
function withoutOverlaps(all: readonly Accepted[]): Accepted[] {
  const winners = new Map<ReviewedBlock, Accepted>();
  for (const one of all)
    for (const block of one.blocks)
      if (winners.get(block)?.row.verdict !== 'false' || one.row.verdict === 'false') winners.set(block, one);
  return all
    .map((one) => ({ ...one, blocks: one.blocks.filter((block) => winners.get(block) === one) }))
    .filter(({ blocks }) => blocks.length > 0);
}

/** Gives a test of whether a block's words also stand in another document. */
function commonTest(
  workspace: Workspace,
  reviews: Reviews,
): (text: CheckedText, words: string) => Promise<boolean> {
  const holders = once(async () => {
    const files = new Map<string, string[]>();
    for (const { notePath, file, leftOut } of await discover(workspace, checkedRepo(workspace), [])) {
      const note = leftOut === null ? await workspace.notes.note(notePath) : null;
      for (const words of note ? (await reviews.outlineOf(note)).byWords.keys() : [])
        getOrAdd(files, words, () => []).push(file);
    }
    return files;
  });
  return async (text, words) => !!(await holders()).get(words)?.some((file) => file !== text.file);
}

function settledBy({ row, text }: Accepted, { block, match }: ReviewedBlock): string[] {
  if (row.verdict !== 'holds' && row.verdict !== 'no_claim') return [];
  const likely = referencesIn(text, block).filter((one) => !isCertain(one));
  const earlier = match && !match.isEdited ? (match.judgement.block.settled ?? []) : [];
  return unique([...earlier, ...likely.map(({ fingerprint }) => fingerprint)]);
}

/** A glob that is just the path of a file holds no surprise, and is left out. */
function matchesOf({ row, evidence }: Accepted): Matches[] {
  return evidence.flatMap((one, index) => {
    if ('glob' in one && one.paths.length === 1 && one.paths[0] === one.glob) return [];
    const count = 'glob' in one ? one.paths.length : 'grep' in one ? countLines(one.files) : null;
    return count === null ? [] : { evidence: describeGiven(row.evidence[index] as GivenEvidence), count };
  });
}

function adviceOn(one: Accepted): string[] {
  const { row, text, blocks } = one;
  if (row.verdict !== 'holds') return [];
  const judged = blocks.map(({ block }) => block);
  return adviceOnWidth(text.path, text.outline, judged, matchesOf(one));
}

function reportOf(one: Accepted): RecordedBlock[] {
  const { number, row, text, blocks } = one;
  const matches = matchesOf(one);
  return blocks.map(({ block }) => ({
    row: number,
    id: text.outline.idOf(block, text.path),
    path: text.path,
    line: block.line,
    end_line: block.endLine,
    verdict: row.verdict,
    ...(matches.length > 0 && { matches }),
  }));
}

function rejectionOf({ number, given }: NumberedRow, reason: string): RejectedRow {
  const { id, path, line } = isJsonObject(given) ? given : {};
  const [firstId] = [id].flat();
  return {
    row: number,
    ...(typeof firstId === 'string' && { id: oneLine(firstId, 40) }),
    ...(typeof path === 'string' && { path: oneLine(path) }),
    ...(typeof line === 'number' && { line }),
    reason,
  };
}

/** Verdicts that git ignores serve this checkout, but would never reach a team or its CI. */
async function ignoredStores(workspace: Workspace, verdicts: readonly NewVerdict[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const { root } of unique(verdicts.map(({ store }) => store))) {
    const repo = workspace.repos.holding(root);
    const sample = repo && pathWithin(repo.root, join(root, REVIEWS_FOLDER, 'verdicts.jsonl'));
    const ignored = repo && sample ? await orFailure(findIgnored(repo.git, [sample])) : null;
    if (ignored instanceof Set && ignored.size > 0)
      warnings.push(
        `git ignores ${REVIEWS_FOLDER}/ in ${root}, so nobody else gets these verdicts. Stop ignoring it.`,
      );
  }
  return warnings;
}

/** Checks a reader's rows, and plans to store those that pass. No Markdown is touched. */
export async function planRecording(
  workspace: Workspace,
  rows: readonly NumberedRow[],
  {
    now,
    paths,
    inputFile,
  }: { readonly now: Date; readonly paths?: readonly string[]; readonly inputFile?: string },
): Promise<{ data: Recording; plan: Change[] }> {
  const reviews = new Reviews(workspace);
  const watcher = new Watcher(reviews);
  const wellFormed = rows.flatMap(({ row }) => (typeof row === 'string' ? [] : row));
  const finder = await BlockFinder.open(workspace, watcher, wellFormed, paths);
  const results = await Promise.all(
    rows.map(async ({ number, row }) =>
      typeof row === 'string' ? row : accept(watcher, finder, { number, row, inputFile }),
    ),
  );
  const accepted = withoutOverlaps(results.flatMap((result) => (typeof result === 'string' ? [] : result)));

  const isCommon = commonTest(workspace, reviews);
  const verdicts: NewVerdict[] = [];
  for (const one of accepted) {
    const { row, text, evidence, input } = one;
    const { home, outline, repo, note } = text;
    const isElsewhere = repo && evidence.length > 0 && pathInRepo(repo, text) === null;
    const verdict = {
      version: 1 as const,
      path: home.path,
      verdict: row.verdict,
      ...(row.why !== undefined && { why: row.why }),
      at: stamp(now),
      ...(isElsewhere && { repo: note.fields.repo ?? repo.name }),
      ...(note.fields.authority === 'stale_needs_review' && { sawLabel: true }),
      ...(input !== null && evidence.some((piece) => !('hash' in piece)) && { input }),
      evidence,
    };
    const blocks = [];
    for (const reviewed of one.blocks) {
      const { block, match } = reviewed;
      const about = { match, settled: settledBy(one, reviewed), isCommon: await isCommon(text, block.words) };
      blocks.push(describeBlock(verdict, outline, block, about));
    }
    verdicts.push({ store: home.store, verdict: { ...verdict, blocks } });
  }
  workspace.cache.save();
  const rejected = rows.flatMap((row, index) => {
    const result = results[index];
    return typeof result === 'string' ? rejectionOf(row, result) : [];
  });
  const warnings = [...accepted.flatMap(adviceOn), ...(await ignoredStores(workspace, verdicts))];
  const data = { recorded: accepted.flatMap(reportOf), rejected, ...(warnings.length > 0 && { warnings }) };
  return { data, plan: additionsOf(workspace.vault, verdicts) };
}
