import { groupBy } from '../../base/collections';
import { oneLine } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import { GitFailure, orFailure } from '../../git/git';
import type { Repo } from '../../git/repo';
import { isBad } from '../../code/source-check';
import { ABSENT, filesOf, fingerprint, UNREADABLE } from '../../code/fingerprint';
import type { Locator, Source } from '../../code/locate';
import type { Snapshot } from '../../code/snapshot';

/** One entry of `sources` or `done_when`, as HEAD has it. Uncommitted work does not count. */
export type Presence = { readonly typed: string; readonly assessment: Assessment } & (
  | {
      readonly state: 'present' | 'absent';
      readonly source: Source;
      readonly repo: Repo;
      readonly head: Snapshot;
    }
  | { readonly state: 'unknown'; readonly cause: string }
);

interface Located {
  readonly typed: string;
  readonly assessment: Assessment;
  readonly source: Source;
}

function unknown({ typed, assessment }: Omit<Located, 'source'>, cause: string): Presence {
  return { typed, assessment, state: 'unknown', cause };
}

function look(entry: Located, repo: Repo, head: Snapshot): Presence {
  const { source, assessment, typed } = entry;
  const seen = (isThere: boolean): Presence => ({
    ...entry,
    repo,
    head,
    state: isThere ? 'present' : 'absent',
  });
  if (filesOf(source, head, source.workTree.pathOf(assessment.note)).length === 0) return seen(false);
  if (source.lines) return unknown(entry, `${oneLine(typed)} is a line range, which any text can fill`);
  if (source.symbol === null) return seen(true);
  if (!source.outliner) return unknown(entry, `symbols are not read in the language of ${source.path}`);
  const hash = fingerprint(source, head, null);
  return hash === UNREADABLE
    ? unknown(entry, `${source.path} cannot be read at HEAD`)
    : seen(hash !== ABSENT);
}

async function lookIn(repo: Repo, locator: Locator, entries: readonly Located[]): Promise<Presence[]> {
  const head = locator.workTree(repo).tree(await repo.headTree());
  await repo.blobs.load(
    entries.flatMap(({ source }) => (source.symbol === null ? [] : (head.file(source.path)?.blobId ?? []))),
  );
  return entries.map((entry) => look(entry, repo, head));
}

/** Looks for the entries that `entriesOf` gives for each note, in one batch for each repo. */
export async function lookAtHead(
  locator: Locator,
  assessments: readonly Assessment[],
  entriesOf: (assessment: Assessment) => readonly string[],
): Promise<Map<Assessment, Presence[]>> {
  const presences: Presence[] = [];
  const located: Located[] = [];
  for (const assessment of assessments) {
    const { repo, obstacle } = assessment.facts.placement;
    for (const typed of entriesOf(assessment)) {
      const source = await locator.locate(typed, repo, assessment.note.path);
      if (source && isBad(source)) presences.push(unknown({ typed, assessment }, source.fault));
      else if (source?.workTree.repo) located.push({ typed, assessment, source });
      else
        presences.push(
          unknown({ typed, assessment }, obstacle?.message ?? `${oneLine(typed)} is in no repo`),
        );
    }
  }
  for (const [repo, entries] of groupBy(located, ({ source }) => source.workTree.repo)) {
    const seen = await orFailure(lookIn(repo, locator, entries));
    const all = seen instanceof GitFailure ? entries.map((entry) => unknown(entry, seen.message)) : seen;
    for (const presence of all) presences.push(presence);
  }
  return groupBy(presences, ({ assessment }) => assessment);
}
