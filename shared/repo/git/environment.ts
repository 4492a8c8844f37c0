import { dirname } from 'node:path';

/** Git sets these for its hooks. If they were passed on, every call would answer for the hook's repo. */
const REDIRECTS =
  /^GIT_(?:DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|(?:ALTERNATE_)?OBJECT_DIRECTOR(?:Y|IES)|SHALLOW_FILE|GRAFT_FILE|CONFIG|CONFIG_PARAMETERS|EXTERNAL_DIFF|DIFF_OPTS|\w+_PATHSPECS)$/i;

/** Settings for every call, which win over the repo's own. */
export const GIT_CONFIG = ['core.fsmonitor=false', 'core.quotePath=false', 'i18n.logOutputEncoding=UTF-8'];

/** The environment in which git reads the repo at `folder`, takes no lock and uses no network. */
export function gitEnvironment(folder: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name))),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    // Output comes in large pieces, and messages come in English so that they can be recognised.
    GIT_FLUSH: '0',
    LC_ALL: 'C',
    // Given a broken `.git`, git would otherwise go on upward and answer for the repo around it.
    GIT_CEILING_DIRECTORIES: dirname(folder),
    // simple-git waits 50 ms after a command that printed nothing. With this, git always names its command on stderr.
    // Someone who traces git into a file keeps that.
    GIT_TRACE: process.env.GIT_TRACE ?? '1',
  };
}

/** What git printed on stderr, without the lines that `GIT_TRACE` asked for. */
export function withoutTrace(stderr: string): string {
  return stderr.replace(/^[\d:.]+ \S+ +trace: .*\n?/gm, '');
}
