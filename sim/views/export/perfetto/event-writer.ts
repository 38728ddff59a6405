import { EXPORT_MARK } from '../../../input/file-marks.js';
import { VERSION } from '../../../version.js';
import { commentJson } from '../export-format.js';

const PERFETTO_FORMAT_VERSION = 1;

/** A process's thread, which a viewer draws as one row. */
export interface Lane {
  readonly pid: number;
  readonly tid: number;
}

/** Times are microseconds, as in a run. */
interface TraceEvent extends Partial<Lane> {
  /** Complete slice, instant, counter, metadata, and the start and finish of a flow. */
  readonly ph: 'X' | 'i' | 'C' | 'M' | 's' | 'f';
  readonly name: string;
  readonly cat?: string;
  readonly ts?: number;
  readonly dur?: number;
  /** An instant's scope: its thread. */
  readonly s?: 't';
  readonly id?: number;
  /** Binds a flow's finish to the slice around it, and not to the next. */
  readonly bp?: 'e';
  readonly args?: object;
}

/** Streams the JSON object form of the Trace Event format, an event to a line. */
export class EventWriter {
  /** The last event has no comma after it, so each waits for the next. */
  private heldLine: string | undefined;
  /** Processes and threads share one series, as Perfetto takes a thread with its process's id for the main one. */
  private lastId = 0;

  constructor(private readonly writeLine: (line: string) => void) {
    const otherData = { note: `${EXPORT_MARK} ${VERSION}`, formatVersion: PERFETTO_FORMAT_VERSION };
    writeLine(`{"otherData":${JSON.stringify(otherData)},"displayTimeUnit":"ms","traceEvents":[`);
  }

  write(event: TraceEvent): void {
    if (this.heldLine !== undefined) {
      this.writeLine(`${this.heldLine},`);
    }
    this.heldLine = commentJson(event);
  }

  addProcess(name: string): number {
    const pid = ++this.lastId;
    this.write({ ph: 'M', name: 'process_name', pid, args: { name } });
    this.write({ ph: 'M', name: 'process_sort_index', pid, args: { sort_index: pid } });
    return pid;
  }

  addLane(pid: number, name: string, sortIndex: number): Lane {
    const lane = { pid, tid: ++this.lastId };
    this.write({ ph: 'M', name: 'thread_name', ...lane, args: { name } });
    this.write({ ph: 'M', name: 'thread_sort_index', ...lane, args: { sort_index: sortIndex } });
    return lane;
  }

  finish(): void {
    if (this.heldLine !== undefined) {
      this.writeLine(this.heldLine);
    }
    this.writeLine(']}');
  }
}
