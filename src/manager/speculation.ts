import { NONE, type TimerId } from '../protocol/ids.js';
import { getOrCreate } from '../support/maps.js';
import type { Attempt } from './records.js';
import type { ManagerState } from './state.js';

interface StageTimes {
  finished: number;
  totalUs: number;
}

/** Finds stragglers: attempts that are much older than those of their stage that have finished. */
export class Speculation {
  private readonly times: Map<number, StageTimes> = new Map();
  /** By stage, the attempts that have no copy, oldest first. */
  private readonly uncopied: Map<number, Set<Attempt>> = new Map();
  private timer: TimerId = NONE;

  constructor(private readonly state: ManagerState) {}

  launched(attempt: Attempt): void {
    if (attempt.spec.workers === 1) {
      getOrCreate(this.uncopied, attempt.spec.stage, () => new Set<Attempt>()).add(attempt);
    }
  }

  succeeded(attempt: Attempt): void {
    const times = getOrCreate(this.times, attempt.spec.stage, () => ({ finished: 0, totalUs: 0 }));
    times.finished += 1;
    times.totalUs += this.state.outbox.nowUs - attempt.sentAtUs;
    this.uncopied.get(attempt.spec.stage)?.delete(attempt);
  }

  /** Offers spare cores to the stragglers, and sees to it that a pass comes when the next attempt becomes one. */
  review(startCopy: (straggler: Attempt) => boolean): void {
    const { outbox, ready, workers } = this.state;
    outbox.cancel(this.timer);
    if (ready.queuedCount > 0 || workers.freeCores === 0) {
      return;
    }
    let nextDueUs = Infinity;
    for (const [stage, attempts] of this.uncopied) {
      nextDueUs = Math.min(nextDueUs, this.reviewStage(attempts, this.stragglerAgeUs(stage), startCopy));
      if (attempts.size === 0) {
        this.uncopied.delete(stage);
      }
    }
    if (nextDueUs !== Infinity) {
      this.timer = outbox.after(nextDueUs - outbox.nowUs, () => undefined);
    }
  }

  /** Returns when the next of these attempts becomes a straggler. */
  private reviewStage(
    attempts: Set<Attempt>,
    stragglerAgeUs: number,
    startCopy: (straggler: Attempt) => boolean,
  ): number {
    for (const attempt of attempts) {
      const isLive = attempt.worker.attempts.find(attempt.id) !== undefined;
      if (isLive && attempt.sentAtUs + stragglerAgeUs > this.state.outbox.nowUs) {
        return attempt.sentAtUs + stragglerAgeUs;
      }
      if (!isLive || startCopy(attempt)) {
        attempts.delete(attempt);
      }
    }
    return Infinity;
  }

  private stragglerAgeUs(stage: number): number {
    const { slowdown, minFinished } = this.state.settings.speculation;
    const times = this.times.get(stage);
    if (times === undefined || times.finished < minFinished) {
      return Infinity;
    }
    return Math.max(1, Math.ceil((slowdown * times.totalUs) / times.finished));
  }
}
