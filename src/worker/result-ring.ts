import { type AttemptId, type FileId, NONE, type TaskId } from '../protocol/ids.js';
import type { Result } from '../protocol/messages.js';
import type { Outcome } from '../protocol/reasons.js';

type Remembered = Pick<Result, 'task' | 'attempt' | 'outcome' | 'file'>;

/**
 * A worker's results since its last turnover, and those of the turn before. A turn is one result for each core.
 * Each object is one place in the ring, and the ring is known by the place that is written next.
 */
export class ResultRing {
  task: TaskId = NONE;
  attempt: AttemptId = NONE;
  outcome: Outcome = 'success';
  file: FileId = NONE;
  private next: ResultRing = this;

  constructor(
    private readonly cores: number,
    private readonly position: number = 0,
  ) {}

  /** Returns the place to write next. The ring grows to two turns, and is then written over. */
  add({ task, attempt, outcome, file }: Remembered): ResultRing {
    if (this.attempt === NONE && this.position + 1 < 2 * this.cores) {
      this.grow();
    }
    this.task = task;
    this.attempt = attempt;
    this.outcome = outcome;
    this.file = file;
    return this.next;
  }

  /** Oldest first. */
  list(): Remembered[] {
    const { position, cores } = this;
    const inThisTurn = position % cores || cores;
    const all: ResultRing[] = this.attempt === NONE ? [] : [this];
    for (let place = this.next; place !== this; place = place.next) {
      all.push(place);
    }
    return all.slice(-(cores + inThisTurn));
  }

  private grow(): void {
    const added = new ResultRing(this.cores, this.position + 1);
    added.next = this.next;
    this.next = added;
  }
}
