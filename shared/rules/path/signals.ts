import { posix } from 'node:path';
import { otherSiteFolder } from '../../document/conventions/other-site';
import {
  isAgentGuide,
  isDocumentPath,
  isEntryPage,
  isInExampleProject,
  isPlanPath,
  isReusablePrompt,
} from '../../document/genre/paths';
import { findDataNamesInCode, isDataName, projectNames } from '../../references/not-ours';
import type { Past, RepoView } from '../../references/repo-view';
import type { FileIndex } from '../../repo/code/file-index';
import { isData, isTest } from '../../repo/code/file-kinds';
import type { Rename } from '../../repo/git/renames';
import type { SignalId } from '../../signals/table';
import { inScope } from '../../vault/listing';
import { manualTest } from '../link/manual';
import type { Loss } from './losses';
import { tidyPath } from '../../base/globs';

/** A name that so many other files or folders have is that of a kind, as `__tests__/` is. */
const NAMESAKES_OF_KIND = 3;

const typedName = ({ citation }: Loss): string => citation.reference.target.replace(/\/$/, '');

export function isBareName(loss: Loss): boolean {
  return !typedName(loss).includes('/') && loss.citation.reference.place !== 'tree';
}

/** A folder is made again when something is put there, and the end of a path fits any project of the same layout. */
export function isVaguePath(loss: Loss, { former }: Past): boolean {
  if (loss.citation.reference.place === 'tree') return false;
  return former.file(loss.path) === null || (loss.base === null && !isBareName(loss));
}

/**
 * "Write `research.md`" in a prompt is about every piece of work, and not about the one plan that had such a file.
 * Files of code are named for what is in them, so this is not about those.
 */
function isPartOfAnyWork(loss: Loss): boolean {
  const { citation, path, base } = loss;
  const name = typedName(loss);
  const isGeneral = isPlanPath(path.slice(0, -name.length)) || isReusablePrompt(citation.subject.note.path);
  return base === null && !citation.subject.isTask && isGeneral && !/\.(?!md$|jsonl?$|txt$)\w+$/.test(name);
}

/** A manual shows files of the reader's project, and an example project or a test of the repo is apt to have had the same. */
function isOfExampleProject({ citation: { reference }, path, base }: Loss, ownPath: string | null): boolean {
  const leftOut = path.slice(0, -reference.target.replace(/^\.\/|\/$/g, '').length);
  const isInside = ownPath !== null && isInExampleProject(posix.dirname(ownPath));
  const isHelperOfTests = isTest(leftOut) && !isTest(reference.target) && !isTest(ownPath ?? '');
  return base === null && !isInside && (isInExampleProject(leftOut) || isHelperOfTests);
}

/**
 * A top folder such as `docs/`, a tool's own folder, and a path that fits only the end of a former one could be in any
 * project. Any page may turn out to be in a site of an unknown tool, so there a file's name alone is not enough.
 */
function mayBeReaders(loss: Loss, isKnownSite: boolean): boolean {
  const isLoose = loss.base === null && (isKnownSite || !isBareName(loss));
  return isLoose || /^\.\w|^(?:\.\/)?\w+$/.test(typedName(loss));
}

/** Any project has files at its root, and whatever a prompt makes has folders. So such a name alone may be theirs. */
function isNameInAnyProject(loss: Loss, hasSiteSettings: boolean, move?: Rename): boolean {
  const { subject, reference } = loss.citation;
  if (reference.place === 'tree' || !/^(?:\.\/)?[^/]+$/.test(typedName(loss))) return false;
  const { path } = subject.note;
  if (reference.target.endsWith('/')) return isReusablePrompt(path);
  // A guide tells its readers to set up their own `.mcp.json`, of which the repo may once have had a copy.
  const isHidden = (file: string): boolean => posix.basename(file).startsWith('.');
  const isSettings = isData(loss.path) && isHidden(loss.path) && !(move?.isCertain && isHidden(move.to));
  if (isSettings && !subject.isTask && !isAgentGuide(path)) return true;
  // A page for contributors is about this repo, wherever it is shown.
  return !move?.isCertain && hasSiteSettings && loss.base !== null && !isEntryPage(path);
}

/** `index.js` is also what `index.ts` is built into and imported as, so the end of a lost file's path may be chance. */
function mayBeBuilt(loss: Loss, files: FileIndex): boolean {
  const source = typedName(loss).replace(/^(?:\.\.?\/)*(.*)\.js$/, '$1.ts');
  return loss.base === null && source !== typedName(loss) && files.endingIn(source).length > 0;
}

/** People and programs put notes into a folder, and make it if it is not there. Code has its place. */
function heldOnlyNotes({ path }: Loss, { former }: Past): boolean {
  const isFolder = former.file(path) === null;
  return (
    isFolder &&
    former.filesAt(path).every((file) => isDocumentPath(file) || posix.basename(file).startsWith('.'))
  );
}

/** Gives the signs that a lost file only shares a name with what its line is about. */
export async function lossSignalFinder(
  losses: readonly Loss[],
  moves: ReadonlyMap<string, Rename>,
  view: RepoView,
): Promise<(loss: Loss, inDiagrams: readonly Loss[]) => SignalId[]> {
  const { repo, surroundings } = view;
  const [present, past] = await Promise.all([view.present(), view.past()]);
  const { files } = present;
  const manualOf = await manualTest(view);
  const isIncluded = inScope({ include: surroundings.settings.include, exclude: [] });
  const isTaskFile = (path: string): boolean =>
    repo.roles.isVaultFile(path) && isIncluded(posix.relative(`/${repo.roles.vaultFolder}`, `/${path}`));
  const ownNames = projectNames(repo);
  // A tool puts together the name of its settings, such as `.shop.toml`, from its own.
  const isOwnSettings = (name: string): boolean =>
    isDataName(name) && !name.endsWith('.md') && ownNames.has(/^\.?([\w-]+)\.[^/]+$/.exec(name)?.[1] ?? '/');
  // The code has the name of a file that only changed its folder in any case, and so it has that of a namesake.
  const dataNameIn = (loss: Loss): string | null => {
    const name = posix.basename(typedName(loss));
    const move = moves.get(loss.path);
    const keptName = !!move?.isCertain && posix.basename(move.to) === name;
    const isOwnName =
      isBareName(loss) || typedName(loss).startsWith('.') || files.endingIn(name).length === 0;
    return isDataName(name) && isOwnName && !keptName ? name : null;
  };
  const dataNames = losses.some((loss) => dataNameIn(loss) ?? isDataName(typedName(loss)))
    ? await findDataNamesInCode(view)
    : new Set<string>();

  return (loss, inDiagrams) => {
    const { citation, path } = loss;
    const { subject } = citation;
    const [name, move, ownPath] = [typedName(loss), moves.get(path), view.pathOf(subject)];
    const isKind = !move?.isCertain && files.endingIn(name).length >= NAMESAKES_OF_KIND;
    const manual = manualOf(subject);
    // `shop/cart.py` is still the path in the installed package after a move to `src/shop/cart.py`.
    const isAsInstalled = ownNames.has(name.split('/')[0] ?? '') && !!move?.to.endsWith(`/${name}`);
    const isInManual = !!manual && (isAsInstalled || mayBeReaders(loss, manual === 'known'));
    const hasSiteSettings =
      manual === 'known' || (!!manual && otherSiteFolder(ownPath ?? '', files) !== undefined);
    const tests: Partial<Record<SignalId, boolean>> = {
      'own-name':
        ownNames.has(name.toLowerCase().replace(/^@/, '')) || (isBareName(loss) && move?.to === ownPath),
      'task-file': subject.isTask && isTaskFile(path),
      'inside-gone-folder': inDiagrams.some((outer) => path.startsWith(`${outer.path}/`)),
      'code-names-it':
        isOwnSettings(name) ||
        dataNames.has(dataNameIn(loss) ?? '') ||
        (!isBareName(loss) && dataNames.has(tidyPath(name))),
      'never-held': loss.wasYetToBeMade,
      'example-project': isOfExampleProject(loss, ownPath),
      'in-manual': isInManual,
      'name-alone':
        !isInManual &&
        (isNameInAnyProject(loss, hasSiteSettings, move) || (!move && mayBeBuilt(loss, files))),
      'notes-folder': !move && heldOnlyNotes(loss, past),
      'common-name': isBareName(loss) && (isKind || isPartOfAnyWork(loss)),
    };
    return (Object.keys(tests) as SignalId[]).filter((id) => tests[id]);
  };
}
