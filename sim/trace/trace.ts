import { NONE } from '../../src/protocol/ids.js';
import { getOrCreate } from '../../src/support/maps.js';
import { Digest } from './digest.js';
import { RECORD_LAYOUTS } from './layout.js';
import type { RecordKind, TraceRecord } from './record.js';
import { BUILTIN_MESSAGE_TYPES } from './record.js';

/** The record is reused for the next one, so a listener copies what it wants to keep. */
export type RecordListener = (record: TraceRecord) => void;

export type RecordFields = Partial<Omit<TraceRecord, 'timeUs' | 'kind'>>;

export class DraftRecord implements TraceRecord {
  timeUs: number = 0;
  kind: RecordKind = 0;
  task: number = NONE;
  id: number = NONE;
  host: number = NONE;
  peer: number = NONE;
  file: number = NONE;
  code: number = NONE;
  detail: number = NONE;
  reason: number = 0;
  value: number = NONE;
}

/** The listeners to one kind of record. A code that has some of its own has a list that includes the general ones. */
interface Route {
  readonly general: RecordListener[];
  readonly byCode: (RecordListener[] | undefined)[];
}

/** Streams a run's records through the digest to their listeners. It keeps none of them. */
export class Trace {
  readonly labels: string[] = [...BUILTIN_MESSAGE_TYPES];
  private readonly digest: Digest = new Digest();

  private readonly labelCodes: Map<string, number> = new Map(this.labels.map((label, code) => [label, code]));
  private readonly namesakeCodes: Map<string, number> = new Map();
  private readonly routes: readonly Route[] = Object.keys(RECORD_LAYOUTS).map(() => ({ general: [], byCode: [] }));
  private readonly record: DraftRecord = new DraftRecord();
  private alarmUs: number = Infinity;
  private onAlarm: ((nowUs: number) => void) | undefined = undefined;

  constructor(private readonly clock: { readonly nowUs: number }) {}

  /** Listeners run in the order in which they were added. They must not add records. */
  on(kind: RecordKind, listener: RecordListener): void {
    const { general, byCode } = this.routes[kind] as Route;
    for (const listeners of [general, ...byCode]) {
      listeners?.push(listener);
    }
  }

  /** Listens to the moves to one state, or the messages of one type. */
  onCode(kind: RecordKind, code: number, listener: RecordListener): void {
    const { general, byCode } = this.routes[kind] as Route;
    byCode[code] = [...(byCode[code] ?? general), listener];
  }

  onEvery(listener: RecordListener): void {
    for (const kind of this.routes.keys()) {
      this.on(kind, listener);
    }
  }

  /** Calls it before any listener hears the first record that is later than this. It replaces an earlier alarm. */
  onceAfter(timeUs: number, onAlarm: (nowUs: number) => void): void {
    this.alarmUs = timeUs;
    this.onAlarm = onAlarm;
  }

  /** Gives a blank record to fill in and `commit`. */
  draft(kind: RecordKind): DraftRecord {
    const record = this.record;
    record.timeUs = this.clock.nowUs;
    record.kind = kind;
    record.task = NONE;
    record.id = NONE;
    record.host = NONE;
    record.peer = NONE;
    record.file = NONE;
    record.code = NONE;
    record.detail = NONE;
    record.reason = 0;
    record.value = NONE;
    return record;
  }

  commit(record: TraceRecord): void {
    if (record.timeUs > this.alarmUs) {
      this.alarmUs = Infinity;
      this.onAlarm?.(record.timeUs);
    }
    this.digest.add(record);

    const { general, byCode } = this.routes[record.kind] as Route;
    const listeners = (record.code >= 0 && record.code < byCode.length && byCode[record.code]) || general;
    for (let index = 0; index < listeners.length; index++) {
      (listeners[index] as RecordListener)(record);
    }
  }

  /** Drafts and commits in one go. Slower than doing it by hand, and so for the rarer kinds. */
  add(kind: RecordKind, fields: RecordFields): void {
    this.commit(Object.assign(this.draft(kind), fields));
  }

  /** The number that stands for a piece of text in records. */
  labelCode(label: string): number {
    let code = this.labelCodes.get(label);
    if (code === undefined) {
      code = this.labels.push(label) - 1;
      this.labelCodes.set(label, code);
      this.digest.addText(label);
    }
    return code;
  }

  /** The same for a type that a system names. It never gets the code of one of ours, whose records the checks rely on. */
  ownTypeCode(type: string): number {
    const code = this.labelCode(type);
    return code >= BUILTIN_MESSAGE_TYPES.length
      ? code
      : getOrCreate(this.namesakeCodes, type, () => this.labels.push(type) - 1);
  }

  /** The same for an error's text, which stays out of the digest: it varies with the engine, the folder and the build. */
  errorCode(text: string): number {
    return this.labels.push(text) - 1;
  }

  digestHex(): string {
    return this.digest.hex();
  }
}
