import { NONE } from '../../src/protocol/ids.js';
import { claimMemory } from '../input/memory.js';
import { type Auditor, tellAuditor } from './auditor.js';
import { Digest } from './digest.js';
import { RECORD_LAYOUTS } from './layout.js';
import { RecordKind, type TraceRecord } from './record.js';

const BYTES_PER_RECORD = 100;
const RECORDS_PER_CLAIM = 1024;

/** The record is reused for the next one, so a listener copies what it wants to keep. */
export type RecordListener = (record: TraceRecord) => void;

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

const KIND_COUNT = Object.keys(RECORD_LAYOUTS).length;
const CODES_PER_KIND = 32;
const ALL_CODES = ~0;
/** Most routes stay empty, and a short run would spend longer on a list for each than on its records. */
const NO_LISTENERS: RecordListener[] = [];

/** Most records are of these kinds, and most listeners want few of their codes, so they are routed by code too. */
type RoutedByCode = RecordKind.Move | RecordKind.Message;

function isRoutedByCode(kind: RecordKind): boolean {
  return kind === RecordKind.Move || kind === RecordKind.Message;
}

/** Streams a run's records through the digest to their listeners. It keeps none of them. */
export class Trace {
  readonly labels: string[] = [];
  readonly digest: Digest = new Digest();
  auditor: Auditor | undefined = undefined;
  private readonly labelCodes: Map<string, number> = new Map();
  private readonly listeners: RecordListener[][] = new Array(KIND_COUNT * CODES_PER_KIND).fill(NO_LISTENERS);
  /** For each kind, a bit for each of its codes that has a listener. */
  private readonly wantedCodes: Int32Array = new Int32Array(KIND_COUNT);
  private recordsUntilClaim: number = RECORDS_PER_CLAIM;
  private readonly record: DraftRecord = new DraftRecord();

  constructor(private readonly clock: { readonly nowUs: number }) {}

  /** Listeners run in the order in which they were added. They must not add records. */
  on(kind: RecordKind, listener: RecordListener): void {
    for (let code = 0; code < (isRoutedByCode(kind) ? CODES_PER_KIND : 1); code++) {
      this.listen(kind * CODES_PER_KIND + code, listener);
    }
    this.wantedCodes[kind] = ALL_CODES;
  }

  /** Listens to the moves to one state, or the messages of one type. */
  onCode(kind: RoutedByCode, code: number, listener: RecordListener): void {
    this.listen(kind * CODES_PER_KIND + code, listener);
    this.wantedCodes[kind] = (this.wantedCodes[kind] as number) | (1 << code);
  }

  onEvery(listener: RecordListener): void {
    for (let kind = 0; kind < KIND_COUNT; kind++) {
      this.on(kind, listener);
    }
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
    this.digest.add(record);
    if (this.auditor !== undefined) {
      tellAuditor(this.auditor, record);
    }
    this.publish(record);
  }

  /** The last step of `commit`. */
  publish(record: TraceRecord): void {
    if (((this.wantedCodes[record.kind] as number) & (1 << record.code)) !== 0) {
      this.tellListeners(record);
    }
    // Whatever grows in a run or in a listener grows with the records.
    if (--this.recordsUntilClaim === 0) {
      this.claimMemory();
    }
  }

  /** Drafts and commits in one go. Slower than doing it by hand, and so for the rarer kinds. */
  add(kind: RecordKind, fields: Partial<Omit<TraceRecord, 'timeUs' | 'kind'>>): void {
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

  /** The same for an error's text, which stays out of the digest: it varies with the engine, the folder and the build. */
  errorCode(text: string): number {
    return this.labels.push(text) - 1;
  }

  digestHex(): string {
    return this.digest.hex();
  }

  private tellListeners(record: TraceRecord): void {
    const code = isRoutedByCode(record.kind) ? record.code : 0;
    const listeners = this.listeners[record.kind * CODES_PER_KIND + code] as RecordListener[];
    for (let index = 0; index < listeners.length; index++) {
      (listeners[index] as RecordListener)(record);
    }
  }

  private claimMemory(): void {
    claimMemory(RECORDS_PER_CLAIM * BYTES_PER_RECORD);
    this.recordsUntilClaim = RECORDS_PER_CLAIM;
  }

  private listen(route: number, listener: RecordListener): void {
    const present = this.listeners[route];
    if (present === NO_LISTENERS) {
      this.listeners[route] = [listener];
    } else {
      present?.push(listener);
    }
  }
}
