import { NONE } from '../../src/protocol/ids.js';
import type { Resources } from '../../src/protocol/task.js';
import { isFinalMove, type TraceEntry } from '../explain/trace-entry.js';
import { BYTES_PER_MB, OWN_COMMENT } from '../logs/taskvine/fields.js';
import { exactSeconds } from '../output/csv-rows.js';
import { VERSION } from '../version.js';
import { commentJson, EXPORT_MARK, type ExportSource, integerIds } from './export-format.js';

/** Virtual time 0 is 9 September 2001, as readers take a time of 0 for a missing one. */
const ORIGIN_US = 1e15;
const PID = 1;
const KINDS: readonly string[] = [
  'submitted',
  'recovery',
  'move',
  'process-started',
  'process-ended',
  'worker-belief',
  'transfer-started',
  'transfer-ended',
  'end',
];
const FORSAKEN: readonly (string | undefined)[] = ['forsaken', 'input-missing', 'no-room', 'out-of-order', 'draining'];

/** A result and an exit code, by the reason for which an attempt or a task did not succeed. */
const RESULTS: ReadonlyMap<string | undefined, string> = new Map([
  ['task-failed', 'SUCCESS  1'],
  ['time-limit', 'MAX_WALL_TIME  -1'],
  ['disk-full', 'SANDBOX_EXHAUSTION  -1'],
  ['dependency-failed', 'INPUT_MISSING  -1'],
  ['input-lost', 'INPUT_MISSING  -1'],
  ['retrieval-failed', 'OUTPUT_TRANSFER_ERROR  -1'],
  ['cancelled', 'CANCELLED  -1'],
  ...FORSAKEN.map((reason) => [reason, 'FORSAKEN  -1'] as const),
]);
const SUCCESS = 'SUCCESS  0';
const UNKNOWN = 'UNKNOWN  -1';

interface Attempt {
  readonly worker: string;
  readonly sentUs: number;
  startUs: number;
  stopUs: number;
  /** What its worker reported, if it has. */
  result: string | undefined;
  isRetrieved: boolean;
}

interface OpenTask {
  readonly id: number;
  readonly cores: number;
  attemptNumber: number;
  attempt: Attempt | undefined;
}

function instant(key: string, timeUs: number): string {
  return `"${key}":[${exactSeconds(ORIGIN_US + timeUs)},"s"]`;
}

function commitFields({ sentUs }: Attempt): string {
  const commit = `${instant('time_commit_start', sentUs)},${instant('time_commit_end', sentUs)}`;
  return `${commit},"time_input_mgr":[0,"s"],"size_input_mgr":[0,"MB"]`;
}

function resourcesJson({ cores, memoryBytes, diskBytes, gpus }: Resources): string {
  const megabytes = (bytes: number): unknown => (bytes === Infinity ? undefined : [bytes / BYTES_PER_MB, 'MB']);
  const sizes = { memory: megabytes(memoryBytes), disk: megabytes(diskBytes) };
  return JSON.stringify({ ...sizes, gpus: [gpus, 'gpus'], cores: [cores, 'cores'] });
}

/** Turns trace entries into a transactions log. It holds only the tasks and transfers that are under way. */
class TransactionsWriter {
  private readonly tasks: Map<string | undefined, OpenTask> = new Map();
  private readonly workerIds: Map<string, string> = new Map();
  private readonly connected: Set<string> = new Set();
  private readonly capacities: ReadonlyMap<string, Resources>;
  private readonly transferStartsUs: Map<number | undefined, number> = new Map();
  private connectionCount: number = 0;
  private nowUs: number = 0;

  constructor(
    { facts }: ExportSource,
    private readonly ids: ReadonlyMap<string | undefined, number>,
    private readonly writeLine: (line: string) => void,
  ) {
    this.capacities = new Map(facts?.workers.map(({ name, capacity }) => [name, capacity]));
    writeLine(`# ${EXPORT_MARK} ${VERSION}. Virtual time 0 is ${ORIGIN_US}.`);
    this.write(`MANAGER ${PID} START 0`);
  }

  add(entry: TraceEntry): void {
    const { kind, timeUs } = entry;
    const task = this.tasks.get(entry.task);
    this.nowUs = timeUs;
    if (kind === 'submitted' || kind === 'recovery') {
      this.submitted(entry);
    } else if (kind === 'move' && task !== undefined) {
      this.moved(task, entry);
    } else if (kind === 'process-started' && task?.attempt !== undefined && !entry.rank) {
      task.attempt.startUs = timeUs;
      task.attempt.stopUs = NONE;
    } else if (kind === 'process-ended' && task?.attempt !== undefined) {
      task.attempt.stopUs = timeUs;
    } else if (kind === 'worker-belief') {
      this.believed(entry);
    } else if (kind === 'transfer-started') {
      this.transferStartsUs.set(entry.transfer, timeUs);
    } else if (kind === 'transfer-ended') {
      this.transferred(entry);
    } else if (kind === 'end') {
      this.write(`MANAGER ${PID} END ${timeUs}`);
    }
  }

  private write(record: string): void {
    this.writeLine(`${ORIGIN_US + this.nowUs} ${PID} ${record}`);
  }

  private comment(facts: Readonly<Record<string, unknown>>): void {
    this.writeLine(`${OWN_COMMENT} ${commentJson(facts)}`);
  }

  private connect(name: string): string {
    let id = this.workerIds.get(name);
    if (id === undefined) {
      id = `worker-${(this.workerIds.size + 1).toString(16).padStart(32, '0')}`;
      this.workerIds.set(name, id);
      this.comment({ worker: id, name });
    }
    if (!this.connected.has(name)) {
      this.connected.add(name);
      this.write(`WORKER ${id} CONNECTION 127.0.0.1:${++this.connectionCount}`);
      const capacity = this.capacities.get(name);
      if (capacity !== undefined) {
        this.write(`WORKER ${id} RESOURCES ${resourcesJson(capacity)}`);
      }
    }
    return id;
  }

  private believed({ worker = '', belief }: TraceEntry): void {
    if (belief === 'joined') {
      this.connect(worker);
    } else if ((belief === 'closed' || belief === 'silent') && this.connected.delete(worker)) {
      this.write(`WORKER ${this.workerIds.get(worker)} DISCONNECTION FAILURE`);
    }
  }

  private transferred({ transfer, file = '', from = '', to = '', bytes = 0, reason }: TraceEntry): void {
    const startUs = this.transferStartsUs.get(transfer) ?? this.nowUs;
    this.transferStartsUs.delete(transfer);
    const worker = to === 'manager' ? from : to;
    if (reason !== 'success' || !this.connected.has(worker)) {
      return;
    }
    const inward = from === 'manager' ? 'TRANSFER INPUT' : 'CACHE_UPDATE';
    const passage = `${file.replace(/[^!-~]/g, '_')} ${bytes} ${this.nowUs - startUs} ${ORIGIN_US + startUs}`;
    this.write(`WORKER ${this.workerIds.get(worker)} ${to === 'manager' ? 'TRANSFER OUTPUT' : inward} ${passage}`);
  }

  private submitted({ task: name, original, cores = 1 }: TraceEntry): void {
    const id = this.ids.get(name) as number;
    const task: OpenTask = { id, cores, attemptNumber: 1, attempt: undefined };
    this.tasks.set(name, task);
    if (name !== String(id)) {
      this.comment({ task: id, name, recovers: this.ids.get(original) });
    }
    this.ready(task);
  }

  private ready({ id, cores, attemptNumber }: OpenTask): void {
    this.write(`TASK ${id} READY default FIRST_RESOURCES ${attemptNumber} {"cores":[${cores},"cores"]}`);
  }

  private moved(task: OpenTask, entry: TraceEntry): void {
    const { to, reason, worker = '' } = entry;
    const { id, attempt } = task;
    if (isFinalMove(entry)) {
      const result = to === 'DONE' ? SUCCESS : (RESULTS.get(to === 'CANCELLED' ? 'cancelled' : reason) ?? UNKNOWN);
      this.retrieve(task, result);
      this.write(`TASK ${id} DONE ${result} `);
      this.tasks.delete(entry.task);
    } else if (attempt === undefined) {
      if (to === 'RUNNING') {
        this.dispatch(task, this.connect(worker));
      }
    } else if (to === 'WAITING_RETRIEVAL') {
      attempt.result = reason === undefined || reason === 'success' ? SUCCESS : (RESULTS.get(reason) ?? UNKNOWN);
      this.write(`TASK ${id} WAITING_RETRIEVAL ${attempt.worker} `);
    } else if (to === 'RETRIEVED') {
      this.retrieve(task, attempt.result ?? SUCCESS);
    } else if (to === 'READY') {
      this.requeue(task, attempt, reason);
    }
  }

  private dispatch(task: OpenTask, worker: string): void {
    task.attempt = { worker, sentUs: this.nowUs, startUs: NONE, stopUs: NONE, result: undefined, isRetrieved: false };
    const allocation = `{${commitFields(task.attempt)},"cores":[${task.cores},"cores"]}`;
    this.write(`TASK ${task.id} RUNNING ${worker}  FIRST_RESOURCES ${allocation}`);
  }

  /** As in TaskVine, a forsaken attempt does not raise the attempt number. */
  private requeue(task: OpenTask, attempt: Attempt, reason: string | undefined): void {
    if (attempt.result !== undefined) {
      this.retrieve(task, RESULTS.get(reason) ?? UNKNOWN);
    }
    task.attemptNumber += FORSAKEN.includes(reason) ? 0 : 1;
    task.attempt = undefined;
    this.ready(task);
  }

  /** An attempt that never started gets no record, as TaskVine's plotting tool fails on one without times. */
  private retrieve({ id, attempt }: OpenTask, result: string): void {
    if (attempt === undefined || attempt.isRetrieved || attempt.startUs === NONE) {
      return;
    }
    attempt.isRetrieved = true;
    const start = instant('time_worker_start', attempt.startUs);
    const stop = instant('time_worker_end', attempt.stopUs === NONE ? this.nowUs : attempt.stopUs);
    const output = '"time_output_mgr":[0,"s"],"size_output_mgr":[0,"MB"]';
    this.write(`TASK ${id} RETRIEVED ${result}  {} {${start},${stop},${output},${commitFields(attempt)}}`);
  }
}

export function writeTransactions(source: ExportSource, writeLine: (line: string) => void): number {
  const names: string[] = [];
  source.read(['submitted', 'recovery'], ({ task = '' }) => names.push(task));
  const writer = new TransactionsWriter(source, integerIds(names), writeLine);
  source.read(KINDS, (entry) => writer.add(entry));
  return names.length;
}
