/** The first line that matches, outside fenced code. */
export function findOutsideCode(text: string, from: number, wanted: RegExp): RegExpExecArray | null {
  const lines = new RegExp(`^[ \\t]{0,8}(\`{3,}|~{3,})(.*)$|${wanted.source}`, 'gm');
  lines.lastIndex = from;
  let fence: string | null = null;
  for (let match = lines.exec(text); match; match = lines.exec(text)) {
    const [, marks, rest = ''] = match;
    if (marks === undefined) {
      if (fence === null) return match;
    } else if (fence === null) {
      if (!rest.includes('`')) fence = marks;
    } else if (marks.startsWith(fence) && rest.trim() === '') fence = null;
  }
  return null;
}

export function firstHeading(text: string, from: number): string | null {
  const heading = findOutsideCode(text, from, /^#{1,6}[ \t]+\S.*/);
  return heading ? heading[0].replace(/^#+/, '').trim() : null;
}
