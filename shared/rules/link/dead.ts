import { join, posix } from 'node:path';
import { unique } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { lineBefore } from '../../base/text';
import { isAgentFile, whyNotOurs } from '../../document/genre/paths';
import type { FileIndex } from '../../repo/code/file-index';
import { isTest } from '../../repo/code/file-kinds';
import type { LoggedChange } from '../../repo/git/change-log';
import { followMoves, removalsAt } from '../../references/moves';
import { findUntracked } from '../../references/not-ours';
import { readNoteVersions } from '../../references/note-versions';
import { excused, goneOrMoved, isBreakage, withSignals } from '../../references/outcome';
import type { Breakage, Outcomes } from '../../references/outcome';
import type { Past, RepoView } from '../../references/repo-view';
import { isNewLine, timesRemoved } from '../../references/timing';
import type { SignalId } from '../../signals/table';
import { besidePage, isRoute } from '../../document/conventions/common';
import type { Start } from '../../document/conventions/convention';
import { packageOf } from '../path/forms';
import { fitsAnotherRoot, isPartial, isUnusedDefinition } from './signals';
import { linkTo } from './spelling';
import { readingsOf } from './targets';
import type { LinkTargets, Trail } from './targets';

/** More pages of one name than this are not read to see whether one is a copy of another. */
const MAX_TWINS = 20;

interface Former {
  readonly path: string;
  readonly start: Start;
}

function pathsOf({ link, resolver }: Trail, targets: LinkTargets): Former[] {
  return readingsOf(link, resolver).flatMap(({ file, start }) => {
    const path = targets.inRepo(file);
    return path ? { path, start } : [];
  });
}

/** The file or folder that a dead link led to before a commit removed it. */
function formerOf(trail: Trail, targets: LinkTargets, { former }: Past, root: string): Former | undefined {
  const { target } = trail.link;
  // On a site, `/demo` is the address of a page, and not the folder of that name which the repo once had.
  const isPage = trail.page.isOnSite && isRoute(target) && target.startsWith('/');
  const found = pathsOf(trail, targets).find(({ path }) =>
    isPage ? former.file(path) !== null : former.has(path),
  );
  // An import that was written from the root has the wrong base, and may have lost its file as well.
  if (!found && trail.citation.reference.include === 'agent' && former.file(target) !== null)
    return { path: target, start: besidePage(trail.link) };
  if (
    found ||
    !target.startsWith('/') ||
    isRoute(target) ||
    targets.present?.files.endingIn(target.slice(1)).length
  )
    return found;
  // A site may have served a file such as `/images/a.png` from any folder of the repo.
  const [path] = former.endingIn(target.slice(1));
  return path === undefined
    ? undefined
    : { path, start: { folder: join(root, path.slice(0, -target.length)), prefix: '/' } };
}

function mayBeBrokenByMove({ citation }: Trail, versions: readonly LoggedChange[]): boolean {
  return !/^[/@]/.test(citation.reference.target) && versions.some(({ path }) => path !== versions[0]?.path);
}

/** For a link that held until its own page was moved: the commit that did so, and the file that it led to. */
async function brokenByMove(
  trail: Trail,
  versions: readonly LoggedChange[],
  targets: LinkTargets,
  view: RepoView,
): Promise<Breakage | null> {
  const { log, mentions } = await view.past();
  const { subject, reference } = trail.citation;
  if (!mayBeBrokenByMove(trail, versions)) return null;
  const written = mentions.of(subject, reference).commit;
  const first = versions.findIndex(({ commit }) => commit === written);
  const then = versions[first]?.path;
  const move = versions.slice(first).find(({ path }) => posix.dirname(path) !== posix.dirname(then ?? ''));
  if (then === undefined || !move) return null;
  const file = await targets.find({ ...trail, link: { ...trail.link, page: join(view.repo.root, then) } });
  const path = file === null ? null : targets.inRepo(file);
  const before = log.ancestorsOf(move.commit);
  const wasThere = (one: string): boolean => log.changesTo(one).some(({ commit }) => before.has(commit));
  if (file === null || !path || !targets.present?.files.filesAt(path).some(wasThere)) return null;
  const successor = await linkTo(file, trail, targets);
  return {
    code: 'broken_link',
    target: path,
    removedBy: move.commit,
    message: `${reference.target} leads nowhere since this file moved here from ${then}; the repo has ${path}`,
    ...(successor === null ? { status: 'gone' } : { status: 'moved', successor, movedTo: path }),
  };
}

/** Whether a page of the same name has the same link, and it holds there. Then this page is its source or its copy. */
async function holdsInTwin(trail: Trail, targets: LinkTargets, root: string): Promise<boolean> {
  const { link, citation } = trail;
  const twins: string[] = [];
  for (const path of targets.present?.files
    .endingIn(posix.basename(citation.subject.note.path))
    .slice(0, MAX_TWINS) ?? [])
    if (await targets.find({ ...trail, link: { ...link, page: join(root, path) } }))
      twins.push(join(root, path));
  const { text } = citation.subject.note;
  const { start, end } = citation.reference;
  const line = lineBefore(text, start) + text.slice(start, end);
  return [...(await targets.read(twins)).values()].some((twin) => twin.includes(line));
}

/** Another package, or the tests, may have a `CONTRIBUTING.md` of its own, which a link from outside did not mean. */
function isOfOthers(fit: string, base: string, page: string, files: FileIndex): boolean {
  const owner = packageOf(fit, files);
  return !page.startsWith(base) && (isTest(base) || (owner !== '' && !page.startsWith(`${owner}/`)));
}

/** A link that never held may have the right end, and start from the wrong folder. */
async function withFit(
  missing: Breakage,
  trail: Trail,
  targets: LinkTargets,
  root: string,
): Promise<Breakage> {
  const [files, doubts] = [targets.present?.files, missing.signals ?? []];
  const end = posix.normalize(trail.link.target).replace(/^(?:\.\.\/|\/)+|\/$/g, '');
  const fits = files?.endingIn(end).filter((fit) => whyNotOurs(fit.slice(0, -end.length)) === null) ?? [];
  const fit = files?.file(end) ?? (fits.length === 1 ? fits[0] : undefined);
  const text = fit === undefined ? null : await linkTo(join(root, fit), trail, targets);
  if (!files || fit === undefined || text === null) return missing;
  const message = `${missing.message} from this file's folder; the repo has ${fit}`;
  // A path through folders that ends a real one is no address of some site.
  const isPath = !trail.page.isOnSite && end.includes('/') && doubts.every((id) => id === 'never-held');
  const signals = isPath ? [] : [...doubts];
  if (await holdsInTwin(trail, targets, root)) signals.push('copied-page');
  // Where the link may work as it is, another text for it is only a guess.
  const isCertain =
    (fits.length === 1 || end.includes('/')) &&
    !isOfOthers(fit, fit.slice(0, -end.length), targets.inRepo(trail.page.file) ?? '', files) &&
    signals.every((id) => id === 'new-sort' || id === 'unused-definition');
  const { subject, reference } = trail.citation;
  if (isAgentFile(subject.note.path) && !reference.include && fit === tidyPath(reference.target))
    signals.push('from-root');
  return {
    ...missing,
    message,
    signals,
    ...(isCertain ? { status: 'moved', movedTo: fit, successor: text } : { guess: text }),
  };
}

/** Adds what history knows: the commit that broke each link, and where its target is now. */
export async function explainDeadLinks(
  dead: readonly Trail[],
  targets: LinkTargets,
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { root } = view.repo;
  // Of the many places that a site may be asked for, any could be ignored by chance. So only a link's first start counts.
  const ownPaths = (trail: Trail): string[] =>
    pathsOf(trail, targets).flatMap(({ path, start }, _, [first]) =>
      start === first?.start || (!trail.page.isOnSite && start.prefix === '') || trail.page.site ? path : [],
    );
  const untracked = await findUntracked(view.repo, dead.flatMap(ownPaths));
  const links = dead.filter((trail) => {
    const isUntracked = ownPaths(trail).some((path) => untracked.has(path));
    if (isUntracked) outcomes.set(trail.citation, excused('untracked'));
    return !isUntracked;
  });
  if (links.length === 0) return;
  const [past, sites] = await Promise.all([view.past(), targets.sites()]);
  const formers = new Map(links.map((trail) => [trail, formerOf(trail, targets, past, root)]));
  const moves = await followMoves(
    view,
    [...formers.values()].flatMap((former) => former?.path ?? []),
  );
  const pageOf = ({ page }: Trail): string => targets.inRepo(page.file) ?? '';
  const versions = await readNoteVersions(
    past.log,
    past.renames,
    unique(links.filter((trail) => !formers.get(trail)).map(pageOf)),
  );
  const needsDate = (trail: Trail): boolean =>
    !!trail.page.isToolAssumed || mayBeBrokenByMove(trail, versions.get(pageOf(trail)) ?? []);
  await past.mentions.load(
    links.flatMap((trail) => (!formers.get(trail) && needsDate(trail) ? trail.citation : [])),
  );
  for (const [trail, former] of formers) {
    const { citation, link, page } = trail;
    const missing = outcomes.get(citation);
    const isRedirected = page.isOnSite && isRoute(link.target) && sites.mayRedirect(link.target);
    const signals: SignalId[] = isRedirected || trail.resolver.mayRoute?.(link) ? ['other-route'] : [];
    if (fitsAnotherRoot(trail, targets.present?.files)) signals.push('from-root');
    if (former) {
      const { path, start } = former;
      const move = moves.get(path);
      const next = move && {
        name: move.to,
        isCertain: move.isCertain,
        text: await linkTo(join(root, move.to), trail, targets, start),
      };
      outcomes.set(citation, {
        code: 'cited_path_gone',
        target: path,
        removedBy: removalsAt(past, path)[0]?.commit,
        movedTo: move?.isCertain ? move.to : undefined,
        times: timesRemoved(past.former.filesAt(path).flatMap((file) => past.log.changesTo(file))),
        signals: isUnusedDefinition(citation) ? [...signals, 'unused-definition'] : signals,
        ...goneOrMoved(path, next ?? null),
      });
    } else if (missing && isBreakage(missing)) {
      const moved =
        signals.length > 0 || isPartial(trail)
          ? null
          : await brokenByMove(trail, versions.get(pageOf(trail)) ?? [], targets, view);
      if (moved) {
        outcomes.set(citation, moved);
        continue;
      }
      // A link that has just been typed may be a slip. One that has stood for long may work in a tool that is not seen here.
      const mayWork = page.isToolAssumed && !isNewLine(past, citation);
      const breakage = await withFit(withSignals(missing, signals), trail, targets, root);
      outcomes.set(citation, withSignals(breakage, mayWork ? ['unknown-tool'] : []));
    }
  }
}
