import { NONE } from '../../../../src/protocol/ids.js';
import { exactSeconds } from '../../../run/output/csv-rows.js';
import { isFinalMove, type TraceEntry } from '../../../trace/trace-entry.js';
import { type LogWriter, ORIGIN_US } from './log-writer.js';
import type { WorkerLines } from './worker-lines.js';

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

/** Writes the TASK records. It holds only the tasks that are under way. */
export class TaskLines {
  private readonly tasks: Map<string | undefined, OpenTask> = new Map();

  constructor(
    private readonly ids: ReadonlyMap<string | undefined, number>,
    private readonly workers: WorkerLines,
    private readonly log: LogWriter,
  ) {}

  add(entry: TraceEntry): void {
    const { kind, timeUs } = entry;
    const task = this.tasks.get(entry.task);
    if (kind === 'submitted' || kind === 'recovery') {
      this.submitted(entry);
    } else if (kind === 'move' && task !== undefined) {
      this.moved(task, entry);
    } else if (kind === 'process-started' && task?.attempt !== undefined && !entry.rank) {
      task.attempt.startUs = timeUs;
      task.attempt.stopUs = NONE;
    } else if (kind === 'process-ended' && task?.attempt !== undefined) {
      task.attempt.stopUs = timeUs;
    }
  }

  private submitted({ task: name, original, cores = 1 }: TraceEntry): void {
    const id = this.ids.get(name) as number;
    const task: OpenTask = { id, cores, attemptNumber: 1, attempt: undefined };
    this.tasks.set(name, task);
    if (name !== String(id)) {
      this.log.comment({ task: id, name, recovers: this.ids.get(original) });
    }
    this.ready(task);
  }

  private ready({ id, cores, attemptNumber }: OpenTask): void {
    this.log.write(`TASK ${id} READY default FIRST_RESOURCES ${attemptNumber} {"cores":[${cores},"cores"]}`);
  }

  private moved(task: OpenTask, entry: TraceEntry): void {
    const { to, reason, worker = '' } = entry;
    const { id, attempt } = task;
    if (isFinalMove(entry)) {
      const result = to === 'DONE' ? SUCCESS : (RESULTS.get(to === 'CANCELLED' ? 'cancelled' : reason) ?? UNKNOWN);
      this.retrieve(task, result);
      this.log.write(`TASK ${id} DONE ${result} `);
      this.tasks.delete(entry.task);
    } else if (attempt === undefined) {
      if (to === 'RUNNING') {
        this.dispatch(task, this.workers.connect(worker));
      }
    } else if (to === 'WAITING_RETRIEVAL') {
      attempt.result = reason === undefined || reason === 'success' ? SUCCESS : (RESULTS.get(reason) ?? UNKNOWN);
      this.log.write(`TASK ${id} WAITING_RETRIEVAL ${attempt.worker} `);
    } else if (to === 'RETRIEVED') {
      this.retrieve(task, attempt.result ?? SUCCESS);
    } else if (to === 'READY') {
      this.requeue(task, attempt, reason);
    }
  }

  private dispatch(task: OpenTask, worker: string): void {
    task.attempt = {
      worker,
      sentUs: this.log.nowUs,
      startUs: NONE,
      stopUs: NONE,
      result: undefined,
      isRetrieved: false,
    };
    const allocation = `{${commitFields(task.attempt)},"cores":[${task.cores},"cores"]}`;
    this.log.write(`TASK ${task.id} RUNNING ${worker}  FIRST_RESOURCES ${allocation}`);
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
    const stop = instant('time_worker_end', attempt.stopUs === NONE ? this.log.nowUs : attempt.stopUs);
    const output = '"time_output_mgr":[0,"s"],"size_output_mgr":[0,"MB"]';
    this.log.write(`TASK ${id} RETRIEVED ${result}  {} {${start},${stop},${output},${commitFields(attempt)}}`);
  }
}
