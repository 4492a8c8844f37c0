import { RE2JS } from 're2js';
import { messageOf } from '../../base/errors';
import { EvidenceFault } from './fault';
import { MAX_PATTERN_LENGTH } from './pattern-text';

const MAX_PROGRAM_SIZE = 2000;
/** The most steps that one line may take. A search can be stopped only between lines. */
const MAX_STEPS = 50_000_000;
/** A bracket expression, an escape, the start of an extension of Perl's, or an interval with no lower bound. */
const PIECE = /\[\^?\]?(?:\[:[a-z]+:\]|[^\]])*\]|\\.|\(\?|\{,(?=\d+\})/gs;

export const TOO_SLOW = 'is too slow; search fewer files, or for more literal text';

/** Rewrites one piece of POSIX syntax for RE2. What grep would silently read otherwise than was meant is refused. */
function translate(piece: string): string {
  if (piece.startsWith('[')) return piece.replaceAll('\\', '\\\\');
  if (piece === '{,') return '{0,';
  if (piece === '\\<' || piece === '\\>') return '\\b';
  if (piece === '(?') throw new EvidenceFault('has "(?", which grep -E does not know; write a plain group');
  if (/^\\\d/.test(piece))
    throw new EvidenceFault('has a back-reference, which can backtrack without end; write the text out');
  if (/^\\(?![wWsSbB])[a-zA-Z]/.test(piece))
    throw new EvidenceFault(
      `has ${piece}, which grep -E does not know; write [0-9], [[:space:]] or the like`,
    );
  return piece;
}

/** Reads a regular expression as `grep -E` does. RE2 runs it, which never backtracks and is the same on every system. */
export function compilePattern(pattern: string): (line: string) => boolean {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new EvidenceFault(`is over ${MAX_PATTERN_LENGTH} characters; shorten it`);
  const translated = pattern.replace(PIECE, translate).replaceAll('\n', '|');
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(translated);
  } catch (error) {
    const cause = /: ([^:]+)/.exec(messageOf(error))?.[1] ?? 'bad syntax';
    throw new EvidenceFault(
      `is no regular expression (${cause}); put a backslash before a literal ( [ * + or ?`,
    );
  }
  const size = compiled.programSize();
  if (size > MAX_PROGRAM_SIZE) throw new EvidenceFault(TOO_SLOW);
  return (line) => {
    if (line.length * size > MAX_STEPS) throw new EvidenceFault(TOO_SLOW);
    return compiled.test(line);
  };
}
