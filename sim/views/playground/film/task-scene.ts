import { NONE, type TaskId } from '../../../../src/protocol/ids.js';
import { STATE_NAMES, TaskState } from '../../../../src/protocol/task-state.js';
import { ByteColumn } from '../../../../src/support/columns.js';
import { getOrCreate } from '../../../../src/support/maps.js';
import type { WatchedRun } from '../../../run/observed-run.js';
import { messageCode, RecordKind, SUCCESS_CODE, type TraceRecord } from '../../../trace/record.js';
import type { TaskLedger } from '../../../verdict/ledger/task-ledger.js';
import type { FileScene } from './file-scene.js';
import type { FollowedFrame, Holding, ManagerFrame, TaskGroup } from './film.js';
import { Holdings } from './holdings.js';

const MOST_ON_A_WORKER = 128;
const MOST_IN_QUEUE = 6;

const GROUPS: Readonly<Record<TaskState, TaskGroup | undefined>> = {
  [TaskState.INITIAL]: undefined,
  [TaskState.WAITING]: 'waiting',
  [TaskState.READY]: 'ready',
  [TaskState.RUNNING]: 'running',
  [TaskState.WAITING_RETRIEVAL]: 'running',
  [TaskState.RETRIEVED]: 'running',
  [TaskState.DONE]: 'done',
  [TaskState.FAILED]: 'failed',
  [TaskState.CANCELLED]: 'cancelled',
};

/** Where the manager believes each task to run, and where its processes truly do. */
export class TaskScene {
  readonly byWorker: readonly Holdings[];
  /** `NONE` until a recovery task of that name is made. */
  followedTask: TaskId;
  private returns = 0;
  private readonly counts: Record<TaskGroup, number> = {
    done: 0,
    failed: 0,
    cancelled: 0,
    running: 0,
    ready: 0,
    waiting: 0,
  };
  private readonly countedStates: ByteColumn = new ByteColumn(TaskState.INITIAL);
  private readonly queue: Set<TaskId> = new Set();
  private readonly believedWorkers: Map<TaskId, Set<number>> = new Map();
  /** Of the tasks that run more than once on one worker, by worker and task. */
  private readonly extraProcesses: Map<string, number> = new Map();

  constructor(
    private readonly run: WatchedRun,
    private readonly ledger: TaskLedger,
    private readonly files: FileScene,
    followed: { readonly name: string; readonly id: TaskId | undefined },
  ) {
    const { trace, names } = run;
    this.followedTask = followed.id ?? NONE;
    const describe = (task: TaskId): Pick<Holding, 'name' | 'cores' | 'isFollowed'> => {
      return { name: names.task(task), cores: 1, isFollowed: task === this.followedTask };
    };
    this.byWorker = files.byWorker.map(() => new Holdings(describe, MOST_ON_A_WORKER));
    trace.on(RecordKind.Recovery, ({ task }) => {
      this.followedTask = names.task(task) === followed.name ? task : this.followedTask;
    });
    trace.on(RecordKind.Move, (record) => this.moved(record));
    trace.onCode(RecordKind.Message, messageCode('dispatch'), (record) => this.dispatched(record));
    trace.onCode(RecordKind.Message, messageCode('kill'), ({ task, peer, timeUs }) => this.forget(task, peer, timeUs));
    trace.onCode(RecordKind.Message, messageCode('result'), ({ task, host, reason, timeUs }) => {
      // When one of two speculative copies fails, no move says so.
      if (reason !== SUCCESS_CODE && (this.believedWorkers.get(task)?.size ?? 0) > 1) {
        this.forget(task, host, timeUs);
      }
    });
    for (const kind of [RecordKind.TransferStarted, RecordKind.TransferEnded]) {
      trace.on(kind, ({ peer: worker, timeUs }) => {
        for (const task of this.byWorker[worker]?.ids() ?? []) {
          this.checkInputs(task, worker, timeUs);
        }
      });
    }
    trace.on(RecordKind.ProcessStarted, (record) => this.processStarted(record));
    trace.on(RecordKind.ProcessEnded, (record) => this.processEnded(record));
  }

  summary(): Pick<ManagerFrame, 'counts' | 'queue'> {
    const queue: string[] = [];
    for (const task of this.queue) {
      if (queue.push(this.run.names.task(task)) === MOST_IN_QUEUE) {
        break;
      }
    }
    return { counts: { ...this.counts }, queue };
  }

  followed(): FollowedFrame | undefined {
    return this.followedTask === NONE
      ? undefined
      : { state: STATE_NAMES[this.ledger.state(this.followedTask)] as string, returns: this.returns };
  }

  private moved({ task, timeUs }: TraceRecord): void {
    const state = this.ledger.state(task);
    const [from, to] = [GROUPS[this.countedStates.get(task) as TaskState], GROUPS[state]];
    this.countedStates.set(task, state);
    if (task < this.run.taskCount) {
      this.count(from, -1);
      this.count(to, 1);
      this.queue[to === 'ready' ? 'add' : 'delete'](task);
    }
    if (task === this.followedTask && from === 'running' && to === 'ready') {
      this.returns += 1;
    }
    if (state !== TaskState.RUNNING) {
      for (const worker of this.believedWorkers.get(task) ?? []) {
        this.forget(task, worker, timeUs);
      }
      this.believedWorkers.delete(task);
    }
  }

  private count(group: TaskGroup | undefined, change: number): void {
    if (group !== undefined) {
      this.counts[group] += change;
    }
  }

  private dispatched({ task, peer: worker, value: cores, timeUs }: TraceRecord): void {
    if (this.ledger.state(task) === TaskState.RUNNING) {
      getOrCreate(this.believedWorkers, task, () => new Set<number>()).add(worker);
      this.byWorker[worker]?.update(task, { belief: 'there', cores }, timeUs);
      this.checkInputs(task, worker, timeUs);
    }
  }

  private checkInputs(task: TaskId, worker: number, nowUs: number): void {
    const held = this.byWorker[worker]?.get(task);
    if (held !== undefined && held.truth !== 'there') {
      const isComing = held.belief === 'there' && this.files.isReceivingFor(task, worker);
      this.byWorker[worker]?.update(task, { truth: isComing ? 'coming' : 'absent' }, nowUs);
    }
  }

  private forget(task: TaskId, worker: number, nowUs: number): void {
    this.believedWorkers.get(task)?.delete(worker);
    this.byWorker[worker]?.update(task, { belief: 'absent' }, nowUs);
    this.checkInputs(task, worker, nowUs);
  }

  private processStarted({ task, host, value: cores, timeUs }: TraceRecord): void {
    if (this.byWorker[host]?.get(task)?.truth === 'there') {
      const key = `${host} ${task}`;
      this.extraProcesses.set(key, (this.extraProcesses.get(key) ?? 0) + 1);
    }
    this.byWorker[host]?.update(task, { truth: 'there', cores }, timeUs);
  }

  private processEnded({ task, host, timeUs }: TraceRecord): void {
    const key = `${host} ${task}`;
    const extra = this.extraProcesses.get(key) ?? 0;
    if (extra > 0) {
      this.extraProcesses.set(key, extra - 1);
    } else {
      this.byWorker[host]?.update(task, { truth: 'absent' }, timeUs);
    }
  }
}
