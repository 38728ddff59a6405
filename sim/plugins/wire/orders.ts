import { type AttemptId, type FileId, MANAGER, NONE, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import type { HeldSize, Sink } from '../../../src/protocol/machine.js';
import type { ManagerOutput } from '../../../src/protocol/manager-io.js';
import { ANY_WORKERS, type FileSpec, type TaskSpec } from '../../../src/protocol/task.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { InputError } from '../../input/input-error.js';
import { printable } from '../../input/quote.js';
import { programErrorOf, SchedulerFault } from '../../scenario/part-error.js';
import type { GaugeRecorder } from '../../trace/gauges.js';
import type { Roster } from '../roster.js';
import { wrongOutput } from '../shapes.js';
import { Tallies } from '../tallies.js';
import { Connections } from './connections.js';
import type { Names } from './names.js';
import { readOutput } from './output-shapes.js';
import type { SchedulerDispatch, SchedulerMove, SchedulerOutput } from './protocol.js';
import { TaskMoves } from './task-moves.js';
import { TimerNames } from './timer-names.js';

const LONGEST_REFUSAL = 1000;
/** A scheduler may end the message of its `error` with a place, as in `(at line 9)`. */
const TRAILING_PLACE = / \(at ([^()]{0,200}\d)\)$/;

function reportedFault(message: string): SchedulerFault {
  const error = programErrorOf(message.replace(TRAILING_PLACE, ''));
  const place = TRAILING_PLACE.exec(message)?.[1] ?? null;
  return new SchedulerFault(place === null ? error.text : `${error.text} (at ${place})`, { ...error, place });
}

type Output<Kind> = Extract<SchedulerOutput, { kind: Kind }>;

/** Checks a scheduler's outputs, and turns them into the manager's own, with all that they leave out filled in. */
export class Orders {
  nowUs: number = 0;
  readonly tallies: Tallies = new Tallies();
  readonly connections: Connections = new Connections();
  readonly timers: TimerNames = new TimerNames();
  readonly moves: TaskMoves;
  readonly specs: Map<TaskId, TaskSpec> = new Map();
  /** The last that was reported of each. */
  readonly sizes: Map<string, HeldSize> = new Map();
  private readonly originals: Map<TaskId, TaskId> = new Map();
  private lastAttempt: AttemptId = NONE;

  constructor(
    private readonly roster: Roster,
    readonly names: Names,
    private readonly sink: Pick<Sink<ManagerOutput>, 'emit'>,
    private readonly gauges?: GaugeRecorder,
  ) {
    this.moves = new TaskMoves(sink);
  }

  carryOut(given: unknown): void {
    const output = readOutput(given, this);
    switch (output.kind) {
      case 'dispatch':
        this.dispatch(output);
        break;
      case 'move':
        this.move(output);
        break;
      case 'set-timer':
        this.cancelTimer(output.timer);
        this.sink.emit({ kind: 'set-timer', timer: this.timers.add(output.timer), atUs: output.atUs });
        break;
      case 'cancel-timer':
        this.cancelTimer(output.timer);
        break;
      case 'recompute':
        this.recompute(output);
        break;
      case 'size':
        this.sizes.set(output.label, { label: output.label, size: output.size, cap: output.cap });
        break;
      case 'gauge':
        this.gauges?.record(this.host(output.worker), output);
        break;
      case 'refuse':
        throw new InputError(
          `the scheduler refuses this scenario: ${printable(output.message.slice(0, LONGEST_REFUSAL))}`,
          'Change the workload, or extend the scheduler.',
        );
      case 'error':
        throw reportedFault(output.message);
      default:
        this.sink.emit(this.translate(output));
    }
  }

  private translate(
    output: Exclude<
      SchedulerOutput,
      Output<'dispatch' | 'move' | `${string}-timer` | 'recompute' | 'size' | 'gauge' | 'refuse' | 'error'>
    >,
  ): ManagerOutput {
    switch (output.kind) {
      case 'kill':
      case 'ping':
      case 'fetch':
      case 'upload':
      case 'evict':
        return this.toWorker(output);
      case 'abort-upload':
        return { kind: 'abort-stream', transfer: output.transfer };
      case 'held': {
        const { task, reason, file, untilUs = NONE } = output;
        return { kind: 'held', task: this.task(task), reason, file: this.file(file), untilUs };
      }
      case 'worker-belief':
        return { kind: 'worker-belief', worker: this.host(output.worker), belief: output.belief };
      case 'replica-belief': {
        const { file, worker, belief } = output;
        return { kind: 'replica-belief', file: this.file(file), host: this.host(worker), belief };
      }
      case 'work':
        return { kind: 'work', label: output.label, steps: output.steps };
    }
  }

  private toWorker(output: Output<'kill' | 'ping' | 'fetch' | 'upload' | 'evict'>): ManagerOutput {
    const worker = this.host(output.worker);
    const incarnation = this.connections.incarnationOf(worker);
    switch (output.kind) {
      case 'kill':
        return { kind: 'kill', worker, incarnation, task: this.task(output.task), attempt: output.attempt };
      case 'ping':
        return { kind: 'ping', worker, incarnation };
      case 'fetch': {
        const { transfer, file, source } = output;
        return { kind: 'fetch', worker, incarnation, transfer, file: this.file(file), source: this.host(source) };
      }
      case 'upload':
        return { kind: 'upload', worker, incarnation, transfer: output.transfer, file: this.file(output.file) };
      case 'evict':
        return { kind: 'evict', worker, incarnation, file: this.file(output.file) };
    }
  }

  private dispatch(output: SchedulerDispatch): void {
    const { attempt, rank = 0, speculative = false, promised = [] } = output;
    const task = this.task(output.task);
    const spec = this.specs.get(task) as TaskSpec;
    const worker = this.host(output.worker);
    const incarnation = this.connections.incarnationOf(worker);
    const cores = output.cores ?? spec.cores;
    if (attempt <= this.lastAttempt) {
      throw wrongOutput(output, `"attempt" must be higher than in the dispatch before, which had ${this.lastAttempt}`);
    }
    if (spec.workers === ANY_WORKERS ? cores < 1 || cores > spec.cores : cores !== spec.cores) {
      throw wrongOutput(
        output,
        `the task's spec has "cores":${spec.cores}, and only "workers":"any" lets them be split`,
      );
    }
    if (rank >= (spec.workers === ANY_WORKERS ? spec.cores : spec.workers)) {
      throw wrongOutput(output, '"rank" must be below the number of workers that the task takes');
    }
    this.lastAttempt = attempt;
    this.tallies.dispatches += 1;
    if (rank === 0) {
      this.moves.dispatched(task, attempt, worker, speculative);
    }
    const program = this.originals.get(task) ?? task;
    const files = promised.map((file) => this.file(file));
    this.sink.emit({
      kind: 'dispatch',
      worker,
      incarnation,
      task,
      attempt,
      rank,
      program,
      spec,
      cores,
      promised: files,
    });
  }

  private move(output: SchedulerMove): void {
    const task = this.task(output.task);
    if (!this.moves.report(task, TaskState[output.to], output.reason ?? 'none', output.triesLeft ?? NONE)) {
      throw wrongOutput(output, `a task cannot move from ${TaskState[this.moves.state(task)]} to ${output.to}`);
    }
  }

  private recompute(output: Output<'recompute'>): void {
    const file = this.file(output.file);
    const original = (this.roster.workload.files[file] as FileSpec).producer;
    if (original === NONE || !isFinal(this.moves.state(original))) {
      throw wrongOutput(output, 'only the output of a task that has ended can be recomputed');
    }
    if ((this.names.taskId(output.task) ?? this.roster.workload.findTask(output.task)) !== undefined) {
      throw wrongOutput(output, '"task" must be a name that no task has yet');
    }
    const task = this.names.introduceCopy(output.task);
    this.originals.set(task, original);
    this.specs.set(task, this.specs.get(original) as TaskSpec);
    this.sink.emit({ kind: 'recovery', task, original, file });
    this.moves.report(task, TaskState.READY, 'none', NONE);
  }

  private cancelTimer(name: string): void {
    const timer = this.timers.remove(name);
    if (timer !== NONE) {
      this.sink.emit({ kind: 'cancel-timer', timer });
    }
  }

  private task(name: string): TaskId {
    return this.names.taskId(name) as TaskId;
  }

  private host(name: string | undefined): WorkerId {
    return this.names.workerId(name) ?? MANAGER;
  }

  private file(name: string | undefined): FileId {
    return this.names.fileId(name) ?? NONE;
  }
}
