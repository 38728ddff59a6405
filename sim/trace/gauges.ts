import { type HostId, NONE } from '../../src/protocol/ids.js';
import { RecordKind } from './record.js';
import type { Trace } from './trace.js';

export interface GaugeReading {
  readonly label: string;
  readonly value: number;
  readonly limit?: number | undefined;
}

/** Records the gauges of one incarnation of a part or a program. A reading that changes nothing is left out. */
export class GaugeRecorder {
  private readonly latest: Map<string, GaugeReading> = new Map();

  constructor(private readonly trace: Trace) {}

  record(host: HostId, reading: GaugeReading): void {
    const { label, value, limit } = reading;
    const key = `${host} ${label}`;
    const before = this.latest.get(key);
    if (before?.value !== value || before.limit !== limit) {
      this.latest.set(key, reading);
      this.trace.add(RecordKind.Gauge, { host, code: this.trace.labelCode(label), value, detail: limit ?? NONE });
    }
  }
}
