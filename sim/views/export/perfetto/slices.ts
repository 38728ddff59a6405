import type { EventWriter, Lane } from './event-writer.js';
import type { Hosts, LaneKind, LanePool } from './hosts.js';

export const SUCCESS = 'success';
const UNFINISHED = 'unfinished';

export interface Slice {
  readonly name: string;
  readonly lane: Lane;
  readonly pool: LanePool;
  readonly openedUs: number;
  /** When its wait was over. */
  startedUs: number | undefined;
  readonly args: Record<string, unknown>;
}

/** The open slices of one kind. Each is written when it closes, with its wait nested in it. */
export class Slices<Key> {
  private readonly open: Map<Key, Slice> = new Map();

  constructor(
    private readonly writer: EventWriter,
    private readonly hosts: Hosts,
    private readonly kind: LaneKind,
    private readonly waitName: string,
    private readonly onClosed?: (slice: Slice, outcome: string) => void,
  ) {}

  /** Gives the slice that is open under this key, if there is one already. */
  begin(key: Key, host: string, name: string, nowUs: number): Slice {
    let slice = this.open.get(key);
    if (slice === undefined) {
      const pool = this.hosts.pool(host, this.kind);
      slice = { name, lane: pool.take(nowUs), pool, openedUs: nowUs, startedUs: undefined, args: {} };
      this.open.set(key, slice);
    }
    return slice;
  }

  /** Once something has started, only its own end counts, whatever anyone believes. */
  closeIfWaiting(key: Key, outcome: string, nowUs: number): void {
    if (this.open.get(key)?.startedUs === undefined) {
      this.close(key, outcome, nowUs);
    }
  }

  close(key: Key, outcome: string, nowUs: number, endArgs: object = {}): void {
    const slice = this.open.get(key);
    if (slice === undefined) {
      return;
    }
    const { lane, openedUs: ts, startedUs = nowUs } = slice;
    const name = outcome === SUCCESS ? slice.name : `${slice.name} (${outcome})`;
    const args = { ...slice.args, outcome, ...endArgs };
    this.writer.write({ ph: 'X', name, cat: this.kind, ...lane, ts, dur: nowUs - ts, args });
    if (startedUs > ts) {
      this.writer.write({ ph: 'X', name: this.waitName, cat: 'wait', ...lane, ts, dur: startedUs - ts });
    }
    this.open.delete(key);
    slice.pool.giveBack(lane, ts, nowUs);
    this.onClosed?.(slice, outcome);
  }

  finish(endUs: number): void {
    for (const key of this.open.keys()) {
      this.close(key, UNFINISHED, endUs);
    }
  }
}
