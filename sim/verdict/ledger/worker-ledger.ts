import { MANAGER, NONE, type WorkerId } from '../../../src/protocol/ids.js';
import { RecordKind, type TraceRecord, WORKER_EVENTS, type WorkerEvent } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { RunFacts } from './facts.js';
import type { Occupancy } from './occupancy.js';

interface WorkerStatus {
  isUp: boolean;
  isPaused: boolean;
  isDraining: boolean;
  isReachable: boolean;
  /** Until this time, a fault may have kept a correct manager from stopping a process there. `NONE` for never. */
  healedAtUs: number;
  /** When the last of the dispatches that faults made late reaches it. `NONE` for never. */
  lateDispatchUs: number;
  /** Whether any of its messages, with peers too, was ever tampered with. */
  wasDisturbed: boolean;
}

/** The messages through which a manager stops a process, or finds out that it must. */
const NEEDED_TO_KILL: readonly (string | undefined)[] = ['kill', 'heartbeat', 'ping'];

const CHANGES: Readonly<Record<WorkerEvent, Partial<WorkerStatus>>> = {
  up: { isUp: true },
  crashed: { isUp: false, isPaused: false, isDraining: false },
  exited: { isUp: false, isPaused: false, isDraining: false },
  draining: { isDraining: true },
  paused: { isPaused: true, wasDisturbed: true },
  resumed: { isPaused: false },
  unreachable: { isReachable: false, wasDisturbed: true },
  reachable: { isReachable: true },
  requested: {},
  released: {},
};

/** What is true of each worker. */
export class WorkerLedger {
  readonly paused: Set<WorkerId> = new Set();
  /** When a worker last came up, resumed or came within reach. */
  lastArrivalUs: number = NONE;
  latestHealedAtUs: number = NONE;
  /** The most that have been up at once. */
  mostUp: number = 0;
  private upCount: number = 0;
  /** When a fault last refused a batch client a channel. */
  lastRefusedChannelUs: number = NONE;
  private readonly statuses: readonly WorkerStatus[];

  constructor(
    private readonly trace: Trace,
    private readonly facts: RunFacts,
    private readonly occupancy: Occupancy,
  ) {
    this.statuses = facts.workers.map(() => ({
      isUp: false,
      isPaused: false,
      isDraining: false,
      isReachable: true,
      healedAtUs: NONE,
      lateDispatchUs: NONE,
      wasDisturbed: false,
    }));
    trace.on(RecordKind.Worker, (record) => this.changed(record));
    trace.on(RecordKind.Fault, (record) => this.noteFault(record));
  }

  status(worker: WorkerId): Readonly<WorkerStatus> {
    return this.statuses[worker] as WorkerStatus;
  }

  isUp(worker: WorkerId): boolean {
    return this.statuses[worker]?.isUp ?? false;
  }

  /** Whether it can take in the manager's orders and answer them now. */
  isResponsive(worker: WorkerId): boolean {
    return this.isUp(worker) && this.status(worker).isReachable && !this.status(worker).isPaused;
  }

  /** Whether a correct scheduler could get work done there now, or once an elastic pool has started it. */
  isUsable(worker: WorkerId): boolean {
    const isOnCall = this.facts.workers[worker]?.elasticity !== undefined && !this.isUp(worker);
    return isOnCall ? this.status(worker).isReachable : this.isResponsive(worker) && !this.status(worker).isDraining;
  }

  private changed({ host, code, timeUs }: TraceRecord): void {
    const status = this.statuses[host] as WorkerStatus;
    const cores = this.facts.workers[host]?.capacity.cores ?? 0;
    if (status.isPaused || !status.isReachable) {
      this.excuseLoss(status, timeUs);
    }
    this.occupancy.advanceTo(timeUs);
    this.occupancy.upCores -= status.isUp ? cores : 0;
    this.upCount -= Number(status.isUp);
    Object.assign(status, CHANGES[WORKER_EVENTS[code] as WorkerEvent]);
    this.upCount += Number(status.isUp);
    this.mostUp = Math.max(this.mostUp, this.upCount);
    this.lastArrivalUs = this.isResponsive(host) ? timeUs : this.lastArrivalUs;
    this.occupancy.upCores += status.isUp ? cores : 0;
    this.paused[status.isPaused ? 'add' : 'delete'](host);
  }

  private noteFault({ host, peer, code: kind, file: message, timeUs, value: arrivesUs }: TraceRecord): void {
    const { cancelGraceUs } = this.facts;
    const type = this.trace.labels[message];
    if (type === 'channel') {
      this.lastRefusedChannelUs = timeUs;
    }
    for (const status of type === undefined ? [] : [this.statuses[host], this.statuses[peer]]) {
      if (status === undefined) {
        continue;
      }
      status.wasDisturbed = true;
      if ((host !== MANAGER && peer !== MANAGER) || this.trace.labels[kind] === 'repeat') {
        continue;
      }
      if (type === 'dispatch') {
        status.lateDispatchUs = Math.max(status.lateDispatchUs, arrivesUs);
      }
      // A message that is only a little late fits within the grace that every cancel has.
      if (arrivesUs === NONE && NEEDED_TO_KILL.includes(type)) {
        this.excuseLoss(status, timeUs);
      } else if (arrivesUs - timeUs > cancelGraceUs / 2) {
        this.excuse(status, arrivesUs + cancelGraceUs);
      }
    }
  }

  /** A lost kill can be found out only once its process has started, which a late dispatch puts off. */
  private excuseLoss(status: WorkerStatus, timeUs: number): void {
    this.excuse(status, Math.max(timeUs, status.lateDispatchUs) + this.facts.healingUs);
  }

  private excuse(status: WorkerStatus, untilUs: number): void {
    status.healedAtUs = Math.max(status.healedAtUs, untilUs);
    this.latestHealedAtUs = Math.max(this.latestHealedAtUs, untilUs);
  }
}
