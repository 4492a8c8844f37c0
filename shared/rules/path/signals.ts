import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { isAgentFile, isInExampleProject, isPlanPath, isReusablePrompt } from '../../document/genre/paths';
import { findDataNamesInCode, isDataName, projectNames } from '../../references/not-ours';
import type { RepoView } from '../../references/repo-view';
import { isTest } from '../../repo/code/file-kinds';
import type { Rename } from '../../repo/git/renames';
import type { SignalId } from '../../signals/table';
import { inScope } from '../../vault/listing';
import { LinkTargets } from '../link/targets';
import type { Loss } from './losses';
import { tidyPath } from '../../base/globs';

/** A name that so many other files or folders have is that of a kind, as `__tests__/` is. */
const NAMESAKES_OF_KIND = 3;

const typedName = ({ citation }: Loss): string => citation.reference.target.replace(/\/$/, '');

export function isBareName(loss: Loss): boolean {
  return !typedName(loss).includes('/') && loss.citation.reference.place !== 'tree';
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

/** A path that fits only the end of a former one, or one in a tool's own folder, could be in any project. */
function mayBeReaders(loss: Loss): boolean {
  return loss.base === null || /^\.\w/.test(typedName(loss));
}

/** Gives the signs that a lost file only shares a name with what its line is about. */
export async function lossSignalFinder(
  losses: readonly Loss[],
  moves: ReadonlyMap<string, Rename>,
  view: RepoView,
): Promise<(loss: Loss) => SignalId[]> {
  const { repo, surroundings } = view;
  const present = await view.present();
  const { files } = present;
  const sites = await new LinkTargets(surroundings, view, present).sites();
  const isIncluded = inScope({ include: surroundings.settings.include, exclude: [] });
  const isTaskFile = (path: string): boolean =>
    repo.roles.isVaultFile(path) && isIncluded(posix.relative(`/${repo.roles.vaultFolder}`, `/${path}`));
  const ownNames = projectNames(repo);
  const inDiagrams = groupBy(losses, ({ citation: { subject, reference } }) =>
    reference.place === 'tree' ? subject : null,
  );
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

  return (loss) => {
    const { citation, path } = loss;
    const { subject, reference } = citation;
    const [name, move, ownPath] = [typedName(loss), moves.get(path), view.pathOf(subject)];
    const isKind = !move?.isCertain && files.endingIn(name).length >= NAMESAKES_OF_KIND;
    const tests: Partial<Record<SignalId, boolean>> = {
      'built-since': loss.wasPlanned,
      'own-name':
        ownNames.has(name.toLowerCase().replace(/^@/, '')) || (isBareName(loss) && move?.to === ownPath),
      'task-file': subject.isTask && isTaskFile(path),
      'inside-gone-folder':
        reference.place === 'tree' &&
        inDiagrams.get(subject)?.some((outer) => path.startsWith(`${outer.path}/`)),
      'code-names-it':
        dataNames.has(dataNameIn(loss) ?? '') || (!isBareName(loss) && dataNames.has(tidyPath(name))),
      'example-project': isOfExampleProject(loss, ownPath),
      'in-manual': mayBeReaders(loss) && !!sites.of(subject.file) && !isAgentFile(subject.note.path),
      'common-name': isBareName(loss) && (isKind || isPartOfAnyWork(loss)),
    };
    return (Object.keys(tests) as SignalId[]).filter((id) => tests[id]);
  };
}
