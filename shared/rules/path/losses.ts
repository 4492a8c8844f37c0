import { posix } from 'node:path';
import { getOrAdd, groupBy } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { matchesOf } from '../../base/text';
import type { LoggedChange } from '../../repo/git/change-log';
import type { Rename } from '../../repo/git/renames';
import { inScope } from '../../vault/listing';
import { isInExampleProject, isReusablePrompt } from '../../document/genre/paths';
import { dataNameOf, findDataNamesInCode, projectNames } from '../../references/not-ours';
import type { Citation } from '../../references/outcome';
import { isPlanPath } from '../../document/genre/records';
import type { RepoView } from '../../references/repo-view';

/** The file or folder that a reference meant, and the change that took it away. */
export interface Loss {
  readonly citation: Citation;
  readonly path: string;
  /** Null when the reference gave only the end of the path. */
  readonly base: string | null;
  readonly removal: LoggedChange;
  /** The reference fitted several files, which are all gone. */
  readonly rivals: readonly string[];
}

/** A name that so many other files or folders have is that of a kind, as `__tests__/` is. */
const NAMESAKES_OF_KIND = 3;
const STATED_FOLDER = /\b(?:relative to|paths\b[^.`\n]{0,40} (?:under|from|within))(?: the)?\s`([^`\n]+)`/gi;

/**
 * A name alone is about every piece of work, as in "Write `research.md`", where only one piece of work had such a
 * file, or where a prompt has it. Files of code are named for what is in them, so this is not about those.
 */
function isPartOfAnyWork({ citation: { subject }, path, base }: Loss, name: string): boolean {
  const folder = path.slice(0, -name.length);
  const isGeneral = isPlanPath(folder) || isReusablePrompt(subject.note.path);
  return base === null && !subject.isTask && isGeneral && !/\.(?!md$|jsonl?$|txt$)\w+$/.test(name);
}

/** A manual shows files of the reader's project, and an example project in the repo is apt to have had the same. */
function isOfReadersProject({ citation: { reference }, path, base }: Loss, ownPath: string | null): boolean {
  const leftOut = path.slice(0, -reference.target.replace(/^\.\/|\/$/g, '').length);
  const isInside = ownPath !== null && isInExampleProject(posix.dirname(ownPath));
  return base === null && !isInside && isInExampleProject(leftOut);
}

/** A text may say where its paths start: "Paths below are relative to `packages/core/`." */
const statedFolders = (text: string): string[] =>
  matchesOf(text, STATED_FOLDER).map(([, folder = '']) => folder);

/** In a diagram, a folder that is gone speaks for the entries below it. */
function withoutInnerEntries(losses: readonly Loss[]): Loss[] {
  const inTrees = groupBy(losses, ({ citation }) =>
    citation.reference.place === 'tree' ? citation.subject : null,
  );
  return losses.filter(
    ({ citation: { subject, reference }, path }) =>
      reference.place !== 'tree' || !inTrees.get(subject)?.some((outer) => path.startsWith(`${outer.path}/`)),
  );
}

/** Those of some losses that make their lines wrong. The others only share a name with what their lines are about. */
export async function findHarmfulLosses(
  losses: readonly Loss[],
  moves: ReadonlyMap<string, Rename>,
  view: RepoView,
): Promise<Loss[]> {
  if (losses.length === 0) return [];
  const { repo, surroundings } = view;
  const { files } = await view.present();
  const isIncluded = inScope({ include: surroundings.settings.include, exclude: [] });
  const isTaskFile = (path: string): boolean =>
    repo.roles.isVaultFile(path) && isIncluded(posix.relative(`/${repo.roles.vaultFolder}`, `/${path}`));
  const ownNames = projectNames(repo);
  // The code has the name of a file that only changed its folder in any case.
  const dataNameIn = ({ citation, path }: Loss): string | null => {
    const move = moves.get(path);
    const keptName = !!move?.isCertain && posix.basename(move.to) === posix.basename(path);
    return keptName ? null : dataNameOf(citation.reference.target);
  };
  const dataNames = losses.some(dataNameIn) ? await findDataNamesInCode(view) : new Set<string>();
  const foldersOf = new Map<Citation['subject'], string[]>();

  return withoutInnerEntries(losses).filter((loss) => {
    const { citation, path } = loss;
    const { subject, reference } = citation;
    const name = reference.target.replace(/\/$/, '');
    if (ownNames.has(name.toLowerCase().replace(/^@/, '')) || dataNames.has(dataNameIn(loss) ?? ''))
      return false;
    // Tasks move between folders as work goes on, and name each other by what they are, not by where they are.
    if (subject.isTask && isTaskFile(path)) return false;
    if (isOfReadersProject(loss, view.pathOf(subject))) return false;
    const folders = getOrAdd(foldersOf, subject, () => statedFolders(subject.note.text));
    if (folders.some((folder) => files.has(tidyPath(posix.join(folder, name))))) return false;
    if (name.includes('/') || reference.place === 'tree') return true;
    const move = moves.get(path);
    // A page may keep its former name as its title.
    if (move?.to === view.pathOf(subject)) return false;
    // A name alone is still right for a file that only changed its folder, but a command no longer finds it.
    if (move && posix.basename(move.to) === name && reference.place !== 'fence') return false;
    const isKind = !move?.isCertain && files.endingIn(name).length >= NAMESAKES_OF_KIND;
    return !isKind && !isPartOfAnyWork(loss, name);
  });
}
