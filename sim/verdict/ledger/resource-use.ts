import type { WorkerId } from '../../../src/protocol/ids.js';
import { RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from './ledger.js';

/** How much of the live workers' memory, or GPUs, processes hold over time. Workers with no limit on it are left out. */
export class ResourceUse {
  private readonly countedWorkers: Set<WorkerId> = new Set();
  private offered: number = 0;
  private held: number = 0;
  private offeredTimesUs: number = 0;
  private heldTimesUs: number = 0;
  private lastUs: number = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly resource: 'memoryBytes' | 'gpus',
  ) {
    const { trace, facts } = ledger;
    if (facts.workers.some((_, worker) => this.limitOf(worker) > 0)) {
      trace.on(RecordKind.Worker, (record) => this.workerChanged(record));
      trace.on(RecordKind.ProcessStarted, (record) => this.processChanged(record, 1));
      trace.on(RecordKind.ProcessEnded, (record) => this.processChanged(record, -1));
    }
  }

  /** From 0 to 1. */
  shareAt(nowUs: number): number {
    this.advanceTo(nowUs);
    return this.offeredTimesUs === 0 ? 0 : this.heldTimesUs / this.offeredTimesUs;
  }

  /** 0 for a worker that has no limit. */
  private limitOf(worker: WorkerId): number {
    const amount = this.ledger.facts.workers[worker]?.capacity[this.resource] ?? 0;
    return amount === Infinity ? 0 : amount;
  }

  private workerChanged({ host, timeUs }: TraceRecord): void {
    const isUp = this.ledger.workers.isUp(host);
    if (isUp !== this.countedWorkers.has(host)) {
      this.advanceTo(timeUs);
      this.offered += (isUp ? 1 : -1) * this.limitOf(host);
      this.countedWorkers[isUp ? 'add' : 'delete'](host);
    }
  }

  private processChanged({ task, host, timeUs }: TraceRecord, sign: 1 | -1): void {
    const amount = this.ledger.spec(task)[this.resource];
    if (amount > 0 && this.limitOf(host) > 0) {
      this.advanceTo(timeUs);
      this.held += sign * amount;
    }
  }

  private advanceTo(nowUs: number): void {
    const elapsedUs = this.ledger.period.overlapUs(this.lastUs, nowUs);
    this.lastUs = nowUs;
    this.offeredTimesUs += this.offered * elapsedUs;
    this.heldTimesUs += this.held * elapsedUs;
  }
}
