import { groupBy } from '../../base/collections';
import { oneLine, someOf } from '../../base/text';
import type { CheckReport } from '../../engine/check-files';
import type { Diagnostic } from '../../references/diagnostic';
import { isCertain } from '../../references/diagnostic';

function describe({ kind, message, text, successor, guess }: Diagnostic): string {
  if (kind === 'statement') return `"${oneLine(text, 60)}": ${oneLine(message, 220)}`;
  const replacement = successor ?? guess;
  const said = message.includes(text) || replacement !== undefined ? message : `${text}: ${message}`;
  if (replacement === undefined || message.includes(replacement)) return oneLine(said, 280);
  return `${oneLine(said, 200)} (${successor === undefined ? 'perhaps' : 'write'} ${oneLine(replacement, 120)})`;
}

/** Says what is wrong with a reference, how sure that is, and what to put in its place where that is known. */
export function whatIsWrong(diagnostic: Diagnostic): string {
  return `${isCertain(diagnostic) ? '' : 'likely: '}${describe(diagnostic)}`;
}

/** Says which files could not be checked, and why. */
export function uncheckedLines(unchecked: CheckReport['unchecked']): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)]
    .slice(0, 2)
    .map(([reason, files]) =>
      oneLine(
        `Left unchecked: ${someOf(files.map(({ path }) => path))}, because ${reason}. ${files[0]?.hint ?? ''}`,
        600,
      ),
    );
}
