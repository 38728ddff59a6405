import type { WorkerId } from '../../../src/protocol/ids.js';
import { toHours } from '../../input/text/quantities.js';
import type { TraceRecord } from '../../trace/record.js';
import { RecordKind } from '../../trace/record.js';
import type { Ledger } from './ledger.js';

const WATTS_PER_KILOWATT = 1000;

/** A worker that is up draws its idle watts, and the rest in proportion to its cores or its GPUs in use, whichever is more. */
export class Energy {
  private readonly heldCores: Float64Array;
  private readonly heldGpus: Float64Array;
  private readonly drawnWatts: Float64Array;
  private totalWatts: number = 0;
  private wattUs: number = 0;
  private lastUs: number = 0;

  constructor(private readonly ledger: Ledger) {
    const { trace, facts } = ledger;
    const count = facts.workers.some(({ watts }) => watts !== undefined) ? facts.workers.length : 0;
    this.heldCores = new Float64Array(count);
    this.heldGpus = new Float64Array(count);
    this.drawnWatts = new Float64Array(count);
    if (count > 0) {
      trace.on(RecordKind.Worker, ({ host, timeUs }) => this.update(host, timeUs, 0, 0));
      trace.on(RecordKind.ProcessStarted, (record) => this.processChanged(record, record.value, 1));
      trace.on(RecordKind.ProcessEnded, (record) => this.processChanged(record, record.code, -1));
    }
  }

  kilowattHoursAt(nowUs: number): number {
    return toHours(this.wattUsAt(nowUs)) / WATTS_PER_KILOWATT;
  }

  private wattUsAt(nowUs: number): number {
    return this.wattUs + this.totalWatts * this.ledger.period.overlapUs(this.lastUs, nowUs);
  }

  private processChanged({ task, host, timeUs }: TraceRecord, cores: number, sign: 1 | -1): void {
    this.update(host, timeUs, sign * cores, sign * this.ledger.spec(task).gpus);
  }

  private update(worker: WorkerId, nowUs: number, moreCores: number, moreGpus: number): void {
    const { watts, capacity } = this.ledger.facts.workers[worker] ?? {};
    if (watts === undefined || capacity === undefined) {
      return;
    }
    const cores = (this.heldCores[worker] as number) + moreCores;
    const gpus = (this.heldGpus[worker] as number) + moreGpus;
    const share = Math.min(1, Math.max(cores / capacity.cores, gpus / Math.max(1, capacity.gpus)));
    const drawn = this.ledger.workers.isUp(worker) ? watts.idle + share * (watts.busy - watts.idle) : 0;
    this.wattUs = this.wattUsAt(nowUs);
    this.lastUs = nowUs;
    this.totalWatts += drawn - (this.drawnWatts[worker] as number);
    this.heldCores[worker] = cores;
    this.heldGpus[worker] = gpus;
    this.drawnWatts[worker] = drawn;
  }
}
