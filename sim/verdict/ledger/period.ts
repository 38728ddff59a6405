import { NONE } from '../../../src/protocol/ids.js';
import type { TaskLedger } from './task-ledger.js';

/** The time that the figures cover: from the first submission or the end of the warm-up, to the last final state. */
export class Period {
  constructor(private readonly tasks: TaskLedger) {}

  /** Infinity until a task has been submitted. */
  get startUs(): number {
    const { firstSubmitUs } = this.tasks;
    return firstSubmitUs === NONE ? Infinity : Math.max(firstSubmitUs, this.tasks.warmUpEndUs);
  }

  /** How much of a span that has just ended lies within it. */
  overlapUs(fromUs: number, nowUs: number): number {
    const { endedCount, count, lastEndUs } = this.tasks;
    const untilUs = endedCount === count ? Math.min(nowUs, lastEndUs) : nowUs;
    return Math.max(0, untilUs - Math.max(fromUs, this.startUs));
  }

  lengthUs(nowUs: number): number {
    return this.overlapUs(0, nowUs);
  }
}
