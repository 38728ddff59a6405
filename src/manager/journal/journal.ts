import type { ManagerOutput, ManagerSink } from '../../protocol/manager-io.js';
import type { JournalEntry } from './entries.js';

/**
 * Stands between the manager and its host, and has each decision on disk before anyone else learns of it. A crash can
 * still come between any two entries, so `resume` copes with a step that was cut short.
 */
export class Journal implements ManagerSink {
  /** The host's, for the present step. */
  target!: ManagerSink;

  constructor(readonly epoch: number) {}

  get nowUs(): number {
    return this.target.nowUs;
  }

  write(entry: JournalEntry): void {
    this.target.work('journal-write', 1);
    this.target.emit({ kind: 'disk-append', entry });
    this.target.emit({ kind: 'disk-sync' });
  }

  work(label: string, steps: number): void {
    this.target.work(label, steps);
  }

  move(...[task, from, to, attempt, worker, reason, triesLeft]: Parameters<ManagerSink['move']>): void {
    this.emit({ kind: 'move', task, from, to, attempt, worker, reason, triesLeft });
  }

  emit(output: ManagerOutput): void {
    switch (output.kind) {
      case 'dispatch':
        this.write({ kind: 'dispatched', dispatch: output, atUs: this.nowUs });
        break;
      case 'kill':
      case 'fetch':
      case 'upload':
      case 'move':
      case 'recovery':
      case 'worker-belief':
      case 'replica-belief':
        this.write(output);
    }
    const isOrder = 'incarnation' in output;
    this.target.emit(isOrder && this.epoch > 0 ? { epoch: this.epoch, ...output } : output);
  }
}
