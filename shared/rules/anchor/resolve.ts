import { readFileSync } from 'node:fs';
import { contentKey } from '../../base/cache';
import { getOrAdd } from '../../base/collections';
import { statOf } from '../../base/paths';
import { readTexts } from '../../repo/git/revision';
import { parseMarkdown } from '../../document/markdown/parse';
import { ABSENT, goneOrMoved, HOLDS } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import type { Surroundings } from '../../references/subject';
import { readEntries, removalsOfEntry, versionsIn } from '../../references/entry-history';
import type { Entries } from '../../references/entry-history';
import type { LinkTargets } from '../link/targets';
import { timesInARow } from '../../references/timing';

const ID = /\s(?:id|name)\s*=\s*["']?([^"'\s>]+)|\{:? ?#([\w.:-]+)[^}\n]*\}|\s(\^[\w-]+)\s*$/gm;
/**
 * A site generator adds headings to such a page, so not all of its anchors can be seen here. In MyST, which has labels
 * such as `(setup)=`, an anchor may also lead to a label on any other page.
 */
const INCLUDES_MORE =
  /^(?::::\s+[\w.]+\s*$|--8<--|\{\{#include|\{%-? ?include|<!--\s*@include|\([\w.:-]+\)=\s*$)/m;
const ANY_ANCHOR = '*';
const ALWAYS_THERE = /^(?:top|readme|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|fn(?:ref)?[:-]?\w+)$|^[/:!]/i;

/** The anchor that GitHub gives a heading. */
function slugOf(heading: string): string {
  const words = heading
    .replace(/\]\([^)]*\)|\{#[^}]*\}|(?<!`)<\/?[a-z][^>`]*>(?!`)/g, '')
    .replace(/&\w+;/g, '');
  return words
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

/** Hosts make anchors in slightly different ways, so only letters and digits are compared, without accents. */
const comparable = (anchor: string): string =>
  anchor
    .normalize('NFKD')
    .toLowerCase()
    .replace(/^user-content-|[^\p{L}\p{N}]/gu, '');

/** Each anchor of a page, with the first words under its heading, by which a renamed heading is known again. */
function readAnchors(text: string): Entries {
  const { headings } = parseMarkdown(text);
  const anchors = headings.map(({ text: heading, end, sectionEnd }): [string, string] => [
    slugOf(heading),
    text.slice(end, sectionEnd).trim().slice(0, 80),
  ]);
  const ids = [...text.matchAll(ID)].map(([, id, attribute, block]): [string, string] => [
    id ?? attribute ?? block ?? '',
    '',
  ]);
  return [...anchors, ...ids, ...(INCLUDES_MORE.test(text) ? [[ANY_ANCHOR, ''] as const] : [])];
}

function findAnchor(anchors: Iterable<string>, fragment: string): string | undefined {
  // A repeated heading gets a number, and Obsidian names a heading after those above it.
  const wanted = [fragment, fragment.replace(/[-_]\d+$/, ''), fragment.split('#').at(-1) ?? ''].map(
    comparable,
  );
  return [...anchors].find((anchor) => anchor === ANY_ANCHOR || wanted.includes(comparable(anchor)));
}

async function readPages(files: readonly string[], targets: LinkTargets): Promise<Map<string, string>> {
  const { view, present } = targets;
  const idOf = (file: string): string | undefined => present?.revision.files.get(targets.inRepo(file) ?? '');
  const isOnDisk = (file: string): boolean =>
    !present || idOf(file) === undefined || (present.revision.isOnDisk && statOf(file) !== null);
  const stored = view
    ? await readTexts(
        view.repo,
        files.flatMap((file) => (isOnDisk(file) ? [] : (idOf(file) ?? []))),
      )
    : null;
  const pages = new Map<string, string>();
  for (const file of files) {
    try {
      const text = isOnDisk(file) ? readFileSync(file, 'utf8') : stored?.get(idOf(file) ?? '');
      if (text !== undefined) pages.set(file, text);
    } catch {
      // A page that cannot be read is reported when it is checked itself.
    }
  }
  return pages;
}

async function explainDeadAnchors(
  dead: ReadonlyMap<Citation, string>,
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { log } = await view.past();
  const changes = [...new Set(dead.values())].flatMap((path) => log.changesTo(path));
  const anchors = await readEntries(view, 'anchors', versionsIn(changes), readAnchors);
  for (const [citation, path] of dead) {
    const { text, fragment = '' } = citation.reference;
    const own = log.changesTo(path);
    const name = findAnchor(
      versionsIn(own)
        .flatMap(([id]) => [...(anchors.get(id)?.keys() ?? [])])
        .filter((one) => one !== ANY_ANCHOR),
      fragment,
    );
    const removals = name === undefined ? [] : removalsOfEntry(name, own, anchors);
    const [removal] = removals;
    if (!removal) continue;
    const { successor, change } = removal;
    const next =
      successor === null
        ? null
        : {
            name: `#${successor}`,
            text: `${text.slice(0, text.indexOf('#'))}#${successor}`,
            isCertain: true,
          };
    outcomes.set(citation, {
      code: 'broken_link',
      target: path,
      removedBy: change.commit,
      times: timesInARow(
        log,
        removals.map((one) => one.change.commit),
      ),
      ...goneOrMoved(`the heading #${fragment} of ${path}`, next, 'is now'),
    });
  }
}

/** An anchor holds when its page has that heading or id. Where the page itself is missing, its link says so. */
export async function checkAnchors(
  citations: readonly Citation[],
  targets: LinkTargets,
  { cache, vault }: Surroundings,
  outcomes: Outcomes,
): Promise<void> {
  const files = new Map<Citation, string>();
  for (const citation of citations) {
    const { fragment = '' } = citation.reference;
    const isExempt = ALWAYS_THERE.test(fragment) || targets.isCopiedPage(citation.subject);
    const file = isExempt ? null : await targets.find(citation);
    if (file !== null && /\.md[xc]?$/i.test(file)) files.set(citation, file);
    else outcomes.set(citation, HOLDS);
  }
  const isOwn = (citation: Citation, file: string): boolean => file === targets.fileOf(citation.subject);
  const pages = await readPages(
    [...new Set([...files].flatMap(([citation, file]) => (isOwn(citation, file) ? [] : file)))],
    targets,
  );
  const table = cache.table<Entries>('pages', vault.root);
  const anchorsIn = new Map<string, string[]>();
  const dead = new Map<Citation, string>();
  for (const [citation, file] of files) {
    const page = isOwn(citation, file) ? citation.subject.note.text : pages.get(file);
    if (page === undefined) {
      outcomes.set(citation, ABSENT);
      continue;
    }
    const anchors = getOrAdd(anchorsIn, page, () =>
      (table.get(contentKey(page)) ?? table.set(contentKey(page), readAnchors(page))).map(([name]) => name),
    );
    const { fragment = '', target } = citation.reference;
    const path = targets.inRepo(file);
    const message = `${target || 'this file'} has no heading #${fragment}`;
    const holds = findAnchor(anchors, fragment) !== undefined;
    outcomes.set(
      citation,
      holds
        ? HOLDS
        : {
            status: 'missing',
            code: 'broken_link',
            target: path ?? (target || citation.subject.note.path),
            message,
          },
    );
    if (!holds && path && !citation.reference.isMoot) dead.set(citation, path);
  }
  if (targets.view && targets.present && dead.size > 0)
    await explainDeadAnchors(dead, targets.view, outcomes);
}
