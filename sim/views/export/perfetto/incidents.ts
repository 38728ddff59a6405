import type { TraceEntry } from '../../../trace/trace-entry.js';
import type { EventWriter } from './event-writer.js';
import { type Hosts, MANAGER_NAME } from './hosts.js';
import { Slices, SUCCESS } from './slices.js';

/** The name of each kind of entry that is shown as an instant. */
const INSTANT_NAMES: Readonly<Record<string, (entry: TraceEntry) => string>> = {
  fault: ({ type, message }) => (message === undefined ? `${type} hits` : `${type} hits a ${message}`),
  worker: ({ event }) => String(event),
  'worker-belief': ({ belief }) => `believed ${belief}`,
  'cancel-requested': ({ task }) => `cancel ${task}`,
  recovery: ({ original }) => `recompute ${original}`,
  batch: ({ event }) => String(event),
  threw: () => 'the scheduler threw',
  end: ({ stoppedBy }) => `end of the run: ${stoppedBy}`,
};

export const INCIDENT_KINDS: readonly string[] = Object.keys(INSTANT_NAMES);

/** A slice for each fault while it is in force, and an instant for everything else that befalls a host. */
export class Incidents {
  private readonly faults: Slices<string>;

  constructor(
    private readonly writer: EventWriter,
    private readonly hosts: Hosts,
  ) {
    this.faults = new Slices(writer, hosts, 'fault', '');
  }

  add(entry: TraceEntry): void {
    const nameOf = INSTANT_NAMES[entry.kind];
    if (nameOf === undefined) {
      return;
    }
    const { kind, timeUs, ...args } = entry;
    const host = entry.worker ?? entry.host ?? MANAGER_NAME;
    if (kind === 'fault' && entry.phase !== 'hit' && entry.type !== 'join') {
      this.faultChanged(entry, host);
    } else {
      const lane = this.hosts.eventLane(host);
      this.writer.write({ ph: 'i', s: 't', name: nameOf(entry), cat: kind, ...lane, ts: timeUs, args });
    }
  }

  finish(endUs: number): void {
    this.faults.finish(endUs);
  }

  private faultChanged({ fault, type = 'fault', phase, peer, task, timeUs }: TraceEntry, host: string): void {
    const key = JSON.stringify([fault, host, peer]);
    if (phase === 'began') {
      const slice = this.faults.begin(key, host, type, timeUs);
      slice.startedUs = slice.openedUs;
      Object.assign(slice.args, { fault, peer, task });
    } else {
      this.faults.close(key, SUCCESS, timeUs, { outcome: 'ended' });
    }
  }
}
