import { matchesOf } from '../../base/text';
import { versionsIn } from '../../references/entry-history';
import type { RepoView } from '../../references/repo-view';
import { declaresOwnNames, isData } from '../../repo/code/file-kinds';
import { flagName } from '../../repo/code/flags';
import type { LoggedCommit } from '../../repo/git/change-log';
import { readContents } from '../../repo/git/revision';

/** A string that is a flag, with or without its dashes, and nothing else. */
const FLAG_STRING = /["'`]((?:--[A-Za-z]|[a-z])[\w-]+)["'`]/g;

/** Each such string, with the text of its line before it. */
function readFlagStrings(code: string): [flag: string, before: string][] {
  return code
    .split('\n')
    .flatMap((line) =>
      matchesOf(line.slice(0, 400), FLAG_STRING).map((match): [string, string] => [
        flagName(match[1] ?? ''),
        line.slice(0, match.index).trim(),
      ]),
    );
}

/**
 * The flags that a commit wrote anew as strings. One whose declaration went in that same commit has moved into a
 * helper or a table of the project's own, which no list of parsers can know.
 */
export async function flagsWrittenBy(view: RepoView, commit: LoggedCommit): Promise<ReadonlySet<string>> {
  const table = view.surroundings.cache.table<string[]>('written-flags', view.repo.checkout.commonDir);
  const stored = commit.sha === null ? undefined : table.get(commit.sha);
  if (stored) return new Set(stored);
  const changes = commit.changes.filter(({ path }) => declaresOwnNames(path) && !isData(path));
  const ids = new Set(versionsIn(changes).map(([id]) => id));
  const strings = new Map<string | null, [string, string][]>();
  const unread = await readContents(view.repo, ids, (id, bytes) => {
    strings.set(id, readFlagStrings(bytes.toString()));
  });
  const old = new Set(
    changes.flatMap(({ before }) => before.flatMap((id) => strings.get(id) ?? [])).map(String),
  );
  const written = new Set(
    changes
      .flatMap(({ after }) => strings.get(after) ?? [])
      .flatMap((one) => (old.has(String(one)) ? [] : one[0])),
  );
  if (commit.sha !== null && unread.size === 0) table.set(commit.sha, [...written]);
  return written;
}
