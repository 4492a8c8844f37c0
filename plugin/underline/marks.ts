import { StateEffect, StateField } from '@codemirror/state';
import type { EditorState, Range, Text } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import type { DecorationSet } from '@codemirror/view';
import { isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { tierOf } from '../engine/urgency';

/** An underline in an editor. */
export interface Mark {
  readonly from: number;
  readonly to: number;
  /** With the line and column at which it stands now. */
  readonly reference: Diagnostic;
}

interface MarkSpec {
  readonly reference: Diagnostic;
  /** How far into the underline the reference starts. */
  readonly offset: number;
}

/** `[text](`, right before a link's target. */
const LINK_START = /\[[^[\]]*\]\(<?$/;

/** Replaces all the underlines of an editor. The references must be those of its present text. */
export const setReferences = StateEffect.define<readonly Diagnostic[]>();

/** Removes the underlines that pass a test. */
export const dropMarks = StateEffect.define<(mark: Mark) => boolean>();

export function classesOf(diagnostic: Diagnostic): string[] {
  return ['fg-broken', `is-${tierOf(diagnostic)}`];
}

/** A statement is marked to the end of its block. Live preview hides the target of a link, so the link's text is underlined with it. */
function underline(doc: Text, reference: Diagnostic): Range<Decoration>[] {
  if (reference.line > doc.lines) return [];
  const line = doc.line(reference.line);
  const start = line.from + reference.column - 1;
  const end = start + reference.text.length;
  if (start === end || doc.sliceString(start, end) !== reference.text) return [];
  const offset = LINK_START.exec(line.text.slice(0, reference.column - 1))?.[0].length ?? 0;
  const spec: MarkSpec = { reference, offset };
  const to = isStatement(reference)
    ? doc.line(Math.min(reference.end_line ?? line.number, doc.lines)).to
    : end;
  return [Decoration.mark({ class: classesOf(reference).join(' '), ...spec }).range(start - offset, to)];
}

/** A keystroke only moves the underlines, and drops the one that it touches. The note is checked in the next pause. */
export const marksField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects, newDoc }) {
    const found = effects.findLast((effect) => effect.is(setReferences));
    if (found?.is(setReferences))
      return Decoration.set(
        found.value.flatMap((reference) => underline(newDoc, reference)),
        true,
      );
    const dropped = effects.find((effect) => effect.is(dropMarks));
    if (dropped?.is(dropMarks)) {
      const filter = (from: number, to: number, { spec }: Decoration): boolean =>
        !dropped.value({ from, to, reference: (spec as MarkSpec).reference });
      return marks.update({ filter });
    }
    if (changes.empty) return marks;
    return marks.update({ filter: (from, to) => !changes.touchesRange(from, to) }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** In the order of the text. */
export function marksOf(state: EditorState): Mark[] {
  const marks: Mark[] = [];
  for (const cursor = state.field(marksField).iter(); cursor.value; cursor.next()) {
    const { reference, offset } = cursor.value.spec as MarkSpec;
    const line = state.doc.lineAt(cursor.from + offset);
    const place = { line: line.number, column: cursor.from + offset - line.from + 1 };
    marks.push({ from: cursor.from, to: cursor.to, reference: { ...reference, ...place } });
  }
  return marks;
}

/** Of a link and a path in its text, the shorter one. With `element`, only a mark of its kind. */
export function markAt(state: EditorState, position: number, element?: Element): Mark | undefined {
  const around = marksOf(state)
    .filter(({ from, to }) => from <= position && position <= to)
    .filter(({ reference }) => classesOf(reference).every((name) => element?.hasClass(name) ?? true));
  return around.sort((a, b) => a.to - a.from - (b.to - b.from))[0];
}
