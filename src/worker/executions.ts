import type { AttemptId, FileId, TimerId } from '../protocol/ids.js';
import { NONE } from '../protocol/ids.js';
import type { Dispatch, Result } from '../protocol/messages.js';
import { inputsOf, outputsOf } from '../protocol/messages.js';
import type { Outcome } from '../protocol/reasons.js';
import type { FileSpec, TaskSpec } from '../protocol/task.js';
import { needsOnlyCores } from '../protocol/task.js';
import type { ProcessExited, WorkerOutput } from '../protocol/worker-io.js';
import type { WorkerCache } from '../seams/worker.js';
import type { Listed } from '../support/attempt-list.js';
import { AttemptList } from '../support/attempt-list.js';
import { append, takeAll } from '../support/maps.js';
import type { Outbox } from '../support/outbox.js';
import { RecentResults } from './recent-results.js';
import type { WorkerSetup } from './state.js';

interface Execution extends Listed<Execution> {
  readonly dispatch: Dispatch;
  missingInputs: number;
  limitTimer: TimerId;
}

/** What the rest of the agent does for its attempts. */
export interface ExecutionOwner {
  readonly setup: WorkerSetup;
  readonly outbox: Outbox<WorkerOutput>;
  readonly cache: WorkerCache;
  outputMade(output: FileSpec): void;
}

/** Takes a worker's attempts from their arrival to their result. */
export class Executions {
  readonly live: AttemptList<Execution> = new AttemptList();
  readonly results: RecentResults;
  isDraining: boolean = false;
  private newestSeen: AttemptId = NONE;
  private freeCores: number;
  private usedMemoryBytes: number = 0;
  private usedDiskBytes: number = 0;
  private usedGpus: number = 0;
  private awaiting: Map<FileId, AttemptId[]> | undefined = undefined;

  constructor(private readonly owner: ExecutionOwner) {
    this.freeCores = owner.setup.capacity.cores;
    this.results = new RecentResults(this.freeCores);
  }

  dispatch(dispatch: Dispatch): void {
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
    const execution: Execution = {
      id: dispatch.attempt,
      older: undefined,
      newer: undefined,
      dispatch,
      missingInputs: 0,
      limitTimer: NONE,
    };
    this.live.add(execution);
    this.account(dispatch, 1);
    if (dispatch.spec.inputs.length === 0) {
      this.start(execution);
    } else {
      this.stageInputs(execution, dispatch.promised);
    }
  }

  kill(attempt: AttemptId): void {
    this.newestSeen = Math.max(this.newestSeen, attempt);
    const execution = this.live.find(attempt);
    if (execution !== undefined) {
      this.stop(execution);
    }
  }

  processExited({ attempt, outcome }: ProcessExited): void {
    const execution = this.live.find(attempt);
    if (execution === undefined) {
      return;
    }
    this.release(execution);
    this.report(execution.dispatch, outcome, NONE);
    if (outcome === 'success' && execution.dispatch.spec.outputs.length > 0) {
      this.storeOutputs(execution);
    }
  }

  /** A file has arrived, or will not. */
  fileSettled(file: FileId): void {
    const hasArrived = this.owner.cache.status(file) === 'ready';
    for (const attempt of this.awaiting === undefined ? [] : takeAll(this.awaiting, file)) {
      const execution = this.live.find(attempt);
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

  private storeOutputs({ dispatch }: Execution): void {
    for (const output of outputsOf(dispatch)) {
      this.owner.cache.store(output.id);
      this.owner.outputMade(output);
      this.fileSettled(output.id);
    }
  }

  private stageInputs(execution: Execution, promised: readonly FileId[]): void {
    const { cache } = this.owner;
    for (const file of promised) {
      cache.expect(file);
    }
    const missing = inputsOf(execution.dispatch).filter((input) => cache.status(input.id) !== 'ready');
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
      this.start(execution);
    }
  }

  private start(execution: Execution): void {
    const { dispatch } = execution;
    // The process goes first, so that one that ends exactly at its limit wins the tie.
    this.owner.outbox.emit({ kind: 'start-process', dispatch });
    if (dispatch.spec.limitUs !== Infinity) {
      this.enforceLimit(execution);
    }
  }

  private enforceLimit(execution: Execution): void {
    const { startupUs, outputWriteUs = 0 } = this.owner.setup;
    const { outputs, limitUs } = execution.dispatch.spec;
    const allowedUs = startupUs + outputWriteUs * outputs.length + limitUs;
    execution.limitTimer = this.owner.outbox.after(this.delayToStopUs(allowedUs), () => {
      this.stop(execution);
      this.report(execution.dispatch, 'time-limit', NONE);
    });
  }

  /** Where limits are checked only now and then, an overrun goes unnoticed until the next check. */
  private delayToStopUs(allowedUs: number): number {
    const { setup, outbox } = this.owner;
    if (setup.settings.limitChecks === undefined) {
      return allowedUs;
    }
    const { firstUs, everyUs } = setup.settings.limitChecks;
    const earlierChecks = Math.max(0, Math.ceil((outbox.nowUs + allowedUs - firstUs) / everyUs));
    return firstUs + earlierChecks * everyUs - outbox.nowUs;
  }

  private stop(execution: Execution): void {
    if (execution.missingInputs === 0) {
      this.owner.outbox.emit({ kind: 'stop-process', attempt: execution.id });
    }
    this.release(execution);
  }

  private forsake(execution: Execution, file: FileId): void {
    this.release(execution);
    this.report(execution.dispatch, 'input-missing', file);
  }

  private release(execution: Execution): void {
    this.live.remove(execution);
    this.account(execution.dispatch, -1);
    this.owner.outbox.cancel(execution.limitTimer);
  }

  private refuseOld(dispatch: Dispatch): void {
    const isAnswered = this.results.list().some((result) => result.attempt === dispatch.attempt);
    if (!isAnswered && this.live.find(dispatch.attempt) === undefined) {
      this.report(dispatch, 'out-of-order', NONE);
    }
  }

  private report({ worker, incarnation, task, attempt }: Dispatch, outcome: Outcome, file: FileId): void {
    const result: Result = { kind: 'result', worker, incarnation, task, attempt, outcome, file };
    this.results.add(result);
    this.owner.outbox.emit(result);
  }

  private hasRoomFor({ cores, spec }: Dispatch): boolean {
    return cores <= this.freeCores && (needsOnlyCores(spec) || this.hasRoomBesideCores(spec));
  }

  private hasRoomBesideCores({ memoryBytes, diskBytes, gpus }: TaskSpec): boolean {
    const { capacity } = this.owner.setup;
    return (
      this.usedMemoryBytes + memoryBytes <= capacity.memoryBytes &&
      this.usedDiskBytes + diskBytes <= capacity.diskBytes &&
      this.usedGpus + gpus <= capacity.gpus
    );
  }

  private account({ cores, spec }: Dispatch, sign: 1 | -1): void {
    this.freeCores -= sign * cores;
    this.usedMemoryBytes += sign * spec.memoryBytes;
    this.usedDiskBytes += sign * spec.diskBytes;
    this.usedGpus += sign * spec.gpus;
  }
}
