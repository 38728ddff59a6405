import type { FileId, TaskId } from '../protocol/ids.js';
import type { Reason } from '../protocol/reasons.js';
import { ANY_WORKERS, type TaskSpec } from '../protocol/task.js';
import { TaskState } from '../protocol/task-state.js';
import type { CandidateSearch } from './candidate-search.js';
import { evictionsToFit } from './disk-space.js';
import type { Attempt } from './records.js';
import type { ManagerState } from './state.js';
import type { Transfers } from './transfers.js';
import type { WorkerRecord } from './worker-record.js';

const NO_FILES: readonly FileId[] = [];

/** The one worker of a task, or those of a task that spans several. */
export type Placed = WorkerRecord | WorkerRecord[];

/** Commits an attempt to its workers: takes their resources, orders the inputs and sends the task. */
export class Launcher {
  constructor(
    private readonly state: ManagerState,
    private readonly transfers: Transfers,
    private readonly search: Pick<CandidateSearch, 'coresOn'>,
  ) {}

  /** `reason` is what the task's move to RUNNING gives. Returns the attempt's rank 0. */
  launch(task: TaskId, spec: TaskSpec, where: Placed, reason: Reason): Attempt {
    if (Array.isArray(where)) {
      return this.launchAcross(task, spec, where, reason);
    }
    return this.launchPart(task, spec, where, spec.cores, reason, undefined);
  }

  /** For a caller that has divided the cores itself. */
  launchShares(task: TaskId, spec: TaskSpec, shares: readonly { worker: WorkerRecord; cores: number }[]): void {
    let part: Attempt | undefined;
    for (const { worker, cores } of shares) {
      part = this.launchPart(task, spec, worker, cores, 'none', part);
    }
  }

  private launchAcross(task: TaskId, spec: TaskSpec, workers: readonly WorkerRecord[], reason: Reason): Attempt {
    let part: Attempt | undefined;
    let coresLeft = spec.cores;
    const parts = workers.map((worker) => {
      const cores = spec.workers === ANY_WORKERS ? Math.min(coresLeft, this.search.coresOn(worker)) : spec.cores;
      coresLeft -= cores;
      part = this.launchPart(task, spec, worker, cores, reason, part);
      return part;
    });
    return parts[0] as Attempt;
  }

  private launchPart(
    task: TaskId,
    spec: TaskSpec,
    worker: WorkerRecord,
    cores: number,
    reason: Reason,
    previous: Attempt | undefined,
  ): Attempt {
    const { attempts, outbox, tasks } = this.state;
    outbox.sink.work('dispatch', 1);
    if (worker.capacity.diskBytes !== Infinity) {
      this.makeDiskRoom(spec, worker);
    }
    const part = attempts.open(task, spec, worker, cores, outbox.nowUs, previous);
    if (previous === undefined) {
      tasks.move(task, TaskState.RUNNING, reason, part);
    }
    this.send(part);
    return part;
  }

  private makeDiskRoom(spec: TaskSpec, worker: WorkerRecord): void {
    for (const replica of evictionsToFit(spec, worker) ?? []) {
      this.transfers.discard(replica);
    }
  }

  private send({ id, leadId, task, spec, worker, cores }: Attempt): void {
    const rank = id - leadId;
    const promised = rank === 0 && spec.inputs.length > 0 ? this.orderInputs(spec, worker) : NO_FILES;
    this.state.outbox.emit({
      kind: 'dispatch',
      worker: worker.id,
      incarnation: worker.incarnation,
      task,
      attempt: id,
      rank,
      program: this.state.tasks.program(task),
      spec,
      cores,
      promised,
    });
  }

  /** Returns the inputs that must still wait for a source. */
  private orderInputs(spec: TaskSpec, worker: WorkerRecord): FileId[] {
    const promised: FileId[] = [];
    for (const input of spec.inputs) {
      const replica =
        worker.replicas.get(input.id) ?? this.transfers.request(this.state.replicas.recordOf(input), worker);
      if (!replica.isReady && replica.transfer === undefined) {
        promised.push(input.id);
      }
    }
    return promised;
  }
}
