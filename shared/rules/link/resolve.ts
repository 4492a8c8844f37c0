import { dirname, join, posix, relative } from 'node:path';
import { tidyPath } from '../../base/globs';
import { pathWithin } from '../../base/paths';
import type { FileIndex } from '../../repo/code/file-index';
import { whyNotOurs } from '../../document/genre/paths';
import { followMoves, removalsAt } from '../../references/moves';
import { findUntracked } from '../../references/not-ours';
import { ABSENT, goneOrMoved, HOLDS, excused } from '../../references/outcome';
import type { Breakage, Citation, Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import type { Surroundings } from '../../references/subject';
import type { LinkTargets } from './targets';
import { timesRemoved } from '../../references/timing';

const MEDIA = /\.(?:png|jpe?g|gif|webp|avif|svg|mp4|webm|pdf)$/i;
/** The links of a text that is put into other pages start from those pages. */
const PARTIAL = /(?:^|\/)_?(?:includes|partials|snippets)\//;

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** A link to a file of the repo, in the form of the link that it replaces. */
function linkTo(path: string, citation: Citation, targets: LinkTargets, root: string): string {
  const { text, target } = citation.reference;
  let link = tidyPath(relative(dirname(targets.fileOf(citation.subject)), join(root, path))) || '.';
  if (target.startsWith('/')) link = `/${path}`;
  else if (targets.inRepo(targets.fileOf(citation.subject)) === null && !target.startsWith('.')) link = path;
  else if (target.startsWith('./') && !/^\.\.?(?:\/|$)/.test(link)) link = `./${link}`;
  if (!/\.mdx?$/i.test(target)) link = link.replace(/\.mdx?$/i, /\.html?$/.exec(target)?.[0] ?? '');
  if (target.endsWith('/')) link += '/';
  // These would end the path or the attribute that holds it, or be read as the start of an escape or a placeholder.
  const escaped = link.replace(/[%#?'"<>{}$*|`\\]/g, percentEncoded);
  if (/\s/.test(text)) return escaped;
  const spelled = /%[89A-F][\dA-F]/i.test(text) ? escaped.replace(/\P{ASCII}+/gu, encodeURI) : escaped;
  return spelled.replace(/[ ()]/g, (character) =>
    text.includes(character) ? character : percentEncoded(character),
  );
}

/** A link to a page of a site is made at build time, and the repo cannot tell whether it works. */
function isSiteRoute(
  { reference: { target } }: Citation,
  hasSite: boolean,
  files: FileIndex | undefined,
): boolean {
  const isPage = !/\.\w+$/.test(target) || /\.html?$/.test(target);
  // A site serves the files of a folder such as `public` from its root, and may fetch or make others as it is built.
  if (target.startsWith('/'))
    return isPage || (hasSite && (MEDIA.test(target) || !!files?.endingIn(tidyPath(target).slice(1)).length));
  return isPage && (hasSite || /^[a-z-]+$/.test(target));
}

/** A long link from the root, whose first folder the repo lacks, leads into someone's disk or another project. */
function leadsElsewhere({ reference: { target } }: Citation, files: FileIndex | undefined): boolean {
  const [, top] = /^\/([^/]+)\/[^/]+\/./.exec(target) ?? [];
  return top !== undefined && !!files && !files.has(top) && files.endingIn(target.slice(1)).length === 0;
}

function missing({ reference: { target } }: Citation, path: string): Breakage {
  return {
    status: 'missing',
    code: 'broken_link',
    target: path,
    message: `the link to ${target} leads nowhere`,
  };
}

/** Adds what history knows: the commit that removed the target, and where the target went. */
async function explainDeadLinks(
  dead: readonly Citation[],
  targets: LinkTargets,
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { repo } = view;
  const pathsOf = (citation: Citation): string[] =>
    targets
      .placesOf(citation)
      .flatMap((file) => targets.inRepo(file) || [])
      .flatMap((path) => (/\.\w+$/.test(path) ? path : [path, `${path}.md`]));
  const untracked = await findUntracked(repo, dead.flatMap(pathsOf));
  const links = dead.filter((citation) => {
    const isUntracked = pathsOf(citation).some((path) => untracked.has(path));
    if (isUntracked) outcomes.set(citation, excused('untracked'));
    return !isUntracked;
  });
  if (links.length === 0) return;
  const [{ files }, past] = await Promise.all([view.present(), view.past()]);
  // A site serves a file such as `/images/a.png` from some folder of the repo.
  const formerAssets = ({ reference: { target } }: Citation): readonly string[] =>
    /^\/.*\.\w+$/.test(target) && files.endingIn(target.slice(1)).length === 0
      ? past.former.endingIn(target.slice(1))
      : [];
  // On a site, `/demo` is the address of a page, and not the folder of that name which the repo once had.
  const isRoute = ({ reference: { target } }: Citation): boolean =>
    /^\/[^.]*$/.test(target) && targets.hasSite();
  const formerPath = (citation: Citation): string | undefined =>
    [...pathsOf(citation), ...formerAssets(citation)].find((path) =>
      isRoute(citation) ? past.former.file(path) !== null : past.former.has(path),
    );
  const moves = await followMoves(
    view,
    links.flatMap((citation) => formerPath(citation) ?? []),
  );
  for (const citation of links) {
    const path = formerPath(citation);
    const { target } = citation.reference;
    const servedFrom =
      target.startsWith('/') && path?.endsWith(target) ? path.slice(0, 1 - target.length) : '';
    const next = (to: string, isCertain: boolean): Parameters<typeof goneOrMoved>[1] => ({
      name: to,
      text: to.startsWith(servedFrom)
        ? linkTo(to.slice(servedFrom.length), citation, targets, repo.root)
        : null,
      isCertain,
    });
    if (path !== undefined) {
      const move = moves.get(path);
      const [removedBy, movedTo] = [removalsAt(past, path)[0]?.commit, move?.isCertain ? move.to : undefined];
      outcomes.set(citation, {
        code: 'cited_path_gone',
        target: path,
        removedBy,
        movedTo,
        times: timesRemoved(past.former.filesAt(path).flatMap((file) => past.log.changesTo(file))),
        ...goneOrMoved(path, move ? next(move.to, move.isCertain) : null),
      });
      continue;
    }
    // The link may have the right end, and start from the wrong folder.
    const end = posix.normalize(citation.reference.target).replace(/^(?:\.\.\/|\/)+|\/$/g, '');
    const fromRoot = files.file(end);
    const fits = files.endingIn(end).filter((fit) => whyNotOurs(fit.slice(0, -end.length)) === null);
    const fit = fromRoot ?? (fits.length === 1 ? fits[0] : undefined);
    const outcome = outcomes.get(citation);
    if (fit === undefined || outcome?.status !== 'missing') continue;
    const message = `${outcome.message} from this file's folder; the repo has ${fit}`;
    const text = linkTo(fit, citation, targets, repo.root);
    const isCertain = fits.length === 1 || end.includes('/');
    outcomes.set(
      citation,
      isCertain
        ? { ...outcome, status: 'moved', message, movedTo: fit, successor: text }
        : { ...outcome, message, guess: text },
    );
  }
}

/** A link holds when its target is there. That needs no history, so a dead link is reported even without git. */
export async function checkLinks(
  citations: readonly Citation[],
  targets: LinkTargets,
  { vault, pace }: Surroundings,
  outcomes: Outcomes,
): Promise<void> {
  const { view, present } = targets;
  const dead: Citation[] = [];
  for (const [done, citation] of citations.entries()) {
    await pace('Checking links', done, citations.length);
    const found = await targets.find(citation);
    if (found !== null) {
      const path = targets.inRepo(found);
      outcomes.set(citation, path ? { status: 'holds', path } : HOLDS);
      continue;
    }
    const [place = ''] = targets.placesOf(citation);
    // What lies outside the repo and the vault, such as a neighbouring clone, differs from machine to machine.
    // But a link that only climbs too far, on its way to a path of this repo, is a fault.
    const overshot = /^(?:\.\.\/)+([^.].*\/.*)/.exec(citation.reference.target)?.[1] ?? '';
    const path =
      targets.inRepo(place) ?? pathWithin(vault.root, place) ?? present?.files.file(overshot) ?? null;
    const { isMoot: isExempt, isPlanned } = citation.reference;
    const needNotExist =
      isPlanned ||
      leadsElsewhere(citation, present?.files) ||
      PARTIAL.test(citation.subject.note.path) ||
      targets.isCopiedPage(citation.subject) ||
      isSiteRoute(citation, targets.hasSite(), present?.files);
    const isReported = path !== null && !isExempt && !needNotExist;
    outcomes.set(citation, isReported ? missing(citation, path) : ABSENT);
    if (path !== null && !isExempt) dead.push(citation);
  }
  if (view && present && dead.length > 0) await explainDeadLinks(dead, targets, view, outcomes);
}
