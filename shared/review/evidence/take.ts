import { isAbsolute, join, posix } from 'node:path';
import { globBase } from '../../base/globs';
import { pathWithin, realPath } from '../../base/paths';
import { didYouMean } from '../../base/suggest';
import { composed, oneLine, plural } from '../../base/text';
import { GitFailure, orFailure } from '../../repo/git/git';
import { findIgnored } from '../../repo/git/ignored';
import { REVIEWS_FOLDER } from '../store';
import type { Evidence, GivenEvidence, GlobEvidence, QuoteEvidence, SearchEvidence } from '../verdict';
import type { Code } from './code';
import { EvidenceFault } from './fault';
import { showPattern } from './pattern-text';
import { keyOfQuote, withoutSpace } from './quotes';
import { countLines, MAX_MATCHES } from './search';

const MAX_QUOTE_LENGTH = 2000;
const MAX_PATH_LENGTH = 1000;

/** A path, a folder or a glob as git spells it: from the repo's root, with forward slashes. */
function placeIn(code: Code, typed: string): string {
  const { root } = code.view.repo;
  if (typed.length > MAX_PATH_LENGTH || /\p{Cc}/u.test(typed)) throw new EvidenceFault('is no path');
  const slashed = typed
    .trim()
    .replace(/\\(?![()[\]])/g, '/')
    .replace(/\\([()])/g, '$1');
  const path = isAbsolute(slashed) ? pathWithin(root, slashed) : slashed;
  const normal = path === null ? '..' : posix.normalize(path).replace(/^\.\/$/, '.');
  if (/^(?:\.\.|~|[a-z]:)(?:\/|$)/i.test(normal))
    throw new EvidenceFault("lies outside the repo; give a path from the repo's root");
  return normal;
}

/** To git a symlink is only the name of its target, so evidence is taken from where it leads, and watched there. */
function throughLinks(code: Code, place: string): string {
  const root = realPath(code.view.repo.root);
  const real = pathWithin(root, realPath(join(root, place)));
  if (real === null) throw new EvidenceFault('leads out of the repo through a symlink; cite a file in it');
  const bare = place.replace(/\/$/, '');
  // Some file systems answer with another case or Unicode form than git has, which is no symlink.
  const isSame = composed(real).toLowerCase() === composed(bare).toLowerCase();
  return isSame ? place : (real || '.') + place.slice(bare.length);
}

/** Git does not see an ignored place, so nothing that happens there could ever reopen the block. */
async function refuseIgnored(code: Code, place: string): Promise<void> {
  const base = globBase(place) || place;
  if (/(?:^|\/)\.(?:git|obsx)(?:\/|$)/.test(base))
    throw new EvidenceFault('lies in .git or .obsx, which hold no evidence; cite the code');
  const ignored = await orFailure(findIgnored(code.view.repo.git, [place, base, `${base}/`]));
  if (!(ignored instanceof GitFailure) && [...ignored].some(Boolean))
    throw new EvidenceFault('is ignored by git; cite the tracked file that makes it, or .gitignore');
}

/** The line that has the longest start of a quote, which is most likely the one that was meant. */
function nearestLine(text: string, quote: string): string {
  const lines = text.split('\n');
  const bareLines = lines.map(withoutSpace);
  const [bare, start] = [withoutSpace(text), withoutSpace(quote)];
  const part =
    quote
      .split('\n')
      .map(withoutSpace)
      .find((one) => !bare.includes(one)) ?? start;
  for (let length = part.length; length >= 6; length = Math.floor(length * 0.8)) {
    const index = bareLines.findIndex((line) => line.includes(part.slice(0, length)));
    if (index !== -1) return ` (line ${index + 1} has: ${oneLine(lines[index] ?? '', 160)})`;
  }
  return '';
}

async function takeQuote(
  code: Code,
  typed: string,
  quote: string,
  own: readonly string[],
): Promise<QuoteEvidence> {
  const path = throughLinks(code, placeIn(code, typed));
  if (quote.length > MAX_QUOTE_LENGTH)
    throw new EvidenceFault(
      `is over ${MAX_QUOTE_LENGTH} characters; quote only the few lines that decide it`,
    );
  if (own.includes(path))
    throw new EvidenceFault('is from the reviewed file itself, or from these rows; cite the code');
  if (!code.revision.files.has(path) || path.includes(`${REVIEWS_FOLDER}/`)) {
    await refuseIgnored(code, path);
    const alike = [...code.revision.files.keys()].filter((one) => one.endsWith(posix.basename(path)));
    const guess = alike.length === 1 ? ` Did you mean ${alike[0]}?` : didYouMean(path, alike);
    throw new EvidenceFault(`names no file of the repo; give its path from the repo's root.${guess}`);
  }
  const [blob = ''] = await code.blobsOf([path]);
  const key = keyOfQuote(quote);
  const text = await code.quotedText(blob);
  if (!text) throw new EvidenceFault('is from a file that cannot be read here; cite another');
  const found = text.find(key);
  if (found[0]) return { path, line: found[0].line, ...key, count: found.length, blob };
  if (text.find(keyOfQuote(`${quote}.`)).length > 0)
    throw new EvidenceFault(
      'ends inside a number; quote that one whole, or end with the dot after it to watch only this part of a version',
    );
  if (text.includes(quote))
    throw new EvidenceFault('starts or ends inside a word or a number; quote that one whole');
  throw new EvidenceFault(
    `is not in that file${nearestLine(code.textOf(blob) ?? '', quote)}; copy it exactly`,
  );
}

async function takeGlob(code: Code, typed: string, own: readonly string[]): Promise<GlobEvidence> {
  const place = placeIn(code, typed);
  // A glob that names a symlink is about the link itself.
  const glob = code.revision.files.has(place) ? place : throughLinks(code, place);
  const matches = code.listing().match(glob);
  const paths = matches.filter((path) => !own.includes(path));
  if (paths.length > MAX_MATCHES)
    throw new EvidenceFault(`matches ${plural(paths.length, 'path')}, of ${MAX_MATCHES} at most; narrow it`);
  if (own.includes(glob) || glob === '.')
    throw new EvidenceFault(
      'can never change, as it names only the reviewed file or the root; cite other files',
    );
  if (matches.length === 0) await refuseIgnored(code, glob);
  return { glob, paths };
}

async function takeSearch(
  code: Code,
  grep: string,
  typed: string,
  own: readonly string[],
): Promise<SearchEvidence> {
  const range = throughLinks(code, placeIn(code, typed));
  const covered = code.listing().filesIn(range);
  if (covered.length === 0) {
    await refuseIgnored(code, range);
    throw new EvidenceFault("covers no file; give one file, folder or glob, from the repo's root");
  }
  if (covered.every((path) => own.includes(path)))
    throw new EvidenceFault('covers only the reviewed file itself; search the code that it is about');
  const { files: all, unread } = await code.searcher.search(grep, range);
  const files = all.filter(({ path }) => !own.includes(path));
  if (countLines(files) > MAX_MATCHES)
    throw new EvidenceFault(`matches over ${MAX_MATCHES} lines; narrow the pattern or "in"`);
  return { grep, in: range, files, ...(unread.length > 0 && { unread }) };
}

export function describeGiven(given: GivenEvidence): string {
  if ('quote' in given) return `the quote "${oneLine(given.quote, 60)}" of ${oneLine(given.path, 120)}`;
  if ('glob' in given) return `the glob ${oneLine(given.glob, 120)}`;
  return `the search ${showPattern(given.grep)} in ${oneLine(given.in, 120)}`;
}

/** Checks a reader's evidence, and notes what it shows today. `own` has the paths that are no evidence. */
export async function takeEvidence(
  code: Code,
  given: GivenEvidence,
  own: readonly string[],
): Promise<Evidence> {
  try {
    if ('quote' in given) return await takeQuote(code, given.path, given.quote, own);
    if ('glob' in given) return await takeGlob(code, given.glob, own);
    return await takeSearch(code, given.grep, given.in, own);
  } catch (error) {
    throw error instanceof EvidenceFault
      ? new EvidenceFault(`${describeGiven(given)} ${error.message}`)
      : error;
  }
}
