import { posix } from 'node:path';
import type { PathTest } from '../../base/globs';
import { tidyPath } from '../../base/globs';
import { readFacts, versionsWhere } from '../../references/entry-history';
import { readManifests } from '../../references/manifests';
import { projectNames } from '../../references/not-ours';
import { oncePerState } from '../../references/repo-view';
import type { RepoView } from '../../references/repo-view';
import { declaresOwnNames } from '../../repo/code/file-kinds';
import { hasScripts, loadScripts } from '../command/scripts';

/** These start the program that follows them, after any options of their own. */
const LAUNCHER =
  /^(?:sudo|env|time|exec|run|x|dlx|npx|bunx|uvx?|pipx|poetry|bundle|npm|pnpm|yarn|bun|deno|node|tsx|ts-node|python[\d.]*|ruby|php|bash|sh|zsh|cargo|go)$/;
/** Where Go, Rust and others keep a program, under its name. */
const PROGRAM_FILE = /(?:^|\/)(?:cmd|bin|exe)\/([\w-]+)/;
const SCRIPT_FILE =
  /^(?![/~$]|.*node_modules\/)(?:[\w.]\S*\/\S*|\.|\S+\.(?:[cm]?[jt]s|py|sh|rb|php|go|ps1))$/;

/**
 * Gives a test of whether a flag goes to one of the project's own programs, from the words before it. `git push` and
 * `pnpm --filter` fail it. `shop sync`, `npx shop`, `./scripts/a.sh`, `python -m shop` and `cargo run --` pass.
 */
export const ownProgramTest = oncePerState(
  async (view): Promise<(commandLine: readonly string[]) => boolean> => {
    const { revision, files } = await view.present();
    const own = (test: PathTest): [id: string, path: string][] =>
      versionsWhere(revision.files, (path) => test(path) && declaresOwnNames(path));
    const manifests = [...(await readManifests(view))].flatMap(([path, one]) =>
      one && declaresOwnNames(path) ? one : [],
    );
    const programs = new Set([
      ...projectNames(view.repo),
      ...manifests.flatMap(({ name = '', programs: installed = [] }) => [
        name,
        posix.basename(name),
        ...installed,
      ]),
      ...own((path) => PROGRAM_FILE.test(path)).flatMap(([, path]) => PROGRAM_FILE.exec(path)?.[1] ?? []),
    ]);
    const versions = own((path) => hasScripts(path, 'npm'));
    const scripts = [...(await loadScripts(view, versions)).values()];
    const isModule = (word: string): boolean =>
      ['.py', '/__main__.py'].some((end) => files.endingIn(word.replaceAll('.', '/') + end).length > 0);

    const isOwn = (words: readonly string[], followsScripts: boolean): boolean => {
      for (const [index, word] of words.entries()) {
        const previous = words[index - 1];
        if (previous === '-m') return isModule(word);
        if (programs.has(word.replace(/(?<=.)@.*/, '')) && !previous?.startsWith('-')) {
          // What follows a `--` is handed on to another program, but a launcher takes that `--` for itself.
          return index > 0 || !words.includes('--');
        }
        if (word === '--') return words[0] === 'cargo' && words[1] === 'run';
        if (
          LAUNCHER.test(word) ||
          word.startsWith('-') ||
          (words[0] === 'cargo' && previous?.startsWith('-'))
        )
          continue;
        const bodies = followsScripts && index > 0 ? scripts.flatMap((one) => one.get(word) ?? []) : [];
        if (bodies.length === 0) return SCRIPT_FILE.test(word);
        // A script hands its flags to its last command.
        return bodies.some((body) =>
          isOwn(
            body
              .split(/&&|;/)
              .at(-1)
              ?.match(/(?<!\S)[^\s=]+(?!\S)/g) ?? [],
            false,
          ),
        );
      }
      return false;
    };
    return (commandLine) => commandLine.length === 0 || isOwn(commandLine, true);
  },
);

/** Of some words, those that name a shell script which only starts another program with the same arguments. */
export async function findWrappers(view: RepoView, words: readonly string[]): Promise<Set<string>> {
  const { files } = (await view.present()).revision;
  const scripts = words.flatMap((word) => {
    const id = files.get(tidyPath(word));
    return id === undefined ? [] : [[id, word] as const];
  });
  const handsOn = await readFacts(view, 'wrappers', scripts, (code) => /^\s*exec .*"\$@"/m.test(code));
  return new Set(scripts.flatMap(([id, word]) => (handsOn.get(id) ? word : [])));
}
