import type { TraceEntry } from '../../../trace/trace-entry.js';
import type { EventWriter } from './event-writer.js';
import { type Hosts, MANAGER_NAME } from './hosts.js';
import { type Slice, Slices, SUCCESS } from './slices.js';

/** A slice on the receiving host for each transfer. A fetch that never got a byte has one too. */
export class Transfers {
  private readonly slices: Slices<number | undefined>;

  constructor(writer: EventWriter, hosts: Hosts) {
    this.slices = new Slices(writer, hosts, 'transfer', 'waits for the source');
  }

  add(entry: TraceEntry): void {
    const { kind, type, timeUs, id, transfer, reason = SUCCESS } = entry;
    if (kind === 'transfer-started') {
      this.begin(entry, transfer, entry.from).startedUs = timeUs;
    } else if (kind === 'transfer-ended') {
      this.slices.close(transfer, reason, timeUs, { bytes: entry.bytes });
    } else if (kind === 'message' && type === 'fetch') {
      this.begin(entry, id, entry.about);
    } else if (kind === 'message' && (type === 'stored' || type === 'fetch-failed')) {
      this.slices.closeIfWaiting(id, reason, timeUs);
    }
  }

  finish(endUs: number): void {
    this.slices.finish(endUs);
  }

  private begin(entry: TraceEntry, transfer: number | undefined, source: string | undefined): Slice {
    const { file = 'a file', to = MANAGER_NAME, timeUs } = entry;
    const slice = this.slices.begin(transfer, to, source === undefined ? file : `${file} from ${source}`, timeUs);
    Object.assign(slice.args, { file, source, transfer });
    return slice;
  }
}
