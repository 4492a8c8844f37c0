import { posix } from 'node:path';
import { isInside } from '../../base/globs';
import { parseJson } from '../../base/json';
import { submoduleTest } from '../../references/not-ours';
import { ABSENT, goneOrMoved, HOLDS, uncheckedIn } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import { readEntries, removalsOfEntry, versionsIn } from '../../references/entry-history';
import type { Entries } from '../../references/entry-history';
import { isPlanPath, isAgentFile } from '../../document/genre/paths';
import { timesInARow, timingSignals } from '../../references/timing';

const MANIFESTS = {
  make: /(?:^|\/)(?:(?:GNU)?[Mm]akefile(?:\.\w+)?|[^/]+\.mk)$/,
  just: /(?:^|\/)(?:\.?[Jj]ustfile|[^/]+\.just)$/,
  npm: /(?:^|\/)package\.json$/,
};
/** A manifest that cannot be read, or that has a rule for any name, may have every script. */
const ANY_SCRIPT = '*';
const STARTS_PROJECT = /\b(?:npx|bunx|dlx) \S*create-|\b(?:npm|pnpm|yarn|bun) (?:create|init)\b/;
const RULE =
  /^(?:alias +)?@?([\w.%/-]+(?: +[\w.%/-]+)*)[^:=\n#]*?(?:=[^:\n]*)?:(?:(?!=)|(?<=^alias .*)=).*((?:\r?\n[ \t]+.*)*)/gm;

/** The entry for a program that a package has or installs. No script has a space in its name. */
const programEntry = (name: string): string => `bin ${posix.basename(name)}`;

function readScripts(text: string, path: string): Entries {
  if (!MANIFESTS.npm.test(path)) {
    return [...text.matchAll(RULE)].flatMap(([, names = '', recipe = '']) =>
      names
        .split(/ +/)
        .slice(0, MANIFESTS.just.test(path) ? 1 : undefined)
        .map((name) => [name === '%' ? ANY_SCRIPT : name, recipe.trim()] as const),
    );
  }
  try {
    const { scripts, bin, dependencies, devDependencies } = parseJson(text) as Record<
      string,
      object | undefined
    >;
    const programs = Object.keys({
      ...(typeof bin === 'object' && bin),
      ...dependencies,
      ...devDependencies,
    });
    return [
      ...Object.entries(scripts ?? {}).map(([name, body]) => [name, String(body)] as const),
      ...programs.map((name) => [programEntry(name), ''] as const),
    ];
  } catch {
    return [[ANY_SCRIPT, '']];
  }
}

/**
 * A note inside a package means that package's manifest or one above it. Any other note, and a command that names
 * another folder, may mean any of them.
 */
function manifestsFor(
  { subject, reference: { command } }: Citation,
  paths: readonly string[],
  view: RepoView,
): string[] {
  const program = command?.program;
  const all = paths.filter((path) =>
    MANIFESTS[program === 'make' || program === 'just' ? program : 'npm'].test(path),
  );
  const own = view.pathOf(subject) ?? '';
  const above = all.filter((path) => !path.includes('/') || isInside(own, posix.dirname(path)));
  const isInPackage = above.some((path) => path.includes('/'));
  return isInPackage && !command?.goesElsewhere && program !== 'make' && program !== 'just' ? above : all;
}

/** `pnpm tsc`, `yarn run tsc` and `bun run tsc` also start a program that a package installed. */
function mayRunProgram({ reference: { command, target } }: Citation): boolean {
  const runsOnlyScripts = command?.program === 'npm' || (command?.program === 'pnpm' && command.saysRun);
  return !runsOnlyScripts && !target.includes(':');
}

/** Whether a script that never existed is a fault. It is none in a plan, or in a guide to another project. */
function mustBeScript(citation: Citation, isInSubmodule: (path: string) => boolean): boolean {
  const { subject, reference } = citation;
  const { path, text } = subject.note;
  const isAhead = reference.isPlanned || subject.isTask || isPlanPath(path);
  const isElsewhere =
    text.includes(`"${reference.target}":`) ||
    STARTS_PROJECT.test(text) ||
    (text.match(/(?<=\bcd )[\w-][\w./-]*/g) ?? []).some(isInSubmodule);
  return !!reference.command?.saysRun && !mayRunProgram(citation) && !isAhead && !isElsewhere;
}

export async function checkCommands(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const isManifest = (path: string): boolean =>
    Object.values(MANIFESTS).some((pattern) => pattern.test(path)) && !path.includes('node_modules/');
  const { files } = (await view.present()).revision;
  const manifests = [...files.keys()].filter(isManifest);
  const scripts = await readEntries(
    view,
    'scripts',
    manifests.map((path) => [files.get(path) ?? '', path]),
    readScripts,
  );
  const holds = (citation: Citation, script: string): boolean => {
    const names = [script, ANY_SCRIPT, ...(mayRunProgram(citation) ? [programEntry(script)] : [])];
    return manifestsFor(citation, manifests, view).some((path) =>
      names.some((name) => scripts.get(files.get(path) ?? '')?.has(name) ?? true),
    );
  };
  const absent = citations.filter((citation) => {
    if (holds(citation, citation.reference.target)) outcomes.set(citation, HOLDS);
    else if (citation.reference.isMoot) outcomes.set(citation, ABSENT);
    return !outcomes.has(citation);
  });
  if (absent.length === 0) return;

  const { log, mentions } = await view.past();
  const everManifests = [...log.paths].filter(isManifest);
  const versions = versionsIn(everManifests.flatMap((path) => log.changesTo(path)));
  const [history, isInSubmodule] = await Promise.all([
    readEntries(view, 'scripts', versions, readScripts),
    submoduleTest(view.repo),
    mentions.load(absent.map(({ subject }) => subject)),
  ]);
  const hasAllVersions = versions.every(([id]) => history.has(id));
  for (const citation of absent) {
    const { text, target } = citation.reference;
    const mention = mentions.of(citation.subject, citation.reference);
    const removals = manifestsFor(citation, everManifests, view)
      .flatMap((path) => removalsOfEntry(target, log.changesTo(path), history))
      .sort((a, b) => a.change.commit.index - b.change.commit.index);
    const removal = removals.find(({ change }) => !mention.seen.has(change.commit)) ?? removals[0];
    const [manifest] = manifestsFor(citation, manifests, view);
    if (removal) {
      const { successor: name, change } = removal;
      // `npm test` needs no `run`, but a script of another name does.
      const start = text.slice(0, -target.length).replace(/^npm +$/, 'npm run ');
      const next =
        name !== null && holds(citation, name) ? { name, text: start + name, isCertain: true } : null;
      outcomes.set(citation, {
        code: 'cited_command_gone',
        target: change.path,
        removedBy: change.commit,
        times: timesInARow(
          log,
          removals.flatMap((one) => (one.change.path === change.path ? one.change.commit : [])),
        ),
        signals: timingSignals(change.commit, mention),
        ...goneOrMoved(`the script ${target} of ${change.path}`, next, 'is now'),
      });
    } else if (!mention.isKnown || !hasAllVersions) outcomes.set(citation, uncheckedIn(view.repo));
    else if (manifest === undefined || !mustBeScript(citation, isInSubmodule)) outcomes.set(citation, ABSENT);
    else
      outcomes.set(citation, {
        status: 'missing',
        code: 'cited_command_gone',
        target: manifest,
        message: `no package.json has a script ${target}`,
        // A guide may tell of a script in the reader's own project.
        signals: isAgentFile(citation.subject.note.path) ? [] : ['never-held'],
      });
  }
}
