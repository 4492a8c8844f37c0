/** One argument for sh, bash or zsh. Git runs its hooks with such a shell on Windows too. */
export function quoteForPosix(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A word that no Windows shell splits or changes. PowerShell splits one like `-a.b` at the dot. */
const PLAIN_ON_WINDOWS = /^(?:[\w./][\w./:-]*|--?\w[\w-]*)$/;

/** One argument for PowerShell, which also takes curly apostrophes for quotes. */
export function quoteForPowerShell(word: string): string {
  return PLAIN_ON_WINDOWS.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}

/** One argument for cmd, which has no way to keep `%NAME%` from standing for a variable of that name. */
export function quoteForCmd(word: string): string {
  if (PLAIN_ON_WINDOWS.test(word)) return word;
  // Backslashes are special only before a quote, where they have to be doubled.
  return `"${word.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
}

/**
 * One argument for a Windows shell that is not known. Double quotes mean the same in cmd, PowerShell and
 * Git Bash, unless the word holds `$`, a backtick or a double quote. No spelling of such a word suits them
 * all, so it gets that of PowerShell, the default shell, which would otherwise run parts of it.
 */
export function quoteForWindows(word: string): string {
  return /[$`"\u201c-\u201e]/.test(word) ? quoteForPowerShell(word) : quoteForCmd(word);
}

/** One argument of a command that is printed for someone to run on this machine. */
export function shellQuote(word: string): string {
  return process.platform === 'win32' ? quoteForWindows(word) : quoteForPosix(word);
}

/** A `fix` as messages show it. In JSON it has the long form of a command, which programs rely on. */
export function inShortForm(fix: string): string {
  return fix.replace(/^obsx creation /, 'obsx ');
}
