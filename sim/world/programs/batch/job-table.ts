import type { JobId, JobRecord, Sbatch } from '../../../../src/batch/commands.js';
import type { TaskId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { Reason } from '../../../../src/protocol/reasons.js';
import type { Dependency } from '../../../../src/protocol/task.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { RecordKind } from '../../../trace/record.js';
import type { DriverSurroundings } from '../plan-driver.js';
import type { FlagFolder } from './flag-folder.js';
import { recordBatch } from './record-batch.js';

/** Any other reason for a failure reads FAILED. */
const STATE_BY_REASON: Readonly<Partial<Record<Reason, string>>> = {
  'time-limit': 'TIMEOUT',
  'worker-lost': 'NODE_FAIL',
  unanswered: 'NODE_FAIL',
  cancelled: 'CANCELLED',
  'dependency-failed': 'CANCELLED',
};

interface Job {
  readonly id: JobId;
  readonly first: TaskId;
  readonly order: Sbatch;
  /** By index. A purge deletes a task's entry. */
  readonly states: Map<number, string>;
  unfinished: number;
  readonly awaitingEnd: (() => void)[];
}

/** The manager's tasks, as Slurm would show them: job arrays, with states that are forgotten after a while. */
export class JobTable {
  /** Ids count from 1. */
  private readonly jobs: Map<JobId, Job> = new Map();
  private readonly jobOfUnfinishedTask: Map<TaskId, Job> = new Map();

  constructor(
    private readonly world: Pick<DriverSurroundings, 'engine' | 'trace' | 'client'>,
    private readonly flags: FlagFolder,
    private readonly purgeAfterUs: number,
  ) {
    world.trace.onCode(RecordKind.Move, TaskState.READY, ({ task }) => this.setState(task, 'PENDING'));
    world.trace.onCode(RecordKind.Move, TaskState.RUNNING, ({ task }) => this.setState(task, 'RUNNING'));
  }

  /** `NONE` for an id that was never given out. */
  computationOf(id: JobId): TaskId {
    return this.jobs.get(id)?.order.computation ?? NONE;
  }

  /** Submits the tasks from `first` as a job array. Returns `NONE` if its dependency makes no sense. */
  create(order: Sbatch, first: TaskId): JobId {
    const after = this.resolveDependency(order);
    if (after === undefined) {
      return NONE;
    }
    const id = this.jobs.size + 1;
    const job: Job = { id, first, order, states: new Map(), unfinished: order.count, awaitingEnd: [] };
    this.jobs.set(id, job);
    for (let index = 0; index < order.count; index++) {
      job.states.set(index, 'PENDING');
      this.jobOfUnfinishedTask.set(first + index, job);
    }
    recordBatch(this.world.trace, 'sbatch', order.computation, id);
    this.world.client.submit(first, order.count, { after });
    return id;
  }

  show(id: JobId): JobRecord[] {
    return Array.from(this.jobs.get(id)?.states ?? [], ([index, state]) => ({ index, state }));
  }

  /** `onEnded` is called once the manager, which may be busy, has ended all the job's tasks. */
  cancel(id: JobId, onEnded: () => void): void {
    const job = this.jobs.get(id);
    if (job === undefined || job.unfinished === 0) {
      onEnded();
      return;
    }
    job.awaitingEnd.push(onEnded);
    for (let task = job.first; task < job.first + job.order.count; task++) {
      if (this.jobOfUnfinishedTask.has(task)) {
        this.world.client.connection.send({ kind: 'cancel', task });
      }
    }
  }

  taskEnded(task: TaskId, state: TaskState, reason: Reason): void {
    const job = this.jobOfUnfinishedTask.get(task);
    if (job === undefined) {
      return;
    }
    const index = task - job.first;
    const hasSucceeded = state === TaskState.DONE;
    job.states.set(index, hasSucceeded ? 'COMPLETED' : (STATE_BY_REASON[reason] ?? 'FAILED'));
    if (hasSucceeded && job.order.writesDoneFlags) {
      this.flags.write({ kind: 'done', job: job.id, index }, task);
    } else if (reason === 'task-failed') {
      this.flags.write({ kind: 'error', job: job.id, index }, task);
    }
    this.world.engine.after(this.purgeAfterUs, this.purge, { job, index });
    this.jobOfUnfinishedTask.delete(task);
    job.unfinished -= 1;
    if (job.unfinished === 0) {
      for (const onEnded of job.awaitingEnd.splice(0)) {
        onEnded();
      }
    }
  }

  private resolveDependency({ dependency, count }: Sbatch): Dependency[] | undefined {
    if (dependency === undefined) {
      return [];
    }
    const parent = this.jobs.get(dependency.job);
    const paired = dependency.type === 'aftercorr';
    if (parent === undefined || (paired && parent.order.count < count)) {
      return undefined;
    }
    return [{ first: parent.first, count: parent.order.count, on: 'success', paired }];
  }

  private setState(task: TaskId, state: string): void {
    const job = this.jobOfUnfinishedTask.get(task);
    job?.states.set(task - job.first, state);
  }

  private readonly purge = ({ job, index }: { job: Job; index: number }): void => {
    job.states.delete(index);
    recordBatch(this.world.trace, 'purged', job.first + index, job.id);
  };
}
