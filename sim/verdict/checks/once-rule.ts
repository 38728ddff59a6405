import type { TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { IntColumn } from '../../../src/support/columns.js';
import { RecordKind, type TraceRecord, WORKER_EVENTS } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Violations } from './violations.js';

const UP = WORKER_EVENTS.indexOf('up');

/** A worker starts each attempt once, however often its dispatch arrives. */
export class OnceRule {
  /** A life lasts from a worker's start to its end. They are numbered from 1, over all workers. */
  private lives: number = 0;
  private readonly lifeByWorker: IntColumn;
  private readonly lifeByAttempt: IntColumn;

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    this.lifeByWorker = new IntColumn(0, ledger.facts.workers.length);
    this.lifeByAttempt = new IntColumn(0, ledger.tasks.count);
    ledger.trace.on(RecordKind.ProcessStarted, (record) => this.processStarted(record));
    ledger.trace.on(RecordKind.Worker, ({ host, code }) => {
      if (code === UP) {
        this.lifeByWorker.set(host, ++this.lives);
      }
    });
  }

  private processStarted({ task, id: attempt, host, timeUs }: TraceRecord): void {
    const life = this.lifeByWorker.get(host);
    if (this.lifeByAttempt.get(attempt) === life) {
      this.report(task, host, timeUs);
    }
    this.lifeByAttempt.set(attempt, life);
  }

  private report(task: TaskId, worker: WorkerId, timeUs: number): void {
    const { names } = this.ledger;
    const message = `${names.host(worker)} started the same attempt of ${names.task(task)} a second time.`;
    this.violations.report('started-twice', task, timeUs, message, { worker: names.host(worker) });
  }
}
