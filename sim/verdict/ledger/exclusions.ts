import type { WorkerId } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { Period } from './period.js';

/** The time for which the manager kept work from workers that it had excluded, summed over them. */
export class Exclusions {
  private readonly excluded: Set<WorkerId> = new Set();
  private workerUs: number = 0;
  private lastUs: number = 0;

  constructor(
    trace: Trace,
    private readonly period: Period,
  ) {
    trace.on(RecordKind.WorkerBelief, (record) => this.beliefChanged(record));
  }

  workerUsAt(nowUs: number): number {
    return this.workerUs + this.excluded.size * this.period.overlapUs(this.lastUs, nowUs);
  }

  private beliefChanged({ host, code, timeUs }: TraceRecord): void {
    const belief = WORKER_BELIEFS[code];
    if (belief === 'excluded' || belief === 'readmitted') {
      this.workerUs = this.workerUsAt(timeUs);
      this.lastUs = timeUs;
      this.excluded[belief === 'excluded' ? 'add' : 'delete'](host);
    }
  }
}
