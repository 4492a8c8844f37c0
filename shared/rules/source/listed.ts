import type { BadEntry, Locator, Source } from '../../repo/code/locate';
import { isBad } from '../../repo/code/source-check';
import type { Subject } from '../../references/subject';

/** The entries of a note's `sources`, each with the place where it lives. */
export interface ListedSources {
  readonly sources: readonly Source[];
  readonly badEntries: readonly BadEntry[];
  /** One of them could only be in a repo, and the note has none. */
  readonly lacksRepo: boolean;
}

export async function locateSources(
  { note, repo, sourceRepos, obstacle }: Subject,
  locator: Locator,
): Promise<ListedSources> {
  const located: (Source | BadEntry | null)[] = [];
  for (const typed of note.fields.sources) {
    // With no repo named or missed, a pin was taken in the vault.
    const wasInVault = !obstacle && note.fields.pins.has(typed);
    located.push(
      (await locator.locate(typed, sourceRepos?.get(typed) ?? repo, note.path)) ??
        (wasInVault ? await locator.formerVaultFile(typed) : null),
    );
  }
  const found = located.filter((one) => one !== null);
  return {
    sources: found.filter((one): one is Source => !isBad(one)),
    badEntries: found.filter(isBad),
    lacksRepo: found.length < located.length,
  };
}
