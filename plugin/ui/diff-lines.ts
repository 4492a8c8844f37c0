export interface DiffLine {
  /** A gap stands between two hunks, or holds a remark such as "Binary files differ". */
  readonly kind: 'added' | 'removed' | 'context' | 'gap';
  readonly text: string;
  /** In the old file for a removed line, else in the new one. */
  readonly number: number | null;
  /** The line that this one replaced, or was replaced by. */
  counterpart?: string;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const HEADER = /^(?:diff |index |--- |\+\+\+ |$)/;

/** Reads by line, not by hunk counts, so that a diff that was cut short still shows. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let next: { removed: number; added: number } | null = null;
  let unpaired: DiffLine[] = [];
  for (const raw of diff.split('\n')) {
    const hunk = HUNK.exec(raw);
    const text = raw.slice(1);
    if (!/^[-+\\]/.test(raw)) unpaired = [];
    if (hunk) {
      if (next) lines.push({ kind: 'gap', text: '⋯', number: null });
      next = { removed: Number(hunk[1]), added: Number(hunk[2]) };
    } else if (next && raw.startsWith('-')) {
      const line: DiffLine = { kind: 'removed', text, number: next.removed++ };
      lines.push(line);
      unpaired.push(line);
    } else if (next && raw.startsWith('+')) {
      const replaced = unpaired.shift();
      if (replaced) replaced.counterpart = text;
      lines.push({ kind: 'added', text, number: next.added++, counterpart: replaced?.text });
    } else if (next && raw.startsWith(' ')) {
      next.removed++;
      lines.push({ kind: 'context', text, number: next.added++ });
    } else if (!HEADER.test(raw) && !raw.startsWith('\\')) {
      lines.push({ kind: 'gap', text: raw, number: null });
    }
  }
  return lines;
}
