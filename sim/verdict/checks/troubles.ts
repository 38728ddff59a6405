import type { HostId, WorkerId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { IntColumn, NumberColumn } from '../../../src/support/columns.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { TraceRecord } from '../../trace/record.js';
import {
  FAULT_PHASES,
  MANAGER_EVENTS,
  messageCode,
  RecordKind,
  SUCCESS_CODE,
  WORKER_EVENTS,
} from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';

const ROUTINE_EVENTS: readonly (string | undefined)[] = ['up', 'requested', 'released'];

/** The loss of any other message holds up only files. */
const ABOUT_ATTEMPTS: readonly (string | undefined)[] = ['dispatch', 'kill', 'result', 'heartbeat', 'ping'];

/** When something last happened on each worker, and on any. */
export class LastTimes {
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
  /** Those of the losses that concern only files. */
  readonly fileLosses: LastTimes = new LastTimes();
  /** The rest, but for a lost result that heartbeats still repeat. */
  readonly contactLosses: LastTimes = new LastTimes();
  managerCrashUs: number = -Infinity;
  /** A message was late, but by too little for a scheduler to give anything up. It is noted by its arrival. */
  readonly delays: LastTimes = new LastTimes();
  /** An attempt failed, was given back, or was slowed by a fault. */
  readonly failures: LastTimes = new LastTimes();
  private readonly slowFaults: IntColumn = new IntColumn();
  /** How many results each worker has sent since the first that was lost, if any was. */
  private readonly resultsSinceLoss: Map<WorkerId, number> = new Map();

  constructor(private readonly ledger: Ledger) {
    const { trace } = ledger;
    trace.on(RecordKind.Worker, (record) => this.workerChanged(record));
    trace.on(RecordKind.Fault, (record) => this.faultActed(record));
    trace.on(RecordKind.WorkerBelief, ({ host, code, timeUs }) => {
      if (WORKER_BELIEFS[code] === 'closed' || WORKER_BELIEFS[code] === 'silent') {
        this.lost(this.contactLosses, [host], timeUs);
      } else if (WORKER_BELIEFS[code] === 'excluded') {
        this.contactLosses.note(host, timeUs);
      }
    });
    trace.onCode(RecordKind.Manager, MANAGER_EVENTS.indexOf('crashed'), ({ timeUs }) => {
      this.managerCrashUs = timeUs;
    });
    trace.on(RecordKind.TransferEnded, ({ host, peer, reason, timeUs }) => {
      if (reason !== SUCCESS_CODE) {
        this.lost(this.fileLosses, [host, peer], timeUs);
      }
    });
    trace.onCode(RecordKind.Message, messageCode('fetch-failed'), ({ host, detail: source, timeUs }) =>
      this.lost(this.fileLosses, [host, source], timeUs),
    );
    trace.onCode(RecordKind.Message, messageCode('result'), ({ host, reason, timeUs }) => {
      if (reason !== SUCCESS_CODE) {
        this.failures.note(host, timeUs);
      }
      if (this.resultsSinceLoss.size > 0) {
        this.resultSent(host, timeUs);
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
      this.lost(this.contactLosses, [host], timeUs);
    }
  }

  private faultActed({ host, peer, code, detail, file: message, timeUs, value: arrivesUs }: TraceRecord): void {
    const { trace, facts } = this.ledger;
    const kind = trace.labels[code];
    if (kind === 'slow' && host >= 0) {
      this.slowFaults.add(host, FAULT_PHASES[detail] === 'began' ? 1 : -1);
      this.failures.note(host, timeUs);
    } else if (message !== NONE && arrivesUs === NONE) {
      this.messageLost(trace.labels[message], host, peer, timeUs);
    } else if (message !== NONE && kind !== 'repeat') {
      const overtaken = kind === 'reorder' ? trace.labels[message] : undefined;
      // An overtaken result may be missing from the next heartbeat. An overtaken heartbeat says when it was sent.
      if (overtaken === 'result' || (overtaken !== 'heartbeat' && arrivesUs - timeUs > facts.harmlessDelayUs)) {
        this.lost(this.contactLosses, [host, peer], arrivesUs);
      } else if (overtaken !== 'heartbeat') {
        this.delays.note(host, arrivesUs);
        this.delays.note(peer, arrivesUs);
      }
    }
  }

  private messageLost(type: string | undefined, from: HostId, to: HostId, timeUs: number): void {
    if (type === 'result') {
      this.losses.note(from, timeUs);
      this.losses.note(to, timeUs);
      getOrCreate(this.resultsSinceLoss, from, () => 0);
    } else {
      this.lost(ABOUT_ATTEMPTS.includes(type) ? this.contactLosses : this.fileLosses, [from, to], timeUs);
    }
  }

  /** A heartbeat is sure to repeat only one result for each core. */
  private resultSent(worker: WorkerId, timeUs: number): void {
    const earlier = this.resultsSinceLoss.get(worker);
    if (earlier === undefined) {
      return;
    }
    this.resultsSinceLoss.set(worker, earlier + 1);
    if (earlier + 1 >= (this.ledger.facts.workers[worker]?.capacity.cores ?? 0)) {
      this.contactLosses.note(worker, timeUs);
    }
  }

  private lost(sort: LastTimes, hosts: readonly HostId[], timeUs: number): void {
    for (const host of hosts) {
      this.losses.note(host, timeUs);
      sort.note(host, timeUs);
    }
  }
}
