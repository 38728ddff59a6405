import { type AttemptId, type FileId, NONE, type TimerId } from '../protocol/ids.js';
import type { Sink } from '../protocol/machine.js';
import {
  type Assigned,
  type Dispatch,
  type Heartbeat,
  inputsOf,
  outputsOf,
  type Result,
} from '../protocol/messages.js';
import type { Outcome } from '../protocol/reasons.js';
import { type FileSpec, needsOnlyCores, type TaskSpec } from '../protocol/task.js';
import type { ProcessExited, WorkerOutput } from '../protocol/worker-io.js';
import { Assignment } from '../support/assignment.js';
import { AttemptHolder } from '../support/attempt-holder.js';
import { append, takeAll } from '../support/maps.js';
import { OutputList } from '../support/output-list.js';
import { ResultRing } from './result-ring.js';
import type { WorkerSetup, WorkerState } from './state.js';

/** Stands in until the first step. */
const NO_STEP: Sink<WorkerOutput> = new OutputList(0);

class Execution extends Assignment<Execution> {
  /** Kept until its process starts. */
  unstarted: Dispatch | undefined = undefined;
  missingInputs: number = 0;
  limitTimer: TimerId = NONE;
}

/**
 * The half of a worker agent that takes attempts from their arrival to their result. It is a base class because each
 * further object for each worker costs a cache miss for every task.
 */
export abstract class Executions extends AttemptHolder<Execution> {
  /** Of the present step. */
  protected sink: Sink<WorkerOutput> = NO_STEP;
  protected isDraining: boolean = false;
  protected readonly incarnation: number;
  private newestSeen: AttemptId = NONE;
  private freeCores: number;
  private spare: Execution | undefined = undefined;
  private results: ResultRing;
  private usedMemoryBytes: number;
  private usedGpus: number;
  private awaiting: Map<FileId, AttemptId[]> | undefined;

  constructor(protected readonly setup: WorkerSetup) {
    super();
    this.incarnation = setup.incarnation;
    this.freeCores = setup.capacity.cores;
    this.results = new ResultRing(setup.capacity.cores);
    this.usedMemoryBytes = 0;
    this.usedGpus = 0;
    this.awaiting = undefined;
  }

  protected abstract get state(): WorkerState;

  protected abstract outputMade(output: FileSpec): void;

  protected get attempts(): Heartbeat['attempts'] {
    return this.listAttempts().map(({ task, attempt }) => ({ task, attempt }));
  }

  /** At least one for each core, oldest first. Heartbeats repeat them, so that a lost result need not cost a rerun. */
  protected get recentResults(): Result[] {
    const { worker, incarnation } = this.setup;
    return this.results.list().map(({ task, attempt, outcome, file }) => {
      return { kind: 'result', worker, incarnation, task, attempt, outcome, file };
    });
  }

  protected dispatch(dispatch: Dispatch): void {
    // Attempt ids only grow. Refusing an old one keeps a repeated or overtaken message from running twice.
    if (dispatch.attempt <= this.newestSeen) {
      this.refuseOld(dispatch);
      return;
    }
    this.newestSeen = dispatch.attempt;
    if (this.isDraining || !this.hasRoomFor(dispatch)) {
      this.report(dispatch, this.isDraining ? 'draining' : 'no-room', NONE);
      return;
    }
    const execution = this.spare ?? new Execution(dispatch.spec);
    this.spare = undefined;
    execution.assign(dispatch);
    execution.missingInputs = 0;
    execution.limitTimer = NONE;
    this.addAttempt(execution);
    this.account(dispatch, 1);
    if (dispatch.spec.inputs.length === 0) {
      this.start(execution, dispatch);
    } else {
      execution.unstarted = dispatch;
      this.stageInputs(execution, dispatch.promised);
    }
  }

  protected kill(attempt: AttemptId): void {
    this.newestSeen = Math.max(this.newestSeen, attempt);
    const execution = this.findAttempt(attempt);
    if (execution !== undefined) {
      this.stop(execution);
    }
  }

  protected processExited({ attempt, outcome }: ProcessExited): void {
    const execution = this.findAttempt(attempt);
    if (execution === undefined) {
      return;
    }
    this.release(execution);
    this.report(execution, outcome, NONE);
    if (outcome === 'success' && execution.spec.outputs.length > 0) {
      this.storeOutputs(execution);
    }
    this.spare = execution;
  }

  /** A file has arrived, or will not. */
  protected fileSettled(file: FileId): void {
    const hasArrived = this.state.cache.status(file) === 'ready';
    for (const attempt of this.awaiting === undefined ? [] : takeAll(this.awaiting, file)) {
      const execution = this.findAttempt(attempt);
      if (execution === undefined) {
        continue;
      }
      if (!hasArrived) {
        this.forsake(execution, file);
      } else if (--execution.missingInputs === 0) {
        // An input that was here at first may have been evicted since.
        this.stageInputs(execution, []);
      }
    }
  }

  private storeOutputs(execution: Execution): void {
    for (const output of outputsOf(execution)) {
      this.state.cache.store(output.id);
      this.outputMade(output);
      this.fileSettled(output.id);
    }
  }

  private stageInputs(execution: Execution, promised: readonly FileId[]): void {
    const cache = this.state.cache;
    for (const file of promised) {
      cache.expect(file);
    }
    const missing = inputsOf(execution).filter((input) => cache.status(input.id) !== 'ready');
    const hopeless = missing.find((input) => cache.status(input.id) !== 'awaited');
    if (hopeless !== undefined) {
      this.forsake(execution, hopeless.id);
      return;
    }
    execution.missingInputs = missing.length;
    for (const input of missing) {
      this.awaiting ??= new Map();
      append(this.awaiting, input.id, execution.id);
    }
    if (missing.length === 0) {
      this.start(execution, execution.unstarted as Dispatch);
    }
  }

  private start(execution: Execution, dispatch: Dispatch): void {
    execution.unstarted = undefined;
    // The process goes first, so that one that ends exactly at its limit wins the tie.
    this.sink.emit({ kind: 'start-process', dispatch });
    if (dispatch.spec.limitUs !== Infinity) {
      this.enforceLimit(execution, dispatch);
    }
  }

  private enforceLimit(execution: Execution, dispatch: Dispatch): void {
    const { startupUs, outputWriteUs = 0, outbox } = this.state;
    const overheadUs = startupUs + outputWriteUs * dispatch.spec.outputs.length;
    execution.limitTimer = outbox.after(this.delayToStopUs(overheadUs + dispatch.spec.limitUs), () => {
      this.stop(execution);
      this.report(dispatch, 'time-limit', NONE);
    });
  }

  /** Where limits are checked only now and then, an overrun goes unnoticed until the next check. */
  private delayToStopUs(allowedUs: number): number {
    const { settings, outbox } = this.state;
    if (settings.limitChecks === undefined) {
      return allowedUs;
    }
    const { firstUs, everyUs } = settings.limitChecks;
    const earlierChecks = Math.max(0, Math.ceil((outbox.nowUs + allowedUs - firstUs) / everyUs));
    return firstUs + earlierChecks * everyUs - outbox.nowUs;
  }

  private stop(execution: Execution): void {
    if (execution.missingInputs === 0) {
      this.sink.emit({ kind: 'stop-process', attempt: execution.attempt });
    }
    this.release(execution);
  }

  private forsake(execution: Execution, file: FileId): void {
    this.release(execution);
    this.report(execution, 'input-missing', file);
  }

  private release(execution: Execution): void {
    this.removeAttempt(execution);
    this.account(execution, -1);
    if (execution.limitTimer !== NONE) {
      this.state.outbox.cancel(execution.limitTimer);
    }
  }

  private refuseOld(dispatch: Dispatch): void {
    const isAnswered = this.recentResults.some((result) => result.attempt === dispatch.attempt);
    if (!isAnswered && this.findAttempt(dispatch.attempt) === undefined) {
      this.report(dispatch, 'out-of-order', NONE);
    }
  }

  private report({ worker, task, attempt }: Assigned, outcome: Outcome, file: FileId): void {
    const incarnation = this.incarnation;
    const result: Result = { kind: 'result', worker, incarnation, task, attempt, outcome, file };
    this.results = this.results.add(result);
    this.sink.emit(result);
  }

  private hasRoomFor({ cores, spec }: Dispatch): boolean {
    return cores <= this.freeCores && (needsOnlyCores(spec) || this.hasMemoryAndGpusFor(spec));
  }

  private hasMemoryAndGpusFor({ memoryBytes, gpus }: TaskSpec): boolean {
    const { capacity } = this.setup;
    return this.usedMemoryBytes + memoryBytes <= capacity.memoryBytes && this.usedGpus + gpus <= capacity.gpus;
  }

  private account({ cores, spec }: Assigned, sign: 1 | -1): void {
    this.freeCores -= sign * cores;
    if (!needsOnlyCores(spec)) {
      this.usedMemoryBytes += sign * spec.memoryBytes;
      this.usedGpus += sign * spec.gpus;
    }
  }
}
