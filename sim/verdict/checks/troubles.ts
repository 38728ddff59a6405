import type { HostId, WorkerId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { IntColumn, NumberColumn } from '../../../src/support/columns.js';
import type { TraceRecord } from '../../trace/record.js';
import { FAULT_PHASES, messageCode, RecordKind, SUCCESS_CODE, WORKER_EVENTS } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';

const ROUTINE_EVENTS: readonly (string | undefined)[] = ['up', 'requested', 'released'];

/** When something last happened on each worker, and on any. */
class LastTimes {
  anyUs: number = -Infinity;
  private readonly byWorker: NumberColumn = new NumberColumn(-Infinity);

  of(worker: WorkerId): number {
    return this.byWorker.get(worker);
  }

  note(host: HostId, timeUs: number): void {
    if (host >= 0) {
      this.byWorker.set(host, Math.max(timeUs, this.byWorker.get(host)));
      this.anyUs = Math.max(timeUs, this.anyUs);
    }
  }
}

/** What has gone wrong on each worker, and so may account for a sound scheduler's caution or its repeating work. */
export class Troubles {
  /** The worker went, froze, drained or was given up; a message was lost or very late; or a transfer failed. */
  readonly losses: LastTimes = new LastTimes();
  /** A message was late, but by too little for a scheduler to give anything up. It is noted by its arrival. */
  readonly delays: LastTimes = new LastTimes();
  /** An attempt failed, was given back, or was slowed by a fault. */
  readonly failures: LastTimes = new LastTimes();
  private readonly slowFaults: IntColumn = new IntColumn();

  constructor(private readonly ledger: Ledger) {
    const { trace } = ledger;
    trace.on(RecordKind.Worker, (record) => this.workerChanged(record));
    trace.on(RecordKind.Fault, (record) => this.faultActed(record));
    trace.on(RecordKind.WorkerBelief, ({ host, code, timeUs }) => {
      if (WORKER_BELIEFS[code] === 'closed' || WORKER_BELIEFS[code] === 'silent') {
        this.losses.note(host, timeUs);
      }
    });
    trace.on(RecordKind.TransferEnded, ({ host, peer, reason, timeUs }) => {
      if (reason !== SUCCESS_CODE) {
        this.lostBetween(host, peer, timeUs);
      }
    });
    trace.onCode(RecordKind.Message, messageCode('fetch-failed'), ({ host, detail: source, timeUs }) =>
      this.lostBetween(host, source, timeUs),
    );
    trace.onCode(RecordKind.Message, messageCode('result'), ({ host, reason, timeUs }) => {
      if (reason !== SUCCESS_CODE) {
        this.failures.note(host, timeUs);
      }
    });
  }

  /** Whether it can take work now. */
  isSound(worker: WorkerId): boolean {
    const { workers } = this.ledger;
    return workers.isResponsive(worker) && !workers.status(worker).isDraining;
  }

  /** Whether the scheduler has had cause to doubt it since then, or may still be waiting for its news. */
  isInDoubt(worker: WorkerId, sinceUs: number, nowUs: number): boolean {
    return !this.isSound(worker) || this.losses.of(worker) >= sinceUs || this.delays.of(worker) >= nowUs;
  }

  isSlowed(worker: WorkerId): boolean {
    return this.slowFaults.get(worker) > 0;
  }

  private workerChanged({ host, code, timeUs }: TraceRecord): void {
    if (!ROUTINE_EVENTS.includes(WORKER_EVENTS[code])) {
      this.losses.note(host, timeUs);
    }
  }

  private faultActed({ host, peer, code, detail, file: message, timeUs, value: arrivesUs }: TraceRecord): void {
    const { trace, facts } = this.ledger;
    const kind = trace.labels[code];
    if (kind === 'slow' && host >= 0) {
      this.slowFaults.add(host, FAULT_PHASES[detail] === 'began' ? 1 : -1);
      this.failures.note(host, timeUs);
    } else if (message !== NONE && arrivesUs === NONE) {
      this.lostBetween(host, peer, timeUs);
    } else if (message !== NONE && kind !== 'repeat') {
      // An overtaken heartbeat says when it was sent. An overtaken result may be missing from the next heartbeat.
      const type = kind === 'reorder' ? trace.labels[message] : undefined;
      const isHarmless = type === 'heartbeat' || (type !== 'result' && arrivesUs - timeUs <= facts.harmlessDelayUs);
      for (const end of [host, peer]) {
        (isHarmless ? this.delays : this.losses).note(end, arrivesUs);
      }
    }
  }

  private lostBetween(host: HostId, peer: HostId, timeUs: number): void {
    this.losses.note(host, timeUs);
    this.losses.note(peer, timeUs);
  }
}
