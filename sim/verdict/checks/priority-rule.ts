import type { TaskId } from '../../../src/protocol/ids.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import { ANY_WORKERS, fitsWithin } from '../../../src/protocol/task.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { ByteColumn } from '../../../src/support/columns.js';
import type { HeapItem } from '../../../src/support/heap.js';
import { Heap, NOT_IN_HEAP } from '../../../src/support/heap.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { SchedulerPolicy } from '../../scenario/policy.js';
import type { TraceRecord } from '../../trace/record.js';
import { RecordKind } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { SentAttempts } from './sent-attempts.js';
import { suitsWorker } from './suits-worker.js';
import type { Violations } from './violations.js';

interface ReadyTask extends HeapItem {
  readonly task: TaskId;
  readonly spec: TaskSpec;
  readonly sinceUs: number;
}

/**
 * Under a scheduler that promises it, no task starts while one of higher priority could start in its place. Only a
 * first try on one worker is judged, since a retry may keep off a worker, and a task with inputs may wait for them.
 */
export class PriorityRule {
  private readonly ready: Map<TaskId, ReadyTask> = new Map();
  /** A hold may be reported before the move to READY. */
  private readonly wasHeld: ByteColumn = new ByteColumn();
  /** With the highest priority first. */
  private readonly heapsByCores: Map<number, Heap<ReadyTask>> = new Map();

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
    private readonly attempts: SentAttempts,
    private readonly policy: SchedulerPolicy,
  ) {
    const { trace } = ledger;
    trace.onCode(RecordKind.Move, TaskState.READY, (record) => this.madeReady(record));
    trace.onCode(RecordKind.Move, TaskState.RUNNING, (record) => {
      if (this.ready.size > 0) {
        this.started(record);
      }
    });
    trace.on(RecordKind.Held, ({ task }) => {
      this.wasHeld.set(task, 1);
      this.forget(task);
    });
    for (const state of [TaskState.DONE, TaskState.FAILED, TaskState.CANCELLED]) {
      trace.onCode(RecordKind.Move, state, ({ task }) => this.forget(task));
    }
  }

  private madeReady({ task, timeUs: sinceUs }: TraceRecord): void {
    const spec = this.policy.priorityOrder === true ? this.ledger.spec(task) : undefined;
    if (
      spec?.workers === 1 &&
      spec.inputs.length === 0 &&
      !this.attempts.wasSent(task) &&
      this.wasHeld.get(task) === 0 &&
      this.isOwn(task)
    ) {
      const waiting = { task, spec, sinceUs, heapIndex: NOT_IN_HEAP };
      const newHeap = (): Heap<ReadyTask> => new Heap((one, other) => one.sinceUs < other.sinceUs);
      this.ready.set(task, waiting);
      getOrCreate(this.heapsByCores, spec.cores, newHeap).add(waiting, -spec.priority);
    }
  }

  private forget(task: TaskId): void {
    const waiting = this.ready.size === 0 ? undefined : this.ready.get(task);
    if (waiting !== undefined) {
      const heap = this.heapsByCores.get(waiting.spec.cores) as Heap<ReadyTask>;
      this.ready.delete(task);
      heap.remove(waiting);
      if (heap.size === 0) {
        this.heapsByCores.delete(waiting.spec.cores);
      }
    }
  }

  private started(record: TraceRecord): void {
    const { task, host, timeUs, detail: from } = record;
    const { facts, names } = this.ledger;
    const spec = this.ledger.spec(task);
    this.forget(task);
    if (from !== TaskState.READY || spec.workers === ANY_WORKERS || !this.isOwn(task)) {
      return;
    }
    for (const heap of this.heapsByCores.values()) {
      const passed = heap.first as ReadyTask;
      const isDue = passed.spec.priority > spec.priority && passed.sinceUs + facts.managerLagUs < timeUs;
      if (isDue && fitsWithin(passed.spec, spec) && suitsWorker(this.ledger, passed.spec, host)) {
        const message = `${names.task(task)}, of priority ${spec.priority}, was sent to ${names.host(host)} while ${names.task(passed.task)}, of priority ${passed.spec.priority}, was ready and needs no more.`;
        this.violations.report('priority-inverted', passed.task, timeUs, message, { passedBy: names.task(task) });
        return;
      }
    }
  }

  private isOwn(task: TaskId): boolean {
    return task < this.ledger.tasks.count;
  }
}
