import { NONE } from '../../../../src/protocol/ids.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { IntColumn } from '../../../../src/support/columns.js';
import { formatNumber } from '../../../input/text/quantities.js';
import type { WatchedRun } from '../../../run/observed-run.js';
import { decodeRecord } from '../../../trace/decode-record.js';
import {
  type BuiltinMessageType,
  FAULT_PHASES,
  messageCode,
  RecordKind,
  SUCCESS_CODE,
  type TraceRecord,
  WORKER_EVENTS,
} from '../../../trace/record.js';
import type { TraceEntry } from '../../../trace/trace-entry.js';
import type { TaskLedger } from '../../../verdict/ledger/task-ledger.js';
import { describeKind } from '../../explain/wording.js';
import type { Caption, KeyMoment, Wire } from './film.js';

const MOST_CAPTIONS = 3;
const MOST_MESSAGES = 48;
const MOST_KEY_MOMENTS = 8;
const MOST_OF_ONE_KIND = 2;

const codesOf = (...types: BuiltinMessageType[]): ReadonlySet<number> => new Set(types.map(messageCode));
const DRAWN_MESSAGES = codesOf('dispatch', 'result', 'kill', 'fetch', 'fetch-failed', 'refused', 'not-found', 'queued');
const BAD_NEWS = codesOf('fetch-failed', 'refused', 'not-found');
const DISPATCH = messageCode('dispatch');
const FETCH_FAILED = messageCode('fetch-failed');
const BOOKKEEPING: ReadonlySet<RecordKind> = new Set([
  RecordKind.Work,
  RecordKind.WorkTime,
  RecordKind.Size,
  RecordKind.Sample,
  RecordKind.End,
]);

/** Whether it changes the picture, or is worth a caption. */
export function isShown({ kind, code }: TraceRecord): boolean {
  return kind === RecordKind.Message ? DRAWN_MESSAGES.has(code) : !BOOKKEEPING.has(kind);
}

/** What it is a case of, if it is something that goes wrong. */
function troubleOf({ kind, code, detail, reason, value }: TraceRecord): string | undefined {
  switch (kind) {
    case RecordKind.Gauge:
      return detail !== NONE && value >= detail ? 'gauge' : undefined;
    case RecordKind.Worker:
      return ['crashed', 'exited', 'paused', 'unreachable'].includes(WORKER_EVENTS[code] ?? '') ? 'worker' : undefined;
    case RecordKind.Message:
      return code === FETCH_FAILED ? 'fetch' : undefined;
    case RecordKind.ProcessEnded:
      return reason === SUCCESS_CODE ? undefined : 'process';
    case RecordKind.Move:
      return code === TaskState.FAILED ? 'task' : undefined;
    case RecordKind.Fault:
      return `fault ${FAULT_PHASES[detail]}`;
    case RecordKind.Manager:
    case RecordKind.Threw:
    case RecordKind.Recovery:
    case RecordKind.CancelRequested:
      return RecordKind[kind];
    default:
      return undefined;
  }
}

function inWords(entry: TraceEntry): string {
  const { kind, task, host, label, value = 0, limit } = entry;
  if (kind === 'gauge') {
    return limit !== undefined && value >= limit
      ? `${host} reaches its limit of ${label}: ${formatNumber(value)}`
      : `${label} on ${host}: ${formatNumber(value)}`;
  }
  return task === undefined ? describeKind(entry) : `${task}: ${describeKind(entry)}`;
}

/** Says what happens at each instant, and picks the run's key moments. */
export class Narrator {
  readonly keyMoments: KeyMoment[] = [];
  /** Of the present instant, as is all down to `routine`. */
  messages: Wire[] = [];
  isKeyMoment: boolean = false;
  private notable: TraceRecord[] = [];
  private routine: TraceRecord[] = [];
  /** Each task's attempts count from 1, as in its story. */
  private readonly attemptNumbers: IntColumn = new IntColumn(NONE);
  private readonly keyHosts: Map<string, number[]> = new Map();

  constructor(
    private readonly run: WatchedRun,
    private readonly tasks: TaskLedger,
    private readonly followedTask: () => number,
    private readonly drawnWorkers: number,
  ) {}

  get isNotable(): boolean {
    return this.notable.length > 0;
  }

  hear(record: TraceRecord): void {
    const { kind, code, task } = record;
    if (kind === RecordKind.Message) {
      this.messageSent(record);
    }
    const trouble = troubleOf(record);
    const isFollowed = task !== NONE && task === this.followedTask();
    const list = trouble !== undefined || isFollowed ? this.notable : this.routine;
    const isToldByItsMove = kind === RecordKind.Message && code === DISPATCH;
    if (list.length < MOST_CAPTIONS && !isToldByItsMove) {
      list.push({ ...record });
    }
    if (trouble !== undefined) {
      const isNewOnEachHost = trouble === 'gauge' || trouble === 'worker';
      this.markIfFirst(trouble, isNewOnEachHost ? record.host : NONE, () => this.caption(record).text);
    } else if (isFollowed && kind === RecordKind.Move && this.tasks.state(task) === TaskState.READY) {
      const { attempts } = this.tasks.summary(task);
      const name = this.run.names.task(task);
      if (attempts === 1) {
        this.markIfFirst('return', NONE, () => `${name} comes back to the manager, to be tried again`);
      } else if (attempts === 5) {
        this.markIfFirst('round', NONE, () => `${name} has come back five times: it is going round`);
      }
    }
  }

  captions(): Caption[] {
    return (this.isNotable ? this.notable : this.routine).map((record) => this.caption(record));
  }

  nextInstant(): void {
    this.messages = [];
    this.notable = [];
    this.routine = [];
    this.isKeyMoment = false;
  }

  private messageSent({ code, id, task, host, peer, detail: about, reason }: TraceRecord): void {
    if (code === DISPATCH) {
      this.attemptNumbers.set(id, this.tasks.summary(task).attempts);
    }
    const isBad = BAD_NEWS.has(code) || (reason !== 0 && reason !== SUCCESS_CODE);
    const [from, to] = code === FETCH_FAILED && about !== NONE ? [about, host] : [host, peer];
    if (this.messages.length < MOST_MESSAGES && Math.max(from, to) < this.drawnWorkers) {
      this.messages.push({ from, to, kind: isBad ? 'failure' : 'message' });
    }
  }

  private caption(record: TraceRecord): Caption {
    const entry = decodeRecord(record, this.run.names);
    const number = record.task === NONE || record.id === NONE ? NONE : this.attemptNumbers.get(record.id);
    const renumbered = number === NONE ? entry : { ...entry, id: number, attempt: number };
    // A worker reads its own gauge, so the manager's belief has no part in it.
    return { side: record.kind === RecordKind.Gauge ? 'truth' : entry.side, text: inWords(renumbered) };
  }

  private markIfFirst(kind: string, host: number, text: () => string): void {
    const hosts = this.keyHosts.get(kind) ?? [];
    if (hosts.length < MOST_OF_ONE_KIND && !hosts.includes(host) && this.keyMoments.length < MOST_KEY_MOMENTS) {
      this.keyHosts.set(kind, [...hosts, host]);
      this.keyMoments.push({ timeUs: this.run.nowUs, text: text() });
      this.isKeyMoment = true;
    }
  }
}
