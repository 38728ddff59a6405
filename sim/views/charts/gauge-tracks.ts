import { MANAGER, NONE } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { MANAGER_EVENTS, RecordKind, type TraceRecord, WORKER_EVENTS } from '../../trace/record.js';
import type { Finding } from '../../verdict/result.js';
import type { TimeWindow } from './time-axis.js';

const MOST_GAUGES = 6;
const MOST_HOSTS = 32;
const MOST_READINGS = 1200;

/** It holds until the next. */
export interface Reading {
  readonly timeUs: number;
  readonly value: number;
}

/** One host's readings of one gauge. */
export interface GaugeTrack {
  readonly host: number;
  readonly hostName: string;
  readonly readings: readonly Reading[];
  readonly peak: number;
  /** The one that it reached, or else the last that was reported. */
  readonly limit: number | undefined;
  /** When it first reached its limit. */
  readonly fullUs: number | undefined;
}

export interface Gauge {
  readonly label: string;
  /** Those that reached their limit come first, and then the highest. */
  readonly tracks: readonly GaugeTrack[];
  /** With the hosts that have no track. */
  readonly hostCount: number;
  readonly fullCount: number;
  readonly isThinned: boolean;
}

/** Of each stretch of time, the highest reading and the last. */
function thinned(readings: readonly Reading[]): Reading[] {
  const [firstUs = 0, lastUs = 0] = [readings[0]?.timeUs, readings.at(-1)?.timeUs];
  const stretchUs = Math.max(1, (4 * (lastUs - firstUs)) / MOST_READINGS);
  const stretches = new Map<number, Reading[]>();
  for (const reading of readings.slice(1)) {
    const stretch = Math.floor((reading.timeUs - firstUs) / stretchUs);
    const [highest] = stretches.get(stretch) ?? [];
    stretches.set(stretch, highest && highest.value > reading.value ? [highest, reading] : [reading]);
  }
  return [...readings.slice(0, 1), ...[...stretches.values()].flat()];
}

class Track {
  readings: Reading[] = [];
  peak: number = 0;
  limit: number | undefined = undefined;
  fullUs: number | undefined = undefined;
  isThinned: boolean = false;

  add(timeUs: number, value: number, limit: number): void {
    this.peak = Math.max(this.peak, value);
    if (limit !== NONE && this.fullUs === undefined) {
      this.limit = limit;
      this.fullUs = value >= limit && value > 0 ? timeUs : undefined;
    }
    if (this.readings.push({ timeUs, value }) > MOST_READINGS) {
      this.readings = thinned(this.readings);
      this.isThinned = true;
    }
  }
}

type TracksByLabel = Map<number, Map<number, Track>>;

function follow(tracks: TracksByLabel, host: number, { code, timeUs, value, detail }: TraceRecord): void {
  const byHost = getOrCreate(tracks, code, () => new Map<number, Track>());
  getOrCreate(byHost, host, () => new Track()).add(timeUs, value, detail);
}

function byUrgency(a: Pick<GaugeTrack, 'fullUs'> | undefined, b: Pick<GaugeTrack, 'fullUs'> | undefined): number {
  return (a?.fullUs ?? Number.MAX_VALUE) - (b?.fullUs ?? Number.MAX_VALUE);
}

/** Follows every gauge and size, in bounded memory for each. */
export class GaugeTracks {
  private readonly gauges: TracksByLabel = new Map();
  private readonly sizes: TracksByLabel = new Map();

  constructor(private readonly run: WatchedRun) {
    const { trace } = run;
    trace.on(RecordKind.Gauge, (record) => follow(this.gauges, record.host, record));
    trace.on(RecordKind.Size, (record) => follow(this.sizes, MANAGER, record));
    trace.on(RecordKind.Worker, ({ host, code, timeUs }) => this.changed(host, WORKER_EVENTS[code], timeUs));
    trace.on(RecordKind.Manager, ({ code, timeUs }) => this.changed(MANAGER, MANAGER_EVENTS[code], timeUs));
  }

  /** The sizes that a finding calls leaks, and then the gauges, in the order in which they reached their limits. */
  finish(findings: readonly Finding[]): Gauge[] {
    const leaks = findings.filter(({ kind }) => kind === 'leak').map(({ details }) => details.label);
    return [
      ...this.named(this.sizes).filter(({ label }) => leaks.includes(label)),
      ...this.named(this.gauges).sort((a, b) => byUrgency(a.tracks[0], b.tracks[0])),
    ].slice(0, MOST_GAUGES);
  }

  private named(tracksByLabel: TracksByLabel): Gauge[] {
    const { names } = this.run;
    return [...tracksByLabel].map(([label, byHost]) => {
      const ranked = [...byHost].sort(([, a], [, b]) => byUrgency(a, b) || b.peak - a.peak);
      return {
        label: names.label(label),
        tracks: ranked.slice(0, MOST_HOSTS).map(([host, { readings, peak, limit, fullUs }]) => {
          return { host, hostName: names.host(host), readings, peak, limit, fullUs };
        }),
        hostCount: ranked.length,
        fullCount: ranked.filter(([, { fullUs }]) => fullUs !== undefined).length,
        isThinned: ranked.some(([, { isThinned }]) => isThinned),
      };
    });
  }

  private changed(host: number, event: string | undefined, timeUs: number): void {
    if (event === 'crashed' || event === 'exited') {
      for (const byHost of this.gauges.values()) {
        byHost.get(host)?.add(timeUs, 0, NONE);
      }
    }
  }
}

/** The readings that hold within a window, with one more at its end, or at the run's if that is sooner. */
export function readingsIn({ readings }: GaugeTrack, window: TimeWindow, runEndUs: number): Reading[] {
  const endUs = Math.min(window.endUs, runEndUs);
  const first = readings.findLastIndex(({ timeUs }) => timeUs <= window.startUs);
  const shown = readings
    .slice(Math.max(0, first))
    .map(({ timeUs, value }) => ({ timeUs: Math.max(timeUs, window.startUs), value }))
    .filter(({ timeUs }) => timeUs <= endUs);
  return [...shown, ...shown.slice(-1).map(({ value }) => ({ timeUs: endUs, value }))];
}
