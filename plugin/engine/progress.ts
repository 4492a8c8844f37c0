import type { Pace } from '../../shared/base/pace';
import { ProgressLine, WRITING_FILES } from '../../shared/base/progress';
import { Listeners } from './listeners';

/** A piece of work that someone is waiting for, and how far it is. */
export interface Activity {
  /** Such as "Auditing". */
  readonly title: string;
  readonly line: ProgressLine;
}

/** Each change has the window drawn again, which takes time from the work. */
const TELL_MS = 200;

/** What the guard is doing. Of two pieces of work, such as an audit and an Undo, the later one is shown. */
export class Progress {
  readonly changes = new Listeners();
  private readonly running: Activity[] = [];
  private toldAt = -Infinity;

  get activity(): Activity | undefined {
    return this.running.at(-1);
  }

  async during<T>(title: string, work: () => Promise<T>): Promise<T> {
    const activity = { title, line: new ProgressLine() };
    this.running.push(activity);
    this.changes.call();
    try {
      return await work();
    } finally {
      this.running.remove(activity);
      this.changes.call();
    }
  }

  /** Work that nobody waits for, such as the check of a draft, has no activity and is not shown. */
  report(...[stage, done, total]: Parameters<Pace>): void {
    this.activity?.line.report(stage, done, total);
    const now = performance.now();
    if (!this.activity || (now - this.toldAt < TELL_MS && stage !== WRITING_FILES)) return;
    this.toldAt = now;
    this.changes.call();
  }
}
