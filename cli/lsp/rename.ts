import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RenameFilesParams } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { unique } from '../../shared/base/collections';
import { realPath } from '../../shared/base/paths';
import { planRename } from '../../shared/engine/project/rename';
import type { RenameEdits } from '../../shared/engine/project/rename';
import { rangeOf } from './diagnostics';
import { fileOf } from './documents';
import type { Documents } from './documents';
import type { VersionedEdits } from './fixes';

/** It is a symlink itself that is renamed, and not its target. */
function entryOf(uri: string): string | null {
  const file = fileOf(uri);
  return file && join(realPath(dirname(file)), basename(file));
}

/** Null when the document has been edited since the plan was made. */
function toVersionedEdits({ file, text, edits }: RenameEdits, documents: Documents): VersionedEdits | null {
  const open = documents.all.find((one) => one.file === file)?.document;
  if (open && open.getText() !== text) return null;
  // An editor drops the byte order mark of a file as it opens it.
  const skipped = !open && text.startsWith('\uFEFF') ? 1 : 0;
  const document = open ?? TextDocument.create(pathToFileURL(file).href, 'markdown', 0, text.slice(skipped));
  const moved = edits.map(({ start, end, text: newText }) => ({
    range: rangeOf(document, { start: start - skipped, end: end - skipped }),
    newText,
  }));
  documents.repairs.offer(file, document.getText(), TextDocument.applyEdits(document, moved));
  return { uri: document.uri, version: open?.version ?? null, edits: moved };
}

/** The edits that keep the Markdown true through a rename that the editor is about to make. */
export async function editsForRename(
  { files }: RenameFilesParams,
  documents: Documents,
): Promise<VersionedEdits[]> {
  const renames = files.flatMap(({ oldUri, newUri }) => {
    const [from, to] = [entryOf(oldUri), entryOf(newUri)];
    return from && to ? { from, to } : [];
  });
  const unsaved = new Map(documents.all.map(({ file, document }) => [file, document.getText()]));
  // A vault outside the repo is known only through those of its notes that are open.
  const own = renames.flatMap(({ from }) => documents.projectOf(from) ?? []);
  const plans = new Map<string, RenameEdits>();
  try {
    for (const watched of unique([...own, ...documents.projects.awake])) {
      watched.flush();
      for (const plan of await watched.project.use((workspace) => planRename(workspace, renames, unsaved)))
        if (!plans.has(plan.file)) plans.set(plan.file, plan);
    }
  } finally {
    documents.release();
  }
  return [...plans.values()].flatMap((plan) => toVersionedEdits(plan, documents) ?? []);
}
