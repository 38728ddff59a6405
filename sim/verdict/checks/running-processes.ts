import { NONE, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { SparseColumn } from '../../../src/support/sparse-column.js';

/** The workers on which each task has a process now. Most tasks have at most one, which takes no object. */
export class RunningProcesses {
  private readonly firstWorkers: SparseColumn = new SparseColumn(NONE);
  private readonly otherCounts: Map<TaskId, Map<WorkerId, number>> = new Map();

  started(task: TaskId, worker: WorkerId): void {
    if (this.firstWorkers.get(task) === NONE) {
      this.firstWorkers.set(task, worker);
    } else {
      this.countOther(task, worker, 1);
    }
  }

  ended(task: TaskId, worker: WorkerId): void {
    if (this.firstWorkers.get(task) === worker) {
      this.firstWorkers.set(task, NONE);
    } else {
      this.countOther(task, worker, -1);
    }
  }

  workersOf(task: TaskId): WorkerId[] {
    const workers = [this.firstWorkers.get(task), ...(this.otherCounts.get(task)?.keys() ?? [])];
    return workers.filter((worker) => worker !== NONE);
  }

  private countOther(task: TaskId, worker: WorkerId, change: 1 | -1): void {
    const counts = getOrCreate(this.otherCounts, task, () => new Map<WorkerId, number>());
    const count = (counts.get(worker) ?? 0) + change;
    if (count > 0) {
      counts.set(worker, count);
    } else if (counts.delete(worker) && counts.size === 0) {
      this.otherCounts.delete(task);
    }
  }
}
