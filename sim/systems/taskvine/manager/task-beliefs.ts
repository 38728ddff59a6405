import type { AttemptId, TaskId, WorkerId } from '../../../../src/protocol/ids.js';
import { NONE } from '../../../../src/protocol/ids.js';
import type { Outcome, Reason } from '../../../../src/protocol/reasons.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { SchedulerFault } from '../../../scenario/part-error.js';
import { recordBelief } from '../../../trace/recorders.js';
import type { Uses } from '../../../world/services.js';
import type { Application } from '../application/application.js';
import { taskOfCommandLine, workerOfId } from '../names.js';
import type { RealManager } from '../real-manager.js';
import type { ReplicaBeliefs } from './replica-beliefs.js';
import type { TaskMoves } from './task-moves.js';

/** What the manager knows under one of its ids. A task that is submitted again gets a new id. */
interface VineTask {
  readonly task: TaskId;
  readonly program: TaskId;
  /** Of the attempt that is on a worker, or else `NONE`. */
  attempt: AttemptId;
  worker: WorkerId;
  /** What that worker has reported. */
  outcome: Outcome | undefined;
}

/** The results that have a reason of their own. With any other, the exit code or the worker's report tells. */
const REASONS_BY_RESULT: Readonly<Record<string, Reason>> = {
  CANCELLED: 'cancelled',
  MAX_WALL_TIME: 'time-limit',
  INPUT_MISSING: 'input-missing',
  OUTPUT_MISSING: 'retrieval-failed',
  OUTPUT_TRANSFER_ERROR: 'retrieval-failed',
};

function reasonOf({ outcome }: VineTask, result: string, exitCode: string): Reason {
  if (result !== 'CANCELLED' && outcome !== undefined && outcome !== 'success') {
    return outcome;
  }
  return result === 'SUCCESS' && exitCode === '0' ? 'success' : (REASONS_BY_RESULT[result] ?? 'task-failed');
}

interface BeliefSurroundings extends Uses<'trace' | 'scenario'> {
  readonly moves: TaskMoves;
  readonly application: Pick<Application, 'queued' | 'returned' | 'triesLeft'>;
  readonly replicas: Pick<ReplicaBeliefs, 'fileNamed'>;
  readonly process: Pick<RealManager, 'recoveryOf'>;
}

/** Turns the manager's transactions log into the moves of tasks. */
export class TaskBeliefs {
  private readonly byVineId: Map<number, VineTask> = new Map();
  private attemptCount: number = 0;
  private recoveryCount: number = 0;

  constructor(private readonly world: BeliefSurroundings) {}

  find(vineId: number): Readonly<VineTask> | undefined {
    return this.byVineId.get(vineId);
  }

  submitted(task: TaskId, vineId: number, program: TaskId = task): VineTask {
    const known = { task, program, attempt: NONE, worker: NONE, outcome: undefined };
    this.byVineId.set(vineId, known);
    return known;
  }

  /** The order comes before its line in the log, and in a trace the move comes first. */
  dispatched(vineId: number, worker: WorkerId): Readonly<VineTask> {
    const known = this.byVineId.get(vineId);
    if (known === undefined) {
      throw new SchedulerFault(`the manager sent out its task ${vineId}, which it had already given back`);
    }
    if (this.world.moves.state(known.task) === TaskState.WAITING) {
      this.move(known, TaskState.READY, 'none');
    }
    if (known.attempt === NONE) {
      Object.assign(known, { attempt: this.attemptCount++, worker, outcome: undefined });
      this.move(known, TaskState.RUNNING, 'none');
    }
    return known;
  }

  reported(vineId: number, worker: WorkerId, outcome: Outcome): void {
    const known = this.byVineId.get(vineId);
    if (known?.worker === worker) {
      known.outcome = outcome;
    }
  }

  /** Takes a line that starts with TASK. */
  read(transaction: string): void {
    const [, id, state, first = '', second = ''] = transaction.split(/ +/, 5);
    const vineId = Number(id);
    const known = this.byVineId.get(vineId) ?? (state === 'READY' ? this.recovery(vineId) : undefined);
    if (known === undefined) {
      return;
    }
    if (state === 'READY') {
      this.madeReady(known);
    } else if (state === 'RUNNING') {
      this.dispatched(vineId, workerOfId(first));
    } else if (state === 'WAITING_RETRIEVAL') {
      this.move(known, TaskState.WAITING_RETRIEVAL, known.outcome ?? 'none');
    } else if (state === 'RETRIEVED' && this.world.moves.state(known.task) === TaskState.WAITING_RETRIEVAL) {
      this.move(known, TaskState.RETRIEVED, known.outcome ?? 'none');
    } else if (state === 'DONE') {
      this.byVineId.delete(vineId);
      this.returned(known, reasonOf(known, first, second));
    }
  }

  private madeReady(known: VineTask): void {
    const { moves, application } = this.world;
    if (known.attempt !== NONE) {
      const isForsaken = moves.state(known.task) === TaskState.WAITING_RETRIEVAL && !HAS_RUN.includes(known.outcome);
      this.move(known, TaskState.READY, isForsaken ? (known.outcome ?? 'none') : 'worker-lost');
      Object.assign(known, { attempt: NONE, worker: NONE, outcome: undefined });
    } else if (moves.state(known.task) === TaskState.RETRIEVED) {
      moves.record(known.task, TaskState.READY, 'task-failed', { value: application.triesLeft(known.task) });
    } else if (known.task === known.program) {
      application.queued(known.task);
    } else {
      this.move(known, TaskState.READY, 'none');
    }
  }

  private returned(known: VineTask, reason: Reason): void {
    if (known.task === known.program) {
      this.world.application.returned(known.task, reason, { id: known.attempt, host: known.worker });
    } else {
      this.move(known, reason === 'success' ? TaskState.DONE : TaskState.FAILED, reason);
    }
  }

  private recovery(vineId: number): VineTask {
    const { process, replicas, trace, scenario } = this.world;
    const { commandLine, cachedName } = process.recoveryOf(vineId);
    const [task, program] = [scenario.workload.taskCount + this.recoveryCount++, taskOfCommandLine(commandLine)];
    recordBelief(trace, { kind: 'recovery', task, original: program, file: replicas.fileNamed(cachedName) });
    return this.submitted(task, vineId, program);
  }

  private move({ task, attempt, worker }: VineTask, to: TaskState, reason: Reason): void {
    this.world.moves.record(task, to, reason, { id: attempt, host: worker });
  }
}

const HAS_RUN: readonly (Outcome | undefined)[] = ['success', 'task-failed', 'time-limit', 'disk-full'];
