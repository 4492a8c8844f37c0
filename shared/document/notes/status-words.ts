import { getOrAdd } from '../../base/collections';

export type Stage = 'open' | 'done' | 'dropped';

/** The words of the `statuses` setting, which win over the built-in ones. */
export interface StatusWords {
  readonly open?: readonly string[];
  readonly done: readonly string[];
  readonly dropped: readonly string[];
}

export const NO_EXTRA_WORDS: StatusWords = { done: [], dropped: [] };

/** The statuses that the guard itself gives to open items. Any word that it does not know is open too. */
export const OPEN_STATUSES = ['idea', 'ready', 'in_progress', 'blocked', 'in_review'] as const;
export const DONE_STATUSES = [
  ...['done', 'pr_merged', 'completed', 'complete', 'merged', 'shipped'],
  ...['closed', 'resolved', 'fixed', 'finished', 'implemented'],
] as const;
const DROPPED_STATUSES = [
  ...['archived', 'cancelled', 'canceled', 'obsolete', "won't fix", "won't do", 'skipped'],
  ...['scrapped', 'rejected', 'superseded', 'superceded', 'deprecated'],
] as const;

/** Only the start of a longer status is read, so that no text can make the patterns below slow. */
const MAX_LENGTH = 200;

/** What ends the status itself and starts a remark on it, as in `Done (2026-03-01)` or `Done - see below`. */
export const REMARK_START = /\s*[(（]|\s[-–]+\s|\s*—|[,;:.!](?=[\s*_]|$)/u;
const REMARK_WITHOUT_PUNCTUATION =
  /\s(?:(?:by|on|in|at|as|via|with|and|for|since|after|today|yesterday|successfully)\b|[&+@#\p{So}]|v?\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d)|[-_]\d{4}/u;
/** Words that may stand before a status and leave its meaning alone, as in `Approved & implemented`. */
const LEAD_IN =
  /^(?:(?:fully|successfully|all|already|100%)\s+|(?:accepted|approved)\s*(?:[,&+/;]|and\b)\s*)/;
/** A remark that takes the status back, as in `Done (partly)` or `Implemented in part`. */
const RESERVATION =
  /^[^\p{L}\d]*(?:partial|partly|mostly|almost|nearly|in part\b|not yet\b|\d\d?\s?%|(\d+) of (?!\1\b)\d)/u;
/** Why an item was closed without the work being done, as in `Closed (not planned)`. */
const NOT_DONE_REASONS = ['not planned', 'duplicate', 'invalid'];

/** Two spellings of one word have the same letters: `In Progress`, `in-progress` and `inProgress`. */
function lettersOf(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

const BUILT_IN = new Map<string, Stage>([
  ...[...DONE_STATUSES, 'true'].map((word) => [lettersOf(word), 'done'] as const),
  ...DROPPED_STATUSES.map((word) => [lettersOf(word), 'dropped'] as const),
]);

/** In lower case, without links, emphasis, struck words, earlier statuses, or the marks before its first word. */
function withoutDecoration(status: string): string {
  return status
    .slice(0, MAX_LENGTH)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/~~.*?~~|<\/?(?:b|i|em|strong|span|mark|font|code)\b[^>]*>|(?<!\w):[a-z_]+:/g, ' ')
    .replace(/\[\[(?:[^\]]*[/|])?([^\]]*)\]\]|\[([^\]]*)\]\([^)]*\)/g, '$1$2')
    .replace(/[*`"\u200b]|(?<![a-z\d])_+|_+(?![a-z\d])/g, '')
    .replace(/^[^(,;]*(?:→|->|=>)/, '')
    .replace(/^\s*(?:\[x\](?=.*\p{L})|#?status\/|\d{4}-\d\d-\d\d)/u, '')
    .replace(/^[^\p{L}\p{N}]*(?:\d{1,3}(?![\d%]|\s*(?:of\b|\/))[^\p{L}\p{N}]+(?=\p{L}))?/u, '')
    .replace(LEAD_IN, '');
}

function cutAt(text: string, pattern: RegExp): [before: string, after: string] {
  const index = text.search(pattern);
  return index === -1 ? [text, ''] : [text.slice(0, index), text.slice(index)];
}

/**
 * The status itself, without decoration or remark, in the form in which statuses are compared:
 * `🚧 In Progress (since May)` gives `in_progress`. A status that has no letters is returned as it is.
 */
export function statusWord(status: string | null): string {
  const [head] = cutAt(withoutDecoration(status ?? ''), REMARK_START);
  const [word] = cutAt(head, REMARK_WITHOUT_PUNCTUATION);
  const words = (BUILT_IN.has(lettersOf(word)) ? word : head)
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join('_') ?? (status ?? '').trim();
}

/** Whether two statuses are one word, however each is spelled or decorated. */
export function isSameStatus(a: string, b: string): boolean {
  return statusWord(a).replaceAll('_', '') === statusWord(b).replaceAll('_', '');
}

/** Whether a status is "done" or a word that says no more than that, unlike `pr_merged` or `shipped`. */
export function isPlainDone(status: string): boolean {
  return ['done', 'completed', 'complete', 'finished'].includes(statusWord(status));
}

/** Whether a text is a status that many projects use, and so not the name of something else. */
export function isCommonStatus(text: string): boolean {
  const usualOpen = [
    ...OPEN_STATUSES,
    'open',
    'to_do',
    'draft',
    'proposed',
    'accepted',
    'not_started',
    'pending',
  ];
  return stageOf(text, NO_EXTRA_WORDS) !== 'open' || usualOpen.some((word) => isSameStatus(word, text));
}

function stageInSettings(extra: StatusWords, isMatch: (word: string) => boolean): Stage | undefined {
  return (['open', 'done', 'dropped'] as const).find((stage) => extra[stage]?.some(isMatch));
}

/** A vault has few different statuses and may have many notes, so each status is worked out once for its settings. */
const knownStages = new WeakMap<StatusWords, Map<string, Stage>>();

/** Whether a status means that the work is open, done or dropped. No status at all is open. */
export function stageOf(status: string | null, extra: StatusWords): Stage {
  if (status === null) return 'open';
  const known = getOrAdd(knownStages, extra, () => new Map<string, Stage>());
  return getOrAdd(known, status, () => readStage(status, extra));
}

function readStage(status: string, extra: StatusWords): Stage {
  const whole = lettersOf(status) || status.trim();
  const chosen = stageInSettings(extra, (word) => (lettersOf(word) || word.trim()) === whole);
  if (chosen) return chosen;
  // An empty box, a question and a template's placeholder claim nothing.
  if (/^\W{0,4}\[ ?\]|^[^(,;]{0,40}\?|^\W{0,4}\{\{/.test(status)) return 'open';
  if (/^(?:[✅✔✓☑]\uFE0F?|\[x\])$/iu.test(status)) return 'done';

  const plain = withoutDecoration(status);
  const [head] = cutAt(plain, REMARK_START);
  const [word] = cutAt(head, REMARK_WITHOUT_PUNCTUATION);
  const inSettings = (part: string): Stage | undefined =>
    stageInSettings(
      extra,
      (known) => lettersOf(part) !== '' && lettersOf(withoutDecoration(known)) === lettersOf(part),
    );
  const stage =
    inSettings(plain) ?? inSettings(head) ?? inSettings(word) ?? BUILT_IN.get(lettersOf(word)) ?? 'open';
  if (stage !== 'done') return stage;

  const remark = plain.slice(word.length);
  if (RESERVATION.test(remark)) return 'open';
  const reason = lettersOf(remark.replace(/^\W*as\b/, ''));
  const isGivenUp = [...DROPPED_STATUSES, ...NOT_DONE_REASONS].some((why) =>
    reason.startsWith(lettersOf(why)),
  );
  return isGivenUp && /^(?:closed|resolved)/.test(word) ? 'dropped' : 'done';
}
