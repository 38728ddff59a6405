import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import type { ManagerMachine } from '../../../src/protocol/manager-io.js';
import {
  type ManagerInput,
  type ManagerOutput,
  REPLICA_BELIEFS,
  type TaskMoved,
  WORKER_BELIEFS,
} from '../../../src/protocol/manager-io.js';
import { isFinal, isLegalMove, TaskState } from '../../../src/protocol/task-state.js';
import { IntColumn } from '../../../src/support/columns.js';
import {
  AMOUNT,
  AMOUNT_OR_INFINITY,
  checkHasStep,
  checkOutput,
  isBelow,
  oneOf,
  optional,
  orElse,
  REASON,
  type Rule,
  type Shape,
  WHOLE,
  wrongOutput,
} from '../shapes.js';
import { ATTEMPT_ID, COUNTED_LABEL } from '../tallies.js';
import { GuardedMachine } from './guarded-machine.js';
import { COMMON_SHAPES, DISPATCH, FILE, FILE_OR_NONE, HOST, STATE, TASK, WORKER, WORKLOAD_TASK } from './rules.js';

const NEXT_COPY: Rule<GuardedManager> = {
  expects: 'the next unused id from "firstOwnTask"',
  holds: (value, manager) => manager.isNextCopy(value),
};
const ADDRESS = { worker: WORKER, incarnation: WHOLE, epoch: optional(WHOLE) };

/** In place of the state of a task that an earlier incarnation was told of. */
const FORGOTTEN = -2;

const SHAPES: Readonly<Record<string, Shape<GuardedManager>>> = {
  ...COMMON_SHAPES,
  dispatch: { ...DISPATCH, attempt: ATTEMPT_ID },
  kill: { ...ADDRESS, task: TASK, attempt: ATTEMPT_ID },
  fetch: { ...ADDRESS, transfer: WHOLE, file: FILE, source: HOST },
  evict: { ...ADDRESS, file: FILE },
  upload: { ...ADDRESS, transfer: WHOLE, file: FILE },
  ping: ADDRESS,
  move: {
    task: TASK,
    from: STATE,
    to: STATE,
    attempt: orElse(ATTEMPT_ID, NONE),
    worker: orElse(WORKER, NONE),
    reason: REASON,
    triesLeft: orElse(AMOUNT_OR_INFINITY, NONE),
  },
  held: { task: TASK, reason: REASON, file: FILE_OR_NONE, untilUs: orElse(AMOUNT_OR_INFINITY, NONE) },
  recovery: { task: NEXT_COPY, original: WORKLOAD_TASK, file: FILE },
  'worker-belief': { worker: WORKER, belief: oneOf(WORKER_BELIEFS) },
  'replica-belief': { file: FILE, host: HOST, belief: oneOf(REPLICA_BELIEFS) },
  work: { label: COUNTED_LABEL, steps: AMOUNT },
  'disk-append': {},
  'disk-sync': {},
};

export class GuardedManager extends GuardedMachine<ManagerInput, ManagerOutput> {
  private hasRestarted: boolean = false;
  private nextCopy: TaskId = this.roster.workload.taskCount;
  /** `NONE` for a task that the manager has not been told of. */
  private readonly states: IntColumn = new IntColumn(NONE);

  /** The crash may have lost outputs that were checked here, so the new machine may stand further back. */
  restart(inner: ManagerMachine): this {
    checkHasStep(inner);
    this.inner = inner;
    this.hasRestarted = true;
    for (let task = 0; task < this.nextCopy; task++) {
      this.states.set(task, this.knowsTask(task) ? FORGOTTEN : NONE);
    }
    return this;
  }

  isNextCopy(task: unknown): boolean {
    const lowest = this.hasRestarted ? this.roster.workload.taskCount : this.nextCopy;
    return isBelow(task, this.nextCopy + 1) && task >= lowest;
  }

  knowsTask(task: TaskId): boolean {
    return this.states.get(task) !== NONE;
  }

  protected noteInput(input: ManagerInput): void {
    if (input.kind === 'submit' && !this.knowsTask(input.first)) {
      for (let task = input.first; task < input.first + input.count; task++) {
        this.states.set(task, TaskState.INITIAL);
      }
    }
  }

  protected check(output: ManagerOutput): void {
    checkOutput(output, SHAPES, this);
    if (output.kind === 'move') {
      this.checkMove(output);
    } else if (output.kind === 'dispatch') {
      this.tallies.dispatches += 1;
    } else if (output.kind === 'recovery') {
      this.states.set(output.task, TaskState.INITIAL);
      this.nextCopy = Math.max(this.nextCopy, output.task + 1);
    }
  }

  /** A move after the end is let through: it breaks a safety rule, whose finding says more. */
  private checkMove(move: TaskMoved): void {
    const known = this.states.get(move.task);
    const state: TaskState = known === FORGOTTEN ? move.from : known;
    if (isFinal(state)) {
      return;
    }
    if (!isLegalMove(state, move.to)) {
      throw wrongOutput(move, `a task cannot move from ${TaskState[state]} to ${TaskState[move.to]}`);
    }
    this.states.set(move.task, move.to);
  }
}
