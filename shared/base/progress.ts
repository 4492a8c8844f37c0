export const READING_HISTORY = 'Reading history';
export const READING_COMMITS = 'Reading commits';
export const WRITING_FILES = 'Writing files';

/** The stages that can take long, in the order in which a run goes through them. */
const LONG_STAGES = [
  'Reading files',
  'Reading notes',
  'Finding references',
  READING_HISTORY,
  'Judging notes',
  'Looking for likely commits',
  'Triaging',
  WRITING_FILES,
];

/** What a run is doing, as one line that only moves forward, although the work goes back and forth between stages. */
export class ProgressLine {
  private reached = { rank: -1, done: 0, total: 0 };

  /** For the reading of history, `done` is in bytes, and no total is known. */
  report(stage: string, done: number, total: number): void {
    const rank = LONG_STAGES.indexOf(stage);
    const { reached } = this;
    if (rank > reached.rank || (rank === reached.rank && done > reached.done))
      this.reached = { rank, done, total };
  }

  /** How much of the stage is done, from 0 to 1. Null where that is not known, or other work has followed it. */
  get share(): number | null {
    const { done, total } = this.reached;
    return done < total ? done / total : null;
  }

  get text(): string {
    const { rank, done, total } = this.reached;
    const stage = LONG_STAGES[rank] ?? 'Working';
    if (stage === READING_HISTORY) return `${stage}: ${Math.ceil(done / 1e6)} MB`;
    return total > 0 && rank !== -1 ? `${stage}: ${done} of ${total}` : stage;
  }
}
