import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import { OUTCOMES, TRANSFER_FAILURES } from '../../../src/protocol/reasons.js';
import type { WorkerInput, WorkerOutput } from '../../../src/protocol/worker-io.js';
import {
  AMOUNT,
  AMOUNT_OR_INFINITY,
  checkOutput,
  FLAG,
  listOf,
  oneOf,
  orElse,
  type Rule,
  type Shape,
  shaped,
  TEXT,
  WHOLE,
} from '../shapes.js';
import { GuardedMachine } from './guarded-machine.js';
import { COMMON_SHAPES, DISPATCH, FILE, FILE_OR_NONE, HOST, TASK, WORKER } from './rules.js';

const ITSELF: Rule<GuardedWorker> = { expects: 'its own id', holds: (value, worker) => worker.isItself(value) };
const SENDER = { worker: ITSELF, incarnation: WHOLE };
const RESULT = { ...SENDER, task: TASK, attempt: WHOLE, outcome: oneOf(OUTCOMES), file: FILE_OR_NONE };
const TRANSFER = { transfer: WHOLE, file: FILE };
const HANDSHAKE = { from: ITSELF, to: WORKER, endpoint: AMOUNT };
const FILE_REQUEST = { from: ITSELF, to: WORKER, ...TRANSFER };

const SHAPES: Readonly<Record<string, Shape<GuardedWorker>>> = {
  ...COMMON_SHAPES,
  result: RESULT,
  heartbeat: {
    ...SENDER,
    sentAtUs: AMOUNT,
    capacity: shaped('its cores, memoryBytes, diskBytes and gpus', {
      cores: WHOLE,
      memoryBytes: AMOUNT_OR_INFINITY,
      diskBytes: AMOUNT_OR_INFINITY,
      gpus: WHOLE,
    }),
    features: listOf(TEXT),
    draining: FLAG,
    attempts: listOf(shaped('a task and an attempt', { task: TASK, attempt: WHOLE })),
    recentResults: listOf(shaped('a result', RESULT)),
    files: listOf(FILE),
    awaitedFiles: listOf(FILE),
    transfers: listOf(WHOLE),
  },
  stored: { ...SENDER, ...TRANSFER },
  download: { ...SENDER, ...TRANSFER },
  'fetch-failed': { ...SENDER, ...TRANSFER, cause: oneOf(TRANSFER_FAILURES), peer: orElse(HOST, NONE) },
  connect: HANDSHAKE,
  handshake: HANDSHAKE,
  'handshake-reply': HANDSHAKE,
  get: FILE_REQUEST,
  queued: FILE_REQUEST,
  refused: FILE_REQUEST,
  'not-found': FILE_REQUEST,
  'start-process': { dispatch: shaped('a dispatch that it was sent', { ...DISPATCH, worker: ITSELF }) },
  'stop-process': { attempt: WHOLE },
  'delete-file': { file: FILE },
  exit: {},
};

export class GuardedWorker extends GuardedMachine<WorkerInput, WorkerOutput> {
  private highestTask: TaskId = NONE;

  isItself(worker: unknown): boolean {
    return worker === this.host;
  }

  /** Ids are dense, so all tasks below one that it was sent exist. */
  knowsTask(task: TaskId): boolean {
    return task < this.roster.workload.taskCount || task <= this.highestTask;
  }

  protected noteInput(input: WorkerInput): void {
    if (input.kind === 'dispatch') {
      this.highestTask = Math.max(this.highestTask, input.task);
    }
  }

  protected check(output: WorkerOutput): void {
    checkOutput(output, SHAPES, this);
  }
}
