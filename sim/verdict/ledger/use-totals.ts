import { RecordKind } from '../../trace/record.js';
import type { Ledger } from './ledger.js';
import type { OccupancyTotals } from './occupancy.js';

/** All that builds up as time passes, up to one moment. */
export interface UseTotals {
  readonly timeUs: number;
  readonly occupancy: OccupancyTotals;
  readonly readyTaskUs: number;
  readonly excludedWorkerUs: number;
  readonly memoryShare: number;
  readonly gpuShare: number;
  readonly bill: { readonly workerHours: number; readonly cost: number };
  readonly energyKwh: number;
}

/** The time must not lie before the latest change to a worker, task or process. */
export function useTotalsAt({ occupancy, exclusions, memory, gpus, bill, energy }: Ledger, timeUs: number): UseTotals {
  return {
    timeUs,
    occupancy: occupancy.totalsAt(timeUs),
    readyTaskUs: occupancy.readyTaskUs,
    excludedWorkerUs: exclusions.workerUsAt(timeUs),
    memoryShare: memory.shareAt(timeUs),
    gpuShare: gpus.shareAt(timeUs),
    bill: bill.totalsAt(timeUs),
    energyKwh: energy.kilowattHoursAt(timeUs),
  };
}

/**
 * Keeps the totals as they were when a task last moved, since a stuck run goes on long after that.
 * It must hear of workers and samples before the rest of the ledger does, which they carry past that time.
 */
export class LastActivity {
  /** Absent until a worker has changed or a sample has been taken, as one is at the end. */
  totals: UseTotals | undefined = undefined;

  constructor(private readonly ledger: Ledger) {
    ledger.trace.on(RecordKind.Worker, this.keep);
    ledger.trace.on(RecordKind.WorkerBelief, this.keep);
    ledger.trace.on(RecordKind.Sample, this.keep);
  }

  private readonly keep = (): void => {
    const { lastActivityUs } = this.ledger.tasks;
    if (this.totals?.timeUs !== lastActivityUs) {
      this.totals = useTotalsAt(this.ledger, lastActivityUs);
    }
  };
}
