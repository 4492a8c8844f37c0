import { once } from '../base/once';
import { differingRanges } from '../repo/code/pieces';
import type { LoggedChange } from '../repo/git/change-log';
import { readChanges } from '../repo/git/read-changes';
import type { Sides } from '../repo/git/read-changes';
import type { Repo } from '../repo/git/repo';

/** So much of the text around a change is kept with it. */
const CONTEXT_BYTES = 400;
/** A passage ends between two words, unless there is no space within this many bytes. */
const MAX_WORD_BYTES = 200;
const SPACE = 32;

/** The passages in which a version differs from an earlier one, with a NUL between each two. */
function passagesIn(earlier: Buffer, bytes: Buffer): string {
  const betweenWords = (offset: number, step: 1 | -1): number => {
    let at = offset;
    while ((bytes[at] ?? SPACE) > SPACE && Math.abs(at - offset) < MAX_WORD_BYTES) at += step;
    return Math.max(0, at);
  };
  const passages: [start: number, end: number][] = [];
  for (const [from, to] of differingRanges(earlier, bytes)) {
    const [start, end] = [betweenWords(from - CONTEXT_BYTES, -1), betweenWords(to + CONTEXT_BYTES, 1)];
    const last = passages.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else passages.push([start, end]);
  }
  return passages.map((passage) => bytes.toString('latin1', ...passage)).join('\0');
}

/** What one version brought. */
export interface Passages {
  /** One character for each byte, which takes half the memory of a text that has a single dash or emoji. */
  readonly bytes: string;
  readonly text: () => string;
}

const stepsOf = (versions: readonly LoggedChange[]): (Sides & { key: string })[] =>
  versions.map(({ after }, index) => {
    const earlier = versions[index - 1]?.after;
    return { key: `${earlier} ${after}`, before: earlier ? [earlier] : [], after };
  });

/**
 * What each version of a note brought. A long page has hundreds of versions, and each rule asks about them. All that
 * was ever written into it is not much longer than the page, so that is read once and kept.
 */
export class NewPassages {
  private readonly byStep = new Map<string, string | null>();

  constructor(private readonly repo: Repo) {}

  /** Must have run for the versions of a note, which are oldest first, before they are asked about. */
  async load(notes: readonly (readonly LoggedChange[])[]): Promise<void> {
    const steps = notes.flatMap((versions) => stepsOf(versions).reverse());
    const unread = [...new Map(steps.map((step) => [step.key, step])).values()].filter(
      ({ key }) => !this.byStep.has(key),
    );
    const keep = ({ key, before }: (typeof steps)[number], [earlier, bytes]: readonly Buffer[]): void => {
      if (earlier && bytes)
        this.byStep.set(key, before.length === 0 ? bytes.toString('latin1') : passagesIn(earlier, bytes));
    };
    const lacking = await readChanges(this.repo, unread, keep);
    // Where this clone lacks the version before, all of the text counts as new.
    const alone = [...lacking].map((step) => ({ ...step, before: [] }));
    for (const { key } of await readChanges(this.repo, alone, keep)) this.byStep.set(key, null);
  }

  /** The first is the whole of the first version. Null stands for a version that this clone lacks. */
  of(versions: readonly LoggedChange[]): (Passages | null)[] {
    return stepsOf(versions).map(({ key }) => {
      const bytes = this.byStep.get(key);
      return typeof bytes === 'string'
        ? { bytes, text: once(() => Buffer.from(bytes, 'latin1').toString()) }
        : null;
    });
  }
}
