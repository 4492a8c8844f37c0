import { ViewPlugin } from '@codemirror/view';
import { MarkdownView } from 'obsidian';
import type { Editor, Plugin } from 'obsidian';
import type { NoteActions } from '../actions/note-actions';
import { addCommand } from '../commands';
import type { Guard } from '../engine/guard';
import { addToMenu } from '../ui/elements';
import { ReferenceCard } from './card';
import { EditorUnderlines } from './editor';
import { marksField } from './marks';
import { SectionUnderlines } from './reading';

/** Underlines broken references in every editor and reading view, as a spelling checker does. */
export function addUnderlines(plugin: Plugin, guard: Guard, notes: NoteActions): void {
  const { workspace } = plugin.app;
  const context = { guard, notes, card: plugin.addChild(new ReferenceCard()) };
  const editors = new Set<EditorUnderlines>();
  const underlinesOf = (editor: Editor | undefined): EditorUnderlines | undefined =>
    [...editors].find((one) => one.editor === editor && one.hasMarks());

  const forEachEditor = ViewPlugin.define((view) => {
    const underlines: EditorUnderlines = new EditorUnderlines(view, context, () =>
      editors.delete(underlines),
    );
    editors.add(underlines);
    return underlines;
  });
  plugin.registerEditorExtension([marksField, forEachEditor]);
  plugin.registerMarkdownPostProcessor((element, section) =>
    section.addChild(new SectionUnderlines(element, section, context)),
  );

  addCommand(plugin, 'next-reference', 'Go to the next broken reference', () => {
    const view = workspace.getActiveViewOfType(MarkdownView);
    const underlines = view?.getMode() === 'source' ? underlinesOf(view.editor) : undefined;
    return underlines ? { run: () => underlines.goToNext() } : null;
  });
  plugin.registerEvent(
    workspace.on('editor-menu', (menu, editor) => {
      for (const offered of underlinesOf(editor)?.menuActions() ?? []) addToMenu(menu, offered);
    }),
  );
}
