import { NONE, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { hasFeatures, type TaskSpec } from '../../../src/protocol/task.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { IntColumn } from '../../../src/support/columns.js';
import { SparseColumn } from '../../../src/support/sparse-column.js';
import { messageCode, RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { describeExcess, type Excess, LoadTable } from './load-table.js';
import { Mark, type SentAttempts } from './sent-attempts.js';
import type { Violations } from './violations.js';

/** No worker is given or runs more than it has, nor a task whose features it lacks. */
export class CapacityRules {
  /** What the manager has sent, and has not seen end, killed, or given up as unanswered or with its worker. */
  private readonly sent: LoadTable;
  private readonly running: LoadTable;
  private readonly sentCoresByAttempt: SparseColumn = new SparseColumn();
  /** For each worker, the attempts up to this one went when the manager gave it up. */
  private readonly lastWrittenOff: IntColumn = new IntColumn(NONE);
  private lastSentAttempt: number = NONE;

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
    private readonly attempts: SentAttempts,
  ) {
    const { trace, facts } = ledger;
    const capacities = facts.workers.map((worker) => worker.capacity);
    this.sent = new LoadTable(capacities);
    this.running = new LoadTable(capacities);
    trace.onCode(RecordKind.Message, messageCode('dispatch'), (record) => this.dispatched(record));
    trace.onCode(RecordKind.Message, messageCode('result'), ({ host, task, id }) => this.release(host, task, id));
    trace.onCode(RecordKind.Message, messageCode('kill'), ({ peer, task, id }) => this.release(peer, task, id));
    trace.on(RecordKind.ProcessStarted, (record) => this.processStarted(record));
    trace.on(RecordKind.ProcessEnded, (record) => this.processEnded(record));
    trace.on(RecordKind.WorkerBelief, (record) => this.beliefChanged(record));
    for (const state of [TaskState.READY, TaskState.FAILED, TaskState.CANCELLED]) {
      trace.onCode(RecordKind.Move, state, (record) => this.movedOn(record));
    }
  }

  private processStarted(record: TraceRecord): void {
    if (this.running.adjust(record.host, this.ledger.spec(record.task), record.value, -1)) {
      this.reportExcess(record, record.host, this.running, (name) => `the processes on ${name} use`);
    }
    // A system's own messages do not show what it sends where.
    if (this.ledger.facts.waived !== undefined) {
      this.checkFeatures({ ...record, peer: record.host }, this.ledger.spec(record.task));
    }
  }

  private processEnded({ host, task, code: cores }: TraceRecord): void {
    this.running.adjust(host, this.ledger.spec(task), cores, 1);
  }

  private dispatched(record: TraceRecord): void {
    const { peer: worker, task, id: attempt, value: cores } = record;
    const spec = this.ledger.spec(task);
    this.sentCoresByAttempt.set(attempt, cores);
    this.lastSentAttempt = attempt;
    if (this.sent.adjust(worker, spec, cores, -1)) {
      this.reportExcess(record, worker, this.sent, (name) => `the manager has given ${name} work for`);
    }
    if (spec.features.length > 0) {
      this.checkFeatures(record, spec);
    }
  }

  private reportExcess(
    { task, timeUs }: TraceRecord,
    host: WorkerId,
    load: LoadTable,
    lead: (worker: string) => string,
  ): void {
    const { names } = this.ledger;
    const details = { worker: names.host(host), ...(load.excess(host) as Excess) };
    const message = `With ${names.task(task)}, ${lead(details.worker)} ${describeExcess(details)}.`;
    this.violations.report('overcommitted', task, timeUs, message, details);
  }

  private checkFeatures({ peer: worker, task, timeUs }: TraceRecord, { features }: TaskSpec): void {
    const { names, facts } = this.ledger;
    if (!hasFeatures(features, facts.workers[worker]?.features ?? [])) {
      const message = `${names.task(task)} requires ${features.join(', ')}, but was sent to ${names.host(worker)}.`;
      this.violations.report('unsuited-worker', task, timeUs, message, { worker: names.host(worker), features });
    }
  }

  private release(worker: WorkerId, task: TaskId, attempt: number): void {
    const cores = this.sentCoresByAttempt.get(attempt);
    if (cores > 0 && attempt > this.lastWrittenOff.get(worker)) {
      this.sentCoresByAttempt.set(attempt, 0);
      this.sent.adjust(worker, this.ledger.spec(task), cores, 1);
    }
  }

  /** A dispatch that is overdue and has started nothing may have been lost, and so needs no kill. */
  private movedOn({ task, detail: from, timeUs }: TraceRecord): void {
    const { attempts } = this;
    for (const attempt of from === TaskState.RUNNING ? attempts.roundOf(task) : []) {
      const isOverdue = timeUs - attempts.sentUs.get(attempt) >= this.ledger.facts.harmlessDelayUs;
      if (isOverdue && !attempts.has(attempt, Mark.Ran)) {
        this.release(attempts.workers.get(attempt), task, attempt);
      }
    }
  }

  private beliefChanged({ host, code }: TraceRecord): void {
    const belief = WORKER_BELIEFS[code];
    if (belief === 'closed' || belief === 'silent') {
      this.sent.clear(host);
      this.lastWrittenOff.set(host, this.lastSentAttempt);
    }
  }
}
