/**
 * Called all through long work, with the stage and how far it has come. A host that must stay
 * responsive returns a promise now and then, and the work waits for it.
 */
export type Pace = (stage: string, done: number, total: number) => Promise<void> | undefined;

export async function eachPaced<T>(
  items: readonly T[],
  stage: string,
  pace: Pace,
  work: (item: T) => void,
): Promise<void> {
  let done = 0;
  for (const item of items) {
    work(item);
    const pause = pace(stage, ++done, items.length);
    if (pause) await pause;
  }
}
