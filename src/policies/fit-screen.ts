import { needsAtLeast } from '../protocol/capacity.js';
import { NONE, type TaskId } from '../protocol/ids.js';
import type { TaskSpec } from '../protocol/task.js';
import { Lanes } from './lanes.js';

/** All queued tasks by their demands alone. It tells when the rest of an offer is useless, however many pools wait. */
export class FitScreen {
  private readonly lanes: Lanes = new Lanes();
  /** Demands for which this offer had no room. */
  private readonly refused: TaskSpec[] = [];

  add(task: TaskId, spec: TaskSpec, order: number): void {
    this.lanes.add(task, spec, order);
  }

  remove(spec: TaskSpec, order: number): void {
    this.lanes.remove(spec, order);
  }

  beginOffer(): void {
    this.refused.length = 0;
  }

  noteNoRoom(spec: TaskSpec): void {
    if (!this.isRuledOut(spec)) {
      this.refused.push(spec);
    }
  }

  mayAnyFit(freeCores: number): boolean {
    const lanes = this.lanes;
    lanes.rewind(freeCores);
    while (lanes.task !== NONE && this.isRuledOut(lanes.spec)) {
      lanes.advance('no-room');
    }
    return lanes.task !== NONE;
  }

  private isRuledOut(spec: TaskSpec): boolean {
    return this.refused.some((refused) => needsAtLeast(spec, refused));
  }
}
