import { NONE } from '../../../../src/protocol/ids.js';
import { type LoggedWorker, UNKNOWN_CAPACITY } from '../history.js';
import type { Quantities } from './fields.js';

/** A shutdown releases its workers one after another, with no longer gap than this. */
const SHUTDOWN_GAP_US = 10_000_000;

interface Departure {
  readonly worker: LoggedWorker;
  readonly wasReleased: boolean;
}

/** The workers of one run, from its WORKER records. */
export class WorkerRecords {
  readonly all: LoggedWorker[] = [];
  /** The names that an exported log gives in comments, by id. */
  readonly ownNames: Map<string, string> = new Map();
  /** By id and, for Work Queue, by address too. */
  private readonly latest: Map<string, number> = new Map();
  private readonly connectionCounts: Map<string, number> = new Map();
  /** Since the last dispatch. */
  private departures: Departure[] = [];

  connect(id: string, address: string, timeUs: number): number {
    const known = this.latest.get(id);
    if (known !== undefined && this.all[known]?.leaveUs === NONE) {
      this.latest.set(address, known);
      return known;
    }
    const name = this.ownNames.get(id) ?? id;
    const count = (this.connectionCounts.get(name) ?? 0) + 1;
    this.connectionCounts.set(name, count);
    this.latest.set(id, this.all.length).set(address, this.all.length);
    const uniqueName = count === 1 ? name : `${name}#${count}`;
    return this.all.push({ name: uniqueName, capacity: UNKNOWN_CAPACITY, joinUs: timeUs, leaveUs: NONE }) - 1;
  }

  /** A worker that the log has not introduced joins when it is first named. */
  find(id: string, timeUs: number): number {
    return this.latest.get(id) ?? this.connect(id, id, timeUs);
  }

  /** A worker whose size changes, as a foreman's does, has the most that it ever had. */
  describe(id: string, timeUs: number, quantities: Quantities): void {
    const { cores, memoryBytes, diskBytes, gpus } = quantities.resources();
    const worker = this.all[this.find(id, timeUs)] as LoggedWorker;
    const earlier = worker.capacity;
    const larger = (bytes: number, earlierBytes: number): number =>
      Math.max(bytes, earlierBytes === Infinity ? 0 : earlierBytes) || Infinity;
    worker.capacity = {
      cores: Math.max(cores, earlier.cores),
      memoryBytes: larger(memoryBytes, earlier.memoryBytes),
      diskBytes: larger(diskBytes, earlier.diskBytes),
      gpus: Math.max(gpus, earlier.gpus),
    };
  }

  /** Returns false for one that is not connected, such as a status query. */
  disconnect(id: string, timeUs: number, wasReleased: boolean): boolean {
    const worker = this.all[this.latest.get(id) ?? NONE];
    if (worker?.leaveUs !== NONE) {
      return false;
    }
    worker.leaveUs = timeUs;
    this.departures.push({ worker, wasReleased });
    return true;
  }

  noteDispatch(): void {
    if (this.departures.length > 0) {
      this.departures = [];
    }
  }

  /** Takes back the departures that only belong to the manager's shutdown, and returns when that began, or `NONE`. */
  undoShutdown(lastRecordUs: number, hasManagerEnded: boolean): number {
    let beganUs = NONE;
    for (const { worker, wasReleased } of this.departures.toReversed()) {
      const gapUs = (beganUs === NONE ? lastRecordUs : beganUs) - worker.leaveUs;
      if (gapUs > SHUTDOWN_GAP_US || !(wasReleased || hasManagerEnded)) {
        break;
      }
      if (wasReleased) {
        beganUs = worker.leaveUs;
      }
    }
    for (const { worker } of this.departures) {
      if (beganUs !== NONE && worker.leaveUs >= beganUs) {
        worker.leaveUs = NONE;
      }
    }
    return beganUs;
  }
}
