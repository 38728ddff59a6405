import { IntColumn } from '../../src/support/columns.js';
import type { Ledger } from '../ledger/ledger.js';
import { RecordKind, type TraceRecord, WORKER_EVENTS } from '../trace/record.js';
import type { Violations } from './violations.js';

const UP = WORKER_EVENTS.indexOf('up');

/** A worker starts each attempt once, however often its dispatch arrives. */
export class OnceRule {
  /** A life lasts from a worker's start to its end. They are numbered from 1, over all workers. */
  private lives: number = 0;
  private readonly lifeByWorker: IntColumn;
  private readonly lifeByAttempt: IntColumn = new IntColumn();

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    this.lifeByWorker = new IntColumn(0, ledger.facts.workers.length);
    ledger.trace.on(RecordKind.Worker, ({ host, code }) => {
      if (code === UP) {
        this.lifeByWorker.set(host, ++this.lives);
      }
    });
  }

  processStarted(record: TraceRecord): void {
    const { workers } = this.ledger;
    // Only a fault repeats a message, so a healthy run need not remember its attempts.
    if (workers.wasAnyDisturbed && workers.status(record.host).wasDisturbed) {
      this.remember(record);
    }
  }

  private remember({ task, id: attempt, host, timeUs }: TraceRecord): void {
    const life = this.lifeByWorker.get(host);
    if (this.lifeByAttempt.get(attempt) === life) {
      const { names } = this.ledger;
      const message = `${names.host(host)} started the same attempt of ${names.task(task)} a second time.`;
      this.violations.report('started-twice', task, timeUs, message);
    }
    this.lifeByAttempt.set(attempt, life);
  }
}
