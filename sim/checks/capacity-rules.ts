import { NONE, type TaskId, type WorkerId } from '../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../src/protocol/manager-io.js';
import { hasFeatures, type TaskSpec } from '../../src/protocol/task.js';
import { IntColumn, NumberColumn } from '../../src/support/columns.js';
import type { Ledger } from '../ledger/ledger.js';
import { formatBytes } from '../text/quantities.js';
import { FILE_EVENTS, RecordKind, type TraceRecord } from '../trace/record.js';
import { messageCode } from '../trace/recorders.js';
import { LoadTable } from './load-table.js';
import type { Violations } from './violations.js';

const STORED = FILE_EVENTS.indexOf('stored');
const DISPATCH = messageCode('dispatch');
const RESULT = messageCode('result');
const KILL = messageCode('kill');

/** No worker is given, runs or stores more than it has, nor a task whose features it lacks. */
export class CapacityRules {
  /** What the manager has sent, and has not seen end, killed or given up with its worker. */
  private readonly sent: LoadTable;
  private readonly running: LoadTable;
  private readonly sentCoresByAttempt: IntColumn;
  private readonly storedBytes: NumberColumn = new NumberColumn();
  /** For each worker, the attempts up to this one went when the manager gave it up. */
  private readonly lastWrittenOff: IntColumn = new IntColumn(NONE);
  private lastSentAttempt: number = NONE;

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    const { trace, facts } = ledger;
    const capacities = facts.workers.map((worker) => worker.capacity);
    this.sent = new LoadTable(capacities);
    this.running = new LoadTable(capacities);
    this.sentCoresByAttempt = new IntColumn(0, facts.workload.taskCount);
    trace.on(RecordKind.WorkerBelief, (record) => this.beliefChanged(record));
    trace.on(RecordKind.File, (record) => this.fileChanged(record));
  }

  readonly messageSent = (record: TraceRecord): void => {
    const { code, task, id: attempt } = record;
    if (code === DISPATCH) {
      this.dispatched(record);
    } else if (code === RESULT || code === KILL) {
      this.release(code === RESULT ? record.host : record.peer, task, attempt);
    }
  };

  processStarted(record: TraceRecord, spec: TaskSpec): void {
    if (this.running.adjust(record.host, spec, record.value, -1)) {
      const { host } = record;
      const use = `${this.ledger.names.host(host)} use ${this.running.describeExcess(host)}`;
      this.reportExcess(record, `the processes on ${use}`);
    }
  }

  processEnded({ host, task, code: cores }: TraceRecord): void {
    this.running.adjust(host, this.ledger.spec(task), cores, 1);
  }

  private dispatched(record: TraceRecord): void {
    const { peer: worker, task, id: attempt, value: cores } = record;
    const spec = this.ledger.spec(task);
    this.sentCoresByAttempt.set(attempt, cores);
    this.lastSentAttempt = attempt;
    if (this.sent.adjust(worker, spec, cores, -1)) {
      const given = `${this.ledger.names.host(worker)} work for ${this.sent.describeExcess(worker)}`;
      this.reportExcess(record, `the manager has given ${given}`);
    }
    if (spec.features.length > 0) {
      this.checkFeatures(record, spec);
    }
  }

  private reportExcess({ task, timeUs }: TraceRecord, excess: string): void {
    this.violations.report('overcommitted', task, timeUs, `With ${this.ledger.names.task(task)}, ${excess}.`);
  }

  private checkFeatures({ peer: worker, task, timeUs }: TraceRecord, { features }: TaskSpec): void {
    const { names, facts } = this.ledger;
    if (!hasFeatures(features, facts.workers[worker]?.features ?? [])) {
      const message = `${names.task(task)} requires ${features.join(', ')}, but was sent to ${names.host(worker)}.`;
      this.violations.report('unsuited-worker', task, timeUs, message);
    }
  }

  private release(worker: WorkerId, task: TaskId, attempt: number): void {
    const cores = this.sentCoresByAttempt.get(attempt);
    if (cores > 0 && attempt > this.lastWrittenOff.get(worker)) {
      this.sentCoresByAttempt.set(attempt, 0);
      this.sent.adjust(worker, this.ledger.spec(task), cores, 1);
    }
  }

  private beliefChanged({ host, code }: TraceRecord): void {
    const belief = WORKER_BELIEFS[code];
    if (belief === 'closed' || belief === 'silent') {
      this.sent.clear(host);
      this.lastWrittenOff.set(host, this.lastSentAttempt);
    }
  }

  /** Where messages went astray, a worker may hold files that no manager could know of. */
  private fileChanged({ host, file, code, timeUs }: TraceRecord): void {
    const { facts, workers, names } = this.ledger;
    const diskBytes = facts.workers[host]?.capacity.diskBytes ?? Infinity;
    if (diskBytes === Infinity) {
      return;
    }
    const storedBytes =
      this.storedBytes.get(host) + (code === STORED ? 1 : -1) * (facts.workload.files[file]?.bytes ?? 0);
    this.storedBytes.set(host, storedBytes);
    if (code === STORED && storedBytes > diskBytes && !workers.status(host).wasDisturbed) {
      const stored = `${names.host(host)} stores ${formatBytes(storedBytes)} on a disk of ${formatBytes(diskBytes)}`;
      this.violations.report('overcommitted', NONE, timeUs, `With ${names.file(file)}, ${stored}.`);
    }
  }
}
