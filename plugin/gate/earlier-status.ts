/** A status that a note's file has had. */
export interface SavedStatus {
  readonly status: string | null;
  /** It was saved from an editor since the note was last opened, so it may be half typed or misspelt. */
  readonly isTyped: boolean;
}

/**
 * The status to restore, out of those saved, oldest first. The editor saves while someone types, so a typed
 * status counts only if it is a word that the vault knows.
 */
export function earlierStatus(
  saved: readonly SavedStatus[],
  isKnown: (status: string) => boolean,
): string | null {
  const isMeant = ({ status, isTyped }: SavedStatus): boolean =>
    !isTyped || (status !== null && isKnown(status));
  return saved.findLast(isMeant)?.status ?? null;
}
