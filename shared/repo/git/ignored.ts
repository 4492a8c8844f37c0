import { homedir } from 'node:os';
import { join } from 'node:path';
import ignore from 'ignore';
import type { Ignore } from 'ignore';
import { getOrAdd } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import type { PathTest } from '../../base/globs';
import { eachPaced } from '../../base/pace';
import { isFolder, optionalText, resolveUserPath } from '../../base/paths';
import { plainText } from '../../base/text';
import { checkoutAt } from './checkout';
import { knownConfig } from './config';
import type { Git } from './git';

async function readSettings(git: Git): Promise<{ excludesFile: string; ignoreCase: boolean }> {
  const settings = new Map(await knownConfig(git));
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  return {
    excludesFile: resolveUserPath(git.folder, settings.get('core.excludesfile') ?? usual),
    ignoreCase: /^(?:true|yes|on|1)$/i.test(settings.get('core.ignorecase') ?? ''),
  };
}

/** The patterns of a `.gitignore` in some folder, written so that they mean the same at the root. */
function patternsFromRoot(folder: string, text: string): string[] {
  const base = folder.replace(/[\\*?[\]]/g, '\\$&');
  return plainText(text)
    .split('\n')
    .filter((line) => line.trim() !== '' && !line.startsWith('#'))
    .map((line) => {
      const [, negation = '', pattern = ''] = /^(!?)(.*)/.exec(line) ?? [];
      const isAnchored = /\/./.test(pattern.trimEnd());
      return `${negation}/${base}${isAnchored ? '' : '**/'}${pattern.replace(/^\//, '')}`;
    });
}

async function readIgnoreTest(git: Git): Promise<PathTest> {
  const { excludesFile, ignoreCase } = await readSettings(git);
  const excludeFile = join(checkoutAt(git.folder)?.commonDir ?? git.folder, 'info/exclude');
  const options = { ignoreCase, allowRelativePaths: true };
  const general = ignore(options).add(optionalText(excludesFile)).add(optionalText(excludeFile));
  const byFolder = new Map<string, Ignore>();
  // The last pattern that matches decides, so those of a folder are added after those of the folders above it.
  const rulesFor = (path: string): Ignore => {
    if (path === '') return general;
    const folder = path.replace(/[^/]*\/?$/, '');
    return getOrAdd(byFolder, folder, () => {
      const text = optionalText(join(git.folder, folder, '.gitignore'));
      const above = rulesFor(folder);
      return text === ''
        ? above
        : ignore(options)
            .add(above)
            .add(folder === '' ? text : patternsFromRoot(folder, text));
    });
  };
  return (path) =>
    path !== '' && rulesFor(path).ignores(isFolder(join(git.folder, path)) ? `${tidyPath(path)}/` : path);
}

const tests = new WeakMap<Git, Promise<PathTest>>();

/**
 * Tells whether git ignores a path, whether or not it exists. `git check-ignore` would say the same, but an editor
 * asks about each half-typed link, and must not start a process for it.
 */
export function ignoreTest(git: Git): Promise<PathTest> {
  return getOrAdd(tests, git, () => readIgnoreTest(git));
}

export async function findIgnored(git: Git, paths: readonly string[]): Promise<Set<string>> {
  const ignored = new Set<string>();
  if (paths.length === 0) return ignored;
  const [isIgnored, { pace = () => undefined }] = [await ignoreTest(git), git.options];
  await eachPaced(paths, 'Checking references', pace, (path) => isIgnored(path) && ignored.add(path));
  return ignored;
}
