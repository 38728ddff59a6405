import type { TaskId } from '../protocol/ids.js';
import type { FileSpec } from '../protocol/task.js';
import { TaskState } from '../protocol/task-state.js';
import { getOrCreate } from '../support/maps.js';
import type { FailedAttempts } from './failed-attempts.js';
import type { ManagerState } from './state.js';

interface Recomputation {
  copiesLeft: number;
  isUnderWay: boolean;
}

/** Recomputes lost files by running a copy of their producer. The copy's own lost inputs are found in turn. */
export class FileRecovery {
  private readonly byProducer: Map<TaskId, Recomputation> = new Map();

  constructor(
    private readonly state: ManagerState,
    private readonly failedAttempts: FailedAttempts,
  ) {}

  /** Makes sure that the file is being recomputed. Returns false if it cannot be. */
  recover(file: FileSpec): boolean {
    const { tasks, ready, replicas, outbox } = this.state;
    const recomputation = this.recomputationOf(file.producer);
    if (recomputation.isUnderWay || recomputation.copiesLeft === 0) {
      return recomputation.isUnderWay;
    }
    const copy = this.addCopy(file.producer);
    // Made again on a worker that could not serve it, the file would be just as far out of reach.
    for (const worker of replicas.recordOf(file).unfetchableFrom ?? []) {
      this.failedAttempts.avoid(copy, worker);
    }
    outbox.emit({ kind: 'recovery', task: copy, original: file.producer, file: file.id });
    tasks.move(copy, TaskState.READY, 'input-lost', undefined, recomputation.copiesLeft);
    ready.enqueue(copy);
    return true;
  }

  addCopy(producer: TaskId): TaskId {
    const { tasks, replicas } = this.state;
    const recomputation = this.recomputationOf(producer);
    const copy = tasks.addCopy(producer);
    recomputation.isUnderWay = true;
    recomputation.copiesLeft -= 1;
    for (const input of tasks.spec(copy).inputs) {
      replicas.recordOf(input).readersLeft += 1;
    }
    return copy;
  }

  copyEnded(copy: TaskId, finalState: TaskState): void {
    const { tasks, ready } = this.state;
    const recomputation = this.recomputationOf(tasks.program(copy));
    recomputation.isUnderWay = false;
    if (finalState !== TaskState.DONE) {
      recomputation.copiesLeft = 0;
    }
    for (const output of tasks.spec(copy).outputs) {
      ready.wakeReadersOf(output.id);
    }
  }

  private recomputationOf(producer: TaskId): Recomputation {
    const copiesLeft = this.state.settings.retry.maxRecoveries;
    return getOrCreate(this.byProducer, producer, () => ({ copiesLeft, isUnderWay: false }));
  }
}
