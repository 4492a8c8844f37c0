import { unique } from '../../base/collections';
import { oneLine } from '../../base/text';
import { DATE_FORMS, parseMoment } from './dates';
import type { Moment } from './dates';
import { listOf, textOf } from './properties';
import type { Properties } from './properties';
import { AUTHORITIES, matchWord, POLICIES, TIME_KEYS } from './vocabulary';
import type { Authority, Policy } from './vocabulary';

/** The frontmatter that verdicts depend on, validated. A value that cannot be read is absent here. */
export interface Fields {
  readonly id: string | null;
  /** The status as it was typed, wherever in the note it stands. `Note.stage` says what it means. */
  readonly status: string | null;
  readonly authority: Authority;
  readonly policy: Policy;
  readonly repo: string | null;
  /** `commit` and `pr` are kept as they were typed. The completion gate decides whether they are evidence. */
  readonly commit: string | null;
  readonly pr: string | null;
  readonly baselineCommit: string | null;
  readonly session: string | null;
  /** The first time key that is present, and its value unless that cannot be read. */
  readonly timeKey: string | null;
  readonly time: Moment | null;
  readonly validUntil: Moment | null;
  readonly reviewCycleDays: number | null;
  readonly sources: readonly string[];
  /** The stored hash of each pinned entry of `sources`. */
  readonly pins: ReadonlyMap<string, string>;
  readonly derivedFrom: readonly string[];
  readonly supersedes: readonly string[];
  readonly supersededBy: readonly string[];
  readonly conflictsWith: readonly string[];
  readonly doneWhen: readonly string[];
}

/** Is called for each field whose value cannot be read. */
export type Complain = (field: string, message: string) => void;

const NO_ENTRIES: readonly string[] = [];
const NO_PINS: Fields['pins'] = new Map();
const PIN = /^(?:sha256:)?([0-9a-f]{64})\s+(\S.*)$/i;

export function cannotRead(field: string, typed: string, accepted: string): string {
  return `${field} "${oneLine(typed, 60)}" cannot be read; write it as ${accepted}`;
}

/** Reads a list of ids, links or sources. The single text `a, b` counts as two entries. */
export function entriesOf(value: unknown): readonly string[] | undefined {
  return listOf(typeof value === 'string' && !value.includes('[[') ? value.split(', ') : value);
}

class FieldReader {
  constructor(
    private readonly properties: Properties,
    private readonly complain: Complain,
  ) {}

  has(key: string): boolean {
    return textOf(this.properties.get(key)) !== null;
  }

  text(key: string): string | null {
    const text = textOf(this.properties.get(key));
    if (text === undefined) this.complain(key, `${key} must be one value, not a list or a map`);
    return text ?? null;
  }

  list(key: string): readonly string[] {
    if (!this.properties.has(key)) return NO_ENTRIES;
    const items = entriesOf(this.properties.get(key));
    if (!items) this.complain(key, `${key} must be a list of texts`);
    return items ?? [];
  }

  parsed<T>(key: string, parse: (typed: string) => T | null, accepted: string): T | null {
    const typed = this.text(key);
    if (typed === null) return null;
    const value = parse(typed);
    if (value === null) this.complain(key, cannotRead(key, typed, accepted));
    return value;
  }

  sources(): Pick<Fields, 'sources' | 'pins'> {
    const listed = this.list('sources').concat(this.list('sources_of_truth'));
    const lines = [...this.list('source_hashes')];
    const lone = textOf(this.properties.get('source'));
    const loneHash = this.text('source_hash');
    if (lone && loneHash) {
      listed.push(lone);
      lines.unshift(`${loneHash}  ${lone}`);
    }
    if (listed.length === 0 || lines.length === 0) return { sources: unique(listed), pins: NO_PINS };
    const pins = new Map<string, string>();
    for (const line of lines) {
      const [, hash, entry] = PIN.exec(line) ?? [];
      if (hash && entry) pins.set(entry, hash.toLowerCase());
      else
        this.complain(
          'source_hashes',
          cannotRead('the pin', line, '64 hex digits, two spaces and the source'),
        );
    }
    return { sources: unique(listed), pins };
  }
}

const AUTHORITY_FORMS = `one of ${AUTHORITIES.join(', ')}`;
const POLICY_FORMS = `one of ${POLICIES.join(', ')}`;

const parseAuthority = (typed: string): Authority | null => matchWord(typed, AUTHORITIES);
const parsePolicy = (typed: string): Policy | null => matchWord(typed, POLICIES);

function parseDays(typed: string): number | null {
  return Number(/^(\d{1,6}(?:\.\d+)?)(?: ?d(?:ays?)?)?$/i.exec(typed)?.[1]) || null;
}

/** Reads the fields of a note. `status` is the one found elsewhere in the note, for when it has no such key. */
export function readFields(properties: Properties, status: string | null, complain: Complain): Fields {
  const read = new FieldReader(properties, complain);
  const timeKey = TIME_KEYS.find((key) => read.has(key)) ?? null;
  const { sources, pins } = read.sources();
  return {
    id: read.text('id'),
    status: read.text('status') ?? status,
    authority: read.parsed('authority_level', parseAuthority, AUTHORITY_FORMS) ?? 'agent_reported_unverified',
    policy: read.parsed('staleness_policy', parsePolicy, POLICY_FORMS) ?? 'repo-commit',
    repo: read.text('source_repo'),
    commit: read.text('source_commit'),
    pr: read.text('source_pr'),
    baselineCommit: read.text('baseline_commit'),
    session: read.text('source_session'),
    timeKey,
    time: timeKey === null ? null : read.parsed(timeKey, parseMoment, DATE_FORMS),
    validUntil: read.parsed('valid_until', parseMoment, DATE_FORMS),
    reviewCycleDays: read.parsed('review_cycle_days', parseDays, 'a number of days above 0'),
    sources,
    pins,
    derivedFrom: read.list('derived_from'),
    supersedes: read.list('supersedes'),
    supersededBy: read.list('superseded_by'),
    conflictsWith: read.list('conflicts_with'),
    doneWhen: read.list('done_when'),
  };
}
