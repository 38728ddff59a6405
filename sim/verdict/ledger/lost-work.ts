import type { TaskId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { SUCCESS_CODE, type TraceRecord } from '../../trace/record.js';

/** An attempt whose processes have not all ended. */
interface EndingAttempt {
  readonly attempt: number;
  succeededCoreUs: number;
  hasFailed: boolean;
}

/** The core time of attempts that failed, were killed or lost a worker. One such process wastes all of its attempt. */
export class LostWork {
  coreUs: number = 0;
  private readonly ending: Map<TaskId, EndingAttempt[]> = new Map();

  /** The time before the end of the warm-up is left out. */
  constructor(private readonly tasks: { readonly warmUpEndUs: number }) {}

  /** `othersRunning` counts the task's processes that go on. */
  processEnded(record: TraceRecord, othersRunning: number): void {
    const hasFailed = record.reason !== SUCCESS_CODE;
    if (othersRunning === 0 && (this.ending.size === 0 || !this.ending.has(record.task))) {
      this.coreUs += hasFailed ? this.coreUsOf(record) : 0;
    } else {
      this.partEnded(record, hasFailed, othersRunning);
    }
  }

  private partEnded(record: TraceRecord, hasFailed: boolean, othersRunning: number): void {
    const coreUs = this.coreUsOf(record);
    const attempt = this.endingAttempt(record);
    attempt.hasFailed ||= hasFailed;
    if (attempt.hasFailed) {
      this.coreUs += coreUs + attempt.succeededCoreUs;
      attempt.succeededCoreUs = 0;
    } else {
      attempt.succeededCoreUs += coreUs;
    }
    if (othersRunning === 0) {
      this.ending.delete(record.task);
    }
  }

  private coreUsOf({ code: cores, value: ranUs, timeUs }: TraceRecord): number {
    return cores * Math.min(ranUs, Math.max(0, timeUs - this.tasks.warmUpEndUs));
  }

  private endingAttempt({ task, id, detail: rank }: TraceRecord): EndingAttempt {
    // The parts of an attempt on several workers have consecutive ids.
    const attempt = id - rank;
    const attempts = getOrCreate(this.ending, task, () => []);
    let ending = attempts.find((candidate) => candidate.attempt === attempt);
    if (ending === undefined) {
      ending = { attempt, succeededCoreUs: 0, hasFailed: false };
      attempts.push(ending);
    }
    return ending;
  }
}
