import { relative } from 'node:path';
import { getOrAdd } from '../../shared/base/collections';
import { tidyPath } from '../../shared/base/globs';
import { carryVerdicts } from '../../shared/engine/review/carry';
import { applyPlan } from '../../shared/vault/plan';
import type { Planned } from '../../shared/vault/plan';
import type { OpenDocument } from './open-document';

/** The whole text of a document, on each side of a repair. */
interface Repair {
  readonly before: string;
  readonly after: string;
}

const linesOf = (text: string): string[] => text.split(/\r?\n/);

/** Whether a text still has the lines that a repair wrote. */
function standsIn(text: string, { before, after }: Repair): boolean {
  const known = new Set([...linesOf(before), ...linesOf(text)]);
  return linesOf(after).every((line) => known.has(line));
}

/**
 * Lets a verdict outlast the repair of its block, as `obsx repair` does. An editor does not say which edit the user
 * took, so that is told from the text. Nothing is recorded until the text is saved, since it may yet be thrown away.
 */
export class Repairs {
  private readonly offered = new Map<string, { readonly before: string; readonly afters: Set<string> }>();
  private readonly taken = new Map<string, Repair[]>();

  offer(file: string, before: string, after: string): void {
    if (this.offered.get(file)?.before !== before) this.offered.set(file, { before, afters: new Set() });
    this.offered.get(file)?.afters.add(after);
  }

  noteText(file: string, text: string): void {
    const offered = this.offered.get(file);
    if (!offered?.afters.has(text)) return;
    this.offered.delete(file);
    const taken = getOrAdd(this.taken, file, () => []);
    // Repairs that follow each other are one, since the second may rewrite a line of the first.
    const earlier = taken.at(-1)?.after === offered.before ? taken.pop() : undefined;
    taken.push({ before: (earlier ?? offered).before, after: text });
  }

  forget(file: string): void {
    this.offered.delete(file);
    this.taken.delete(file);
  }

  /** For a document that has just been saved. */
  async carryVerdicts({ document, file, watched }: OpenDocument): Promise<void> {
    const standing = this.taken.get(file)?.filter((repair) => standsIn(document.getText(), repair)) ?? [];
    this.taken.delete(file);
    for (const { before, after } of standing)
      await watched.project.use(async (workspace) => {
        const note = workspace.notes.parse(tidyPath(relative(workspace.vault.root, file)), before);
        const plan = async (): Promise<Planned> => ({
          plan: await carryVerdicts(workspace, [{ note, text: after }]),
        });
        await applyPlan(workspace.vault, await plan(), plan);
      });
  }
}
