import { posix } from 'node:path';
import { unique } from '../../base/collections';
import { globBase, matcher, tidyPath } from '../../base/globs';
import type { PathTest } from '../../base/globs';
import { isAgentFile } from '../../document/genre/paths';
import { followMoves } from '../../references/moves';
import { findUntracked } from '../../references/not-ours';
import { ABSENT, excused, goneOrMoved, HOLDS, uncheckedIn } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import { findCause, timesRemoved } from '../../references/timing';

const RULE_FILE = /\.mdc$|\.instructions\.md$/;
const APPLIES_ALWAYS = /^(?:alwaysApply: *true|trigger: *always_on)/m;
/** A folder of this spelling can stand in any list of globs, with or without quotes. */
const PLAIN_FOLDER = /^[\w.][\w./@-]*$/;

/** A glob starts at the folder that holds the tool's own, such as `.cursor/`, or at the root. */
function basesOf(rulePath: string): string[] {
  return unique([/^(.*?)\/\.[\w-]+\//.exec(rulePath)?.[1] ?? '', '']);
}

/** As in `.gitignore`, a glob with no slash matches at any depth. Brackets and parentheses may be a folder's name. */
function testFor(glob: string, bases: readonly string[]): PathTest {
  const full = tidyPath(glob).includes('/') ? tidyPath(glob) : `**/${tidyPath(glob)}`;
  const spellings = unique([full, full.replace(/[()[\]]/g, (mark) => `[${mark}]`)]);
  const globs = bases.flatMap((base) => spellings.map((one) => posix.join(base, one).replace(/^\//, '')));
  return matcher(globs, { nocase: false });
}

/** A glob is broken when it matched files, and now matches none. */
export async function checkGlobs(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { files } = (await view.present()).revision;
  const paths = [...files.keys()];
  const empty = citations.flatMap((citation) => {
    const { subject, reference } = citation;
    const rulePath = view.pathOf(subject) ?? subject.note.path;
    const isRule = isAgentFile(rulePath) || RULE_FILE.test(rulePath);
    const bases = basesOf(rulePath);
    const matches = testFor(reference.target, bases);
    if (isRule && paths.some(matches)) outcomes.set(citation, HOLDS);
    else if (!isRule || reference.isMoot) outcomes.set(citation, ABSENT);
    return outcomes.has(citation) ? [] : { citation, bases, matches };
  });
  if (empty.length === 0) return;

  const { log, mentions, former } = await view.past();
  await mentions.load(empty.map(({ citation }) => citation));
  const loading = new Set(citations.flatMap((one) => (outcomes.get(one) === HOLDS ? one.subject : [])));
  const formerPaths = [...log.paths].filter((path) => !files.has(path));
  for (const { citation, bases, matches } of empty) {
    const { subject, reference } = citation;
    const mention = mentions.of(subject, reference);
    const matched = formerPaths.filter(matches);
    const removals = matched
      .flatMap((path) => log.removalsOf(path))
      .sort((a, b) => a.commit.index - b.commit.index);
    const found = findCause(log, mention, removals);
    const start = globBase(reference.target.replace(/^\//, ''));
    const stillLoads =
      loading.has(subject) || APPLIES_ALWAYS.test(subject.note.text.slice(0, subject.note.bodyStart));
    // In a list such as `*.ts, *.js`, a type of file that the repo lacks today is only provided for.
    if (!found || (stillLoads && start === '')) {
      outcomes.set(citation, found || mention.isKnown ? ABSENT : uncheckedIn(view.repo));
      continue;
    }
    const { removal, cause } = found;
    if ((await findUntracked(view.repo, [removal.path])).size > 0) {
      outcomes.set(citation, excused('untracked'));
      continue;
    }
    const base = bases.find((one) => former.has(posix.join(one, start))) ?? '';
    const folder = posix.join(base, start);
    const move = start === '' ? undefined : (await followMoves(view, [folder])).get(folder);
    const to = move && posix.relative(`/${base}`, `/${move.to}`);
    const text =
      to && PLAIN_FOLDER.test(to) && !to.startsWith('../') ? reference.text.replace(start, to) : null;
    const next = move && text && paths.some(testFor(text, bases)) ? { ...move, name: text, text } : null;
    outcomes.set(citation, {
      ...cause,
      code: 'rule_glob_empty',
      times: timesRemoved(matched.flatMap((path) => log.changesTo(path))),
      signals: [...cause.signals, stillLoads ? 'rule-still-loads' : 'unproven-kind'],
      ...goneOrMoved(reference.text, next),
      message:
        `${reference.text} no longer matches a file${stillLoads ? '' : ', so the rule never loads'}` +
        (next ? `; the files ${next.isCertain ? 'moved' : 'may have moved'} to ${next.text}` : ''),
    });
  }
}
