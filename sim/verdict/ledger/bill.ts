import type { WorkerId } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { toHours } from '../../input/text/quantities.js';
import { RecordKind, type TraceRecord, WORKER_EVENTS } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { RunFacts } from './facts.js';
import type { Period } from './period.js';

/** The workers of one price. Whole microseconds are summed, so that rounding does not build up. */
interface Account {
  workers: number;
  paidUs: number;
  paidUntilUs: number;
}

/** A worker is paid for from when it is asked for, or comes up, until it exits or is released. A crash ends nothing. */
export class Bill {
  private readonly paidWorkers: Set<WorkerId> = new Set();
  private readonly accountsByPrice: Map<number, Account> = new Map();

  constructor(
    trace: Trace,
    private readonly workers: RunFacts['workers'],
    private readonly period: Period,
  ) {
    trace.on(RecordKind.Worker, (record) => this.changed(record));
  }

  totalsAt(nowUs: number): { workerHours: number; cost: number } {
    let paidUs = 0;
    let cost = 0;
    for (const [price, account] of this.accountsByPrice) {
      const timeUs = this.paidUsAt(account, nowUs);
      paidUs += timeUs;
      cost += price * toHours(timeUs);
    }
    return { workerHours: toHours(paidUs), cost };
  }

  private changed({ host, code, timeUs }: TraceRecord): void {
    const event = WORKER_EVENTS[code];
    const isPaid = this.paidWorkers.has(host);
    if (isPaid ? event === 'exited' || event === 'released' : event === 'requested' || event === 'up') {
      const price = this.workers[host]?.pricePerHour ?? 0;
      const account = getOrCreate(this.accountsByPrice, price, () => ({ workers: 0, paidUs: 0, paidUntilUs: 0 }));
      account.paidUs = this.paidUsAt(account, timeUs);
      account.paidUntilUs = timeUs;
      account.workers += isPaid ? -1 : 1;
      this.paidWorkers[isPaid ? 'delete' : 'add'](host);
    }
  }

  private paidUsAt({ workers, paidUs, paidUntilUs }: Account, nowUs: number): number {
    return paidUs + workers * this.period.overlapUs(paidUntilUs, nowUs);
  }
}
