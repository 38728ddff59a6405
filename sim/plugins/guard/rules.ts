import { MANAGER, NONE, type TaskId } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import type { Roster } from '../roster.js';
import {
  AMOUNT,
  AMOUNT_OR_INFINITY,
  isBelow,
  listOf,
  orElse,
  type Rule,
  type Shape,
  shaped,
  TEXT,
  TIME_TO_COME,
  WHOLE,
} from '../shapes.js';

/** What the outputs of a machine are checked against. */
export interface MachineContext {
  readonly roster: Roster;
  readonly nowUs: number;
  knowsTask(task: TaskId): boolean;
}

type MachineRule = Rule<MachineContext>;

export const TASK: MachineRule = {
  expects: 'the id of a task that it has been told of',
  holds: (value, context) => WHOLE.holds(value, context) && context.knowsTask(value as TaskId),
};
export const WORKLOAD_TASK: MachineRule = {
  expects: "the id of one of the workload's tasks",
  holds: (value, { roster }) => isBelow(value, roster.workload.taskCount),
};
export const WORKER: MachineRule = {
  expects: "a worker's id",
  holds: (value, { roster }) => isBelow(value, roster.workers.length),
};
export const FILE: MachineRule = {
  expects: "a file's id",
  holds: (value, { roster }) => isBelow(value, roster.workload.files.length),
};
export const STATE: Rule = { expects: 'a TaskState', holds: (value) => isBelow(value, TaskState.CANCELLED + 1) };
export const HOST: MachineRule = orElse(WORKER, MANAGER);
export const FILE_OR_NONE: MachineRule = orElse(FILE, NONE);

const FILE_SPECS = listOf(shaped('a file', { id: FILE, bytes: AMOUNT }));

export const DISPATCH: Shape<MachineContext> = {
  worker: WORKER,
  incarnation: WHOLE,
  task: TASK,
  attempt: WHOLE,
  rank: WHOLE,
  program: WORKLOAD_TASK,
  spec: shaped("a task's spec, as it came with the submit", {
    cores: AMOUNT,
    memoryBytes: AMOUNT,
    diskBytes: AMOUNT,
    gpus: AMOUNT,
    features: listOf(TEXT),
    limitUs: AMOUNT_OR_INFINITY,
    inputs: FILE_SPECS,
    outputs: FILE_SPECS,
  }),
  cores: WHOLE,
  promised: listOf(FILE),
};

export const TIMER_SHAPES: Readonly<Record<string, Shape<MachineContext>>> = {
  'set-timer': { timer: AMOUNT, atUs: TIME_TO_COME },
  'cancel-timer': { timer: AMOUNT },
};

/** Of a manager and a worker. */
export const COMMON_SHAPES: Readonly<Record<string, Shape<MachineContext>>> = {
  ...TIMER_SHAPES,
  'send-stream': { transfer: WHOLE, file: FILE, to: HOST },
  'abort-stream': { transfer: WHOLE },
};
