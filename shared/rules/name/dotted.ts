import { followMoves } from '../../references/moves';
import { findUntracked } from '../../references/not-ours';
import { ABSENT, excused, goneOrMoved, HOLDS, uncheckedIn } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import { findCause } from '../../references/timing';
import { declaresOwnNames } from '../../repo/code/file-kinds';
import type { FileIndex } from '../../repo/code/file-index';

const IDENTIFIERS = /^[A-Za-z_]\w*(?:\/[A-Za-z_]\w*)*$/;
const END_OF_MODULE = /(?:\/__(?:init|main)__)?\.py$/;

/** The modules that a dotted name may start with, as paths, the longest first. The rest names something inside. */
function modulesIn(dotted: string): string[] {
  const words = dotted.split('.');
  return words.slice(1).map((_word, dropped) => words.slice(0, words.length - dropped).join('/'));
}

/** The files that would make a module. One below another package, as `a/` is in `shop/a/b.py`, has a longer name. */
function filesOf(module: string, index: FileIndex, isPackage: (folder: string) => boolean): string[] {
  return ['.py', '/__init__.py', '/__main__.py'].flatMap((end) =>
    index.endingIn(module + end).filter((path) => !isPackage(path.slice(0, -(module + end).length))),
  );
}

/** A dotted name is broken when Python would have found its module in the repo, and no longer does. */
export async function checkDottedNames(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { files, revision } = await view.present();
  const isPackage = (folder: string): boolean =>
    folder !== '' && files.has(`${folder}__init__.py`) && !/(?:^|\/)src\/$/.test(folder);
  const isThere = (module: string): boolean =>
    [`${module}.py`, `${module}.pyi`, `${module}.pyx`].some((file) => files.endingIn(file).length > 0) ||
    files.endingIn(module).some((folder) => files.filesAt(folder).some((file) => file.endsWith('.py')));
  const hasPython = [...revision.files.keys()].some((path) => path.endsWith('.py'));
  const absent = citations.flatMap((citation) => {
    const modules = modulesIn(citation.reference.target);
    const depth = modules.findIndex(isThere);
    if (depth === 0) outcomes.set(citation, HOLDS);
    else if (citation.reference.isMoot || !hasPython) outcomes.set(citation, ABSENT);
    return outcomes.has(citation)
      ? []
      : { citation, modules: depth === -1 ? modules : modules.slice(0, depth) };
  });
  if (absent.length === 0) return;

  const { log, former, mentions } = await view.past();
  const candidates = absent.flatMap(({ citation, modules }) => {
    const lost = modules.map((module) => ({
      module,
      paths: filesOf(module, former, isPackage).filter(declaresOwnNames),
    }));
    const longest = lost.find(({ paths }) => paths.length > 0);
    // A shallow clone may have lost a module of a package that is still there.
    const isInDoubt = view.repo.isShallow && isThere(citation.reference.target.replace(/\..*/, ''));
    if (!longest && !isInDoubt) outcomes.set(citation, ABSENT);
    return outcomes.has(citation) ? [] : { citation, ...(longest ?? { module: '', paths: [] }) };
  });
  await mentions.load(candidates.map(({ citation }) => citation));
  const broken = candidates.flatMap(({ citation, module, paths }) => {
    const mention = mentions.of(citation.subject, citation.reference);
    const removals = paths
      .flatMap((path) => log.removalsOf(path))
      .sort((a, b) => a.commit.index - b.commit.index);
    const found = findCause(log, mention, removals);
    if (!found) outcomes.set(citation, mention.isKnown ? ABSENT : uncheckedIn(view.repo));
    return found ? { citation, module, cause: found.cause } : [];
  });
  const paths = broken.map(({ cause }) => cause.target);
  const [moves, untracked] = await Promise.all([followMoves(view, paths), findUntracked(view.repo, paths)]);
  for (const { citation, module, cause } of broken) {
    const move = moves.get(cause.target);
    const root = cause.target.replace(END_OF_MODULE, '').slice(0, -module.length);
    const to =
      move?.to.startsWith(root) && move.to.endsWith('.py')
        ? move.to.slice(root.length).replace(END_OF_MODULE, '')
        : '';
    const name = to.replaceAll('/', '.');
    // Where the first folder changed too, only the project's packaging says what the new name starts with.
    const isCertain = !!move?.isCertain && to.split('/')[0] === module.split('/')[0];
    const next = IDENTIFIERS.test(to)
      ? { name, text: name + citation.reference.target.slice(module.length), isCertain }
      : null;
    const words = goneOrMoved(`the module ${module.replaceAll('/', '.')}`, next, 'is now');
    outcomes.set(
      citation,
      untracked.has(cause.target) ? excused('untracked') : { ...cause, code: 'cited_name_gone', ...words },
    );
  }
}
