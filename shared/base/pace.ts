/**
 * Long work calls this again and again to report its progress. A host that must stay responsive,
 * as Obsidian must, returns a promise now and then, and the work pauses until that resolves.
 */
export type Pace = (stage: string, done: number, total: number) => Promise<void> | undefined;

/** Does some work for each item, and lets the host pause it between items. */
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

/** The same for work with a result. */
export async function mapPaced<T, Result>(
  items: readonly T[],
  stage: string,
  pace: Pace,
  work: (item: T) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  await eachPaced(items, stage, pace, (item) => results.push(work(item)));
  return results;
}

/** One piece of long work that yields wherever it may be paused, and returns its result. */
export type Steps<Result> = Generator<void, Result, void>;

export function finishAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** `pace` is called after each step, and after the last. */
export async function finishPaced<Result>(
  steps: Steps<Result>,
  pace: () => ReturnType<Pace>,
): Promise<Result> {
  for (;;) {
    const step = steps.next();
    const pause = pace();
    if (pause) await pause;
    if (step.done) return step.value;
  }
}
