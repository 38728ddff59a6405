import type { FileId, TaskId, WorkerId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { TaskSpec } from '../../../../src/protocol/task.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { getOrCreate } from '../../../../src/support/maps.js';
import { TRIGGER_EVENTS } from '../../../scenario/faults/trigger-events.js';
import type { Scenario } from '../../../scenario/scenario.js';
import type { TraceRecord } from '../../../trace/record.js';
import { FAULT_PHASES, FILE_EVENTS, RecordKind } from '../../../trace/record.js';
import type { Trace } from '../../../trace/trace.js';

/** A point of a run, with the task and the worker that it concerns. Either may be `NONE`. */
export interface Moment {
  readonly atUs: number;
  /** An index into `MOMENT_EVENTS`, or `NONE` where no fault can wait for the event. */
  readonly event: number;
  /** Among the events of that name that `owner` has; or among all, if that is `NONE`. */
  readonly nth: number;
  readonly owner: TaskId;
  readonly task: TaskId;
  readonly worker: WorkerId;
  /** How many drawn faults had taken effect. */
  readonly depth: number;
}

/** What a run reached. It crosses between threads for every run, hence the flat array. */
export interface Coverage {
  /** For each feature, its id and then the moment at which the run first had it. */
  readonly rows: Float64Array;
  /** When each drawn fault first took effect. Infinity for one that did not. */
  readonly effectsUs: readonly number[];
}

export const MOMENT_EVENTS: readonly string[] = [...TRIGGER_EVENTS.keys()];
export const ROW_LENGTH = 8;

export function momentIn(rows: Float64Array, start: number): Moment {
  const [atUs = 0, event = 0, nth = 0, owner = 0, task = 0, worker = 0, depth = 0] = rows.subarray(
    start + 1,
    start + ROW_LENGTH,
  );
  return { atUs, event, nth, owner, task, worker, depth };
}

/** A broad feature pairs an event with the bare state of its task, or is a branch. The others tell more of either. */
export function isBroad(feature: number): boolean {
  return (feature & 1) === 1;
}

const CODES_PER_KIND = 1024;
const EVENT_INDEXES: ReadonlyMap<number, number> = new Map(
  [...TRIGGER_EVENTS.values()].map(({ kind, code = NONE }, index) => [kind * CODES_PER_KIND + code, index]),
);

const { Submitted, CancelRequested, Move, Held, Recovery, WorkerBelief, Message, Fault, Batch } = RecordKind;
const { ProcessStarted, ProcessEnded, TransferStarted, TransferEnded, File, Worker, Manager } = RecordKind;
const CODED_KINDS: readonly RecordKind[] = [Move, WorkerBelief, File, Worker, Manager, Batch];
const WATCHED_KINDS: readonly RecordKind[] = [
  ...CODED_KINDS,
  ...[Submitted, CancelRequested, Held, Recovery, Message, Fault],
  ...[ProcessStarted, ProcessEnded, TransferStarted, TransferEnded],
];

const HIT = FAULT_PHASES.indexOf('hit');
const STORED = FILE_EVENTS.indexOf('stored');
/** These take effect only by hitting something. */
const LURKING_KINDS: readonly unknown[] = ['drop', 'delay', 'reorder', 'repeat', 'fail-tasks', 'disk-full'];
/** Counts above this are one state. */
const MANY = 2;
/** A long run repeats itself, and what comes later is too dear to reach again. */
const MOST_RECORDS = 50_000;

interface TaskView {
  state: number;
  reason: number;
  processes: number;
  tries: number;
  isCancelled: number;
  worker: WorkerId;
  /** Which keys its spec has, as bits. */
  readonly traits: number;
  /** Whether it outlasts the timeouts, and so shows whether it was ever stopped. */
  readonly isLong: boolean;
  /** Itself, or the task that it recomputes. */
  readonly original: TaskId;
  readonly spec: TaskSpec | undefined;
  /** Those that it reads or writes, once asked for. */
  files: ReadonlySet<FileId> | undefined;
  readonly eventCounts: number[];
}

interface WorkerView {
  truth: number;
  belief: number;
  readonly tasks: Set<TaskId>;
}

interface FileView {
  copies: number;
  transfers: number;
}

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function hashOf(a: number, b: number = 0, c: number = 0, d: number = 0, e: number = 0, f: number = 0): number {
  return mix(mix(mix(mix(mix(mix(1, a), b), c), d), e), f);
}

export function hashOfText(text: string): number {
  return Array.from(text, (letter) => letter.charCodeAt(0)).reduce(mix, 1);
}

function traitsOf(spec: TaskSpec, isLong: boolean): number {
  const { inputs, outputs, workers, after, array, gpus, memoryBytes, diskBytes, features } = spec;
  const has = [
    inputs.length > 0,
    outputs.length > 0,
    outputs.some(({ returned }) => returned),
    workers !== 1,
    after.length > 0,
    (array?.throttle ?? Infinity) !== Infinity,
    gpus + memoryBytes + diskBytes + features.length > 0,
    isLong,
  ];
  return has.reduce((bits, is) => 2 * bits + Number(is), 0);
}

function newWorkerView(): WorkerView {
  return { truth: 0, belief: 0, tasks: new Set() };
}

function newFileView(): FileView {
  return { copies: 0, transfers: 0 };
}

function hostOf({ host, peer }: TraceRecord, task: TaskView | undefined): WorkerId {
  if (host >= 0) {
    return host;
  }
  return peer >= 0 ? peer : (task?.worker ?? NONE);
}

function count(counts: number[], event: number): number {
  const nth = (counts[event] ?? 0) + 1;
  counts[event] = nth;
  return nth;
}

/** Of all that `addPairs` looks at. */
function hashOfSituation(
  event: number,
  task: TaskView | undefined,
  worker: WorkerView,
  file: FileView | undefined,
): number {
  const ofFile = file === undefined ? 0 : hashOf(Math.min(file.copies, MANY), Math.min(file.transfers, MANY));
  const ofTask =
    task === undefined
      ? Math.min(worker.tasks.size, 1)
      : hashOf(
          task.state,
          task.isCancelled,
          task.traits,
          task.reason,
          Math.min(task.tries, MANY),
          Math.min(task.processes, MANY),
        );
  return hashOf(event, worker.truth, worker.belief, ofTask, ofFile);
}

/** Folds a run's records into its features: the pairs of an event and the state that it met. */
export class CoverageWatch {
  private readonly seen: Set<number> = new Set();
  /** Events with all the state that they met. One that comes again has no new pair. */
  private readonly situations: Set<number> = new Set();
  private readonly rows: number[] = [];
  private readonly effectsUs: number[];
  private readonly tasks: Map<TaskId, TaskView> = new Map();
  private readonly workers: Map<WorkerId, WorkerView> = new Map();
  private readonly files: Map<FileId, FileView> = new Map();
  private readonly eventCounts: number[] = [];
  private readonly labelHashes: Map<number, number> = new Map();
  private readonly now: { -readonly [Key in keyof Moment]: number };
  private readonly branches: Set<number> = new Set();
  private readonly newBranches: number[] = [];
  private records: number = 0;

  /** The scenario's last `drawnCount` faults are the drawn ones. */
  constructor(
    private readonly trace: Trace,
    private readonly scenario: Scenario,
    drawnCount: number,
  ) {
    this.effectsUs = new Array<number>(drawnCount).fill(Infinity);
    this.now = { atUs: 0, event: NONE, nth: 0, owner: NONE, task: NONE, worker: NONE, depth: 0 };
    const see = (record: TraceRecord): void => this.see(record);
    for (const kind of WATCHED_KINDS) {
      trace.on(kind, see);
    }
  }

  get coverage(): Coverage {
    return { rows: new Float64Array(this.rows), effectsUs: this.effectsUs };
  }

  /** A branch of a user's code takes the moment of the next record, which is mostly of what that code did. */
  seeBranch(branch: number): void {
    if (!this.branches.has(branch)) {
      this.branches.add(branch);
      this.newBranches.push(branch);
    }
  }

  private add(hash: number, breadth: 0 | 1 = 0, task: TaskId = this.now.task): void {
    const feature = ((hash >>> 2) & ~1) | breadth;
    if (!this.seen.has(feature)) {
      const { atUs, event, nth, owner, worker, depth } = this.now;
      this.seen.add(feature);
      this.rows.push(feature, atUs, event, nth, owner, task, worker, depth);
    }
  }

  private see(record: TraceRecord): void {
    if (record.kind === Fault) {
      this.noteEffect(record);
    }
    if (++this.records > MOST_RECORDS || (record.kind === Fault && record.detail !== HIT)) {
      return;
    }
    const task = record.task === NONE ? undefined : (this.tasks.get(record.task) ?? this.addTask(record));
    const host = hostOf(record, task);
    const worker = getOrCreate(this.workers, host, newWorkerView);
    const file =
      record.file === NONE || record.kind === Fault ? undefined : getOrCreate(this.files, record.file, newFileView);
    this.moveOn(record, task, host);
    const event = this.hashOfEvent(record);
    const situation = hashOfSituation(event, task, worker, file);
    if (!this.situations.has(situation) || this.newBranches.length > 0) {
      this.situations.add(situation);
      if (task === undefined && file !== undefined) {
        this.now.task = this.userOf(record);
      }
      for (const branch of this.newBranches.splice(0)) {
        this.add(hashOf(branch), 1);
      }
      this.addPairs(event, task, worker, file);
    }
    if (record.kind === Worker || record.kind === WorkerBelief) {
      this.addTasksOf(worker, event);
    } else if (record.kind === Manager) {
      for (const each of this.workers.values()) {
        this.addTasksOf(each, event);
      }
    }
    this.apply(record, task, worker, file);
  }

  /** A task on either host of the record that reads or writes its file. */
  private userOf({ host, peer, file }: TraceRecord): TaskId {
    for (const worker of [host, peer]) {
      for (const id of this.workers.get(worker)?.tasks ?? []) {
        const task = this.tasks.get(id) as TaskView;
        task.files ??= new Set(task.spec?.inputs.concat(task.spec.outputs).map((each) => each.id));
        if (task.files.has(file)) {
          return task.original;
        }
      }
    }
    return NONE;
  }

  private noteEffect({ id, detail: phase, timeUs }: TraceRecord): void {
    const { faults } = this.scenario;
    const position = id - (faults.length - this.effectsUs.length);
    if (this.effectsUs[position] === Infinity && (phase === HIT || !LURKING_KINDS.includes(faults[id]?.effect.kind))) {
      this.effectsUs[position] = timeUs;
      this.now.depth += 1;
    }
  }

  private addTask({ task, kind, detail }: TraceRecord): TaskView {
    const original = kind === Recovery ? (this.tasks.get(detail)?.original ?? NONE) : task;
    const { workload, scheduler } = this.scenario;
    const isDeclared = original !== NONE && original < workload.taskCount;
    const spec = isDeclared ? workload.spec(original) : undefined;
    const isLong = isDeclared && workload.durationUs(original) > scheduler.heartbeat.timeoutUs;
    const traits = spec === undefined ? 0 : traitsOf(spec, isLong);
    const view: TaskView = {
      state: 0,
      reason: 0,
      processes: 0,
      tries: 0,
      isCancelled: 0,
      worker: NONE,
      traits: kind === Recovery ? ~traits : traits,
      isLong,
      original: isDeclared ? original : NONE,
      spec,
      files: undefined,
      eventCounts: [],
    };
    this.tasks.set(task, view);
    return view;
  }

  private moveOn({ kind, code, timeUs, task: id }: TraceRecord, task: TaskView | undefined, worker: WorkerId): void {
    const { now } = this;
    const key = kind * CODES_PER_KIND;
    now.atUs = timeUs;
    now.event = EVENT_INDEXES.get(key + NONE) ?? EVENT_INDEXES.get(key + code) ?? NONE;
    now.task = task?.original ?? NONE;
    now.worker = worker;
    now.owner = task?.original === id ? id : NONE;
    if (now.event !== NONE) {
      const ofAll = count(this.eventCounts, now.event);
      now.nth = task?.original === id ? count(task.eventCounts, now.event) : ofAll;
    }
  }

  /** Labels are numbered as a run meets them, so only their text means the same in every run. */
  private hashOfLabel(code: number): number {
    return getOrCreate(this.labelHashes, code, () => hashOfText(this.trace.labels[code] ?? ''));
  }

  private hashOfEvent({ kind, code, reason, file }: TraceRecord): number {
    if (kind === Message || kind === Fault) {
      return hashOf(kind, this.hashOfLabel(code), kind === Fault ? this.hashOfLabel(file) : reason);
    }
    return hashOf(kind, CODED_KINDS.includes(kind) ? code : 0, reason);
  }

  private addPairs(event: number, task: TaskView | undefined, worker: WorkerView, file: FileView | undefined): void {
    if (task === undefined) {
      this.add(hashOf(event, 1), 1);
      this.add(hashOf(event, 2, worker.truth, worker.belief, Math.min(worker.tasks.size, 1)));
    } else {
      this.add(hashOf(event, 3, task.state, task.isCancelled), 1);
      this.add(hashOf(event, 4, task.state, task.traits));
      this.add(hashOf(event, 5, task.state, task.reason, Math.min(task.tries, MANY), Math.min(task.processes, MANY)));
      this.add(hashOf(event, 6, task.state, worker.truth, worker.belief));
    }
    if (file !== undefined) {
      this.add(hashOf(event, 7, Math.min(file.copies, MANY), Math.min(file.transfers, MANY)));
    }
  }

  private addTasksOf(worker: WorkerView, event: number): void {
    for (const id of worker.tasks) {
      const { state, processes, traits, isLong, original } = this.tasks.get(id) as TaskView;
      this.add(hashOf(event, 8, state, Math.min(processes, 1), traits), 0, original);
      this.add(hashOf(event, 9, state, Number(isLong)), 1, original);
    }
  }

  private apply(record: TraceRecord, task: TaskView | undefined, worker: WorkerView, file: FileView | undefined): void {
    const { kind, code, reason } = record;
    if (kind === Worker || kind === WorkerBelief) {
      worker[kind === Worker ? 'truth' : 'belief'] = code;
    } else if (file !== undefined && kind !== Held && kind !== Recovery) {
      file.copies += kind === File ? 2 * Number(code === STORED) - 1 : 0;
      file.transfers += Number(kind === TransferStarted) - Number(kind === TransferEnded);
    } else if (task !== undefined) {
      task.processes += Number(kind === ProcessStarted) - Number(kind === ProcessEnded);
      task.isCancelled |= Number(kind === CancelRequested);
      task.reason = kind === Move || kind === Held ? reason : task.reason;
      if (kind === Move) {
        this.move(record, task, worker);
      }
    }
  }

  private move({ task: id, code: state, host }: TraceRecord, task: TaskView, worker: WorkerView): void {
    task.state = state;
    if (state !== TaskState.WAITING_RETRIEVAL) {
      this.workers.get(task.worker)?.tasks.delete(id);
    }
    if (state === TaskState.RUNNING) {
      task.tries += 1;
      task.worker = host;
      worker.tasks.add(id);
    }
  }
}
