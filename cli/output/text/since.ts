import { oneLine, plural, shortSha } from '../../../shared/base/text';
import type { Since } from '../../../shared/commands/since/start';

/** Says what `--since` compared with, and what it left out. */
export function sinceLines(since: (Since & { readonly unchecked?: number }) | undefined): string[] {
  if (!since) return [];
  const { ref, repo, commit, older, unchecked = 0 } = since;
  const start = commit === null ? 'before the first commit' : `at ${shortSha(commit)}`;
  const leftOut =
    older === 0
      ? 'There is no older warning.'
      : `Left out ${plural(older, 'older warning')}; run without --since to see ${older === 1 ? 'it' : 'them'}.`;
  return [
    `Compared with ${oneLine(ref, 80)} (${oneLine(repo, 80)} ${start}). ${leftOut}`,
    ...(unchecked > 0 ? [`Git could not fully check ${plural(unchecked, 'note')}, so more may be new.`] : []),
  ];
}
