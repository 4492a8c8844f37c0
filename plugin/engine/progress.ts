import { debounce } from 'obsidian';
import type { Pace } from '../../shared/base/pace';
import { ProgressLine, READING_HISTORY, WRITING_FILES } from '../../shared/base/progress';
import { Listeners } from './listeners';

/** A piece of work that someone is waiting for, and how far it is. */
export class Activity {
  private readonly line = new ProgressLine();
  private stage = '';

  /** `title` is such as "Auditing". */
  constructor(readonly title: string) {}

  /** From 0 to 1, or null where that is not known. */
  get share(): number | null {
    return this.line.share;
  }

  /** A long stage that is over would look stuck, so the short ones after it are named. */
  get text(): string {
    const isInLongStage =
      this.share !== null || this.stage === READING_HISTORY || this.stage === WRITING_FILES;
    return isInLongStage ? this.line.text : this.stage || 'Starting';
  }

  report(stage: string, done: number, total: number): void {
    this.stage = stage;
    this.line.report(stage, done, total);
  }
}

/** Each change has the window drawn again, which takes time from the work. */
const TELL_MS = 200;

/** What the guard is doing. Of two pieces of work, such as an audit and an Undo, the later one is shown. */
export class Progress {
  readonly changes = new Listeners();
  private readonly running: Activity[] = [];
  private readonly tellSoon = debounce(() => this.activity && this.changes.call(), TELL_MS, false);

  get activity(): Activity | undefined {
    return this.running.at(-1);
  }

  async during<T>(title: string, work: () => Promise<T>): Promise<T> {
    const activity = new Activity(title);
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
    if (!this.activity) return;
    this.activity.report(stage, done, total);
    if (stage === WRITING_FILES) this.changes.call();
    else this.tellSoon();
  }
}
