import { isInside, matcher } from '../../base/globs';
import type { PathTest } from '../../base/globs';
import { inScope } from '../../vault/listing';
import type { Settings } from '../../vault/settings';

/** Tells the code that notes are about from the repo's other files: those of the vault, and generated ones. */
export interface FileRoles {
  /** The vault's folder in this repo. It is empty when the vault is the repo's root, and null when it is elsewhere. */
  readonly vaultFolder: string | null;
  readonly isVaultFile: PathTest;
  readonly isGenerated: PathTest;
}

const WRITTEN_BY_TOOLS =
  /^(?:\.obsidian\/|\.obsx\/|\.trash\/|context\/packs\/|sessions\/(?:_active\.md$|ses_[^/]+\.md$|ses_[^/]+\/checkpoints\/)|(?:sessions|context)\/\.gitattributes$)/;

function vaultFileTest(
  vaultFolder: string | null,
  settings: Settings,
  configFolders: readonly string[],
): PathTest {
  if (vaultFolder === null) return () => false;
  if (vaultFolder !== '') return (path) => isInside(path.normalize('NFC'), vaultFolder.normalize('NFC'));
  const isNote = inScope({ include: settings.include, exclude: [] });
  return (path) =>
    WRITTEN_BY_TOOLS.test(path) || configFolders.some((folder) => isInside(path, folder)) || isNote(path);
}

/** `configFolders` are those in which Obsidian keeps the vault's settings, which people can rename. */
export function fileRoles(
  vaultFolder: string | null,
  settings: Settings,
  configFolders: readonly string[] = [],
): FileRoles {
  const isInVault = vaultFileTest(vaultFolder, settings, configFolders);
  const isDocument = inScope({ include: settings.documents, exclude: [] });
  return {
    vaultFolder,
    // A document stays part of the code: links to it count, and a commit that changes it is evidence.
    // The verdicts on a repo's own Markdown are no code either, wherever the vault is.
    isVaultFile: (path) =>
      (isInVault(path) || path.startsWith('.obsx/reviews/')) &&
      !isDocument(vaultFolder ? path.slice(vaultFolder.length + 1) : path),
    isGenerated: matcher(settings.generated, { nocase: false }),
  };
}
