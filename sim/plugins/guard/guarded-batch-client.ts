import type { BatchInput, BatchOutput } from '../../../src/batch/io.js';
import type { TaskId } from '../../../src/protocol/ids.js';
import { isFinal } from '../../../src/protocol/task-state.js';
import {
  AMOUNT,
  checkOutput,
  FLAG,
  listOf,
  oneOf,
  optional,
  REASON,
  type Rule,
  type Shape,
  shaped,
  WHOLE,
  wrongOutput,
} from '../shapes.js';
import { GuardedMachine } from './guarded-machine.js';
import { type MachineContext, STATE, TASK, TIMER_SHAPES } from './rules.js';

const FINAL_STATE: Rule = {
  expects: 'a final TaskState',
  holds: (value) => STATE.holds(value, undefined) && isFinal(value as number),
};

const SHAPES: Readonly<Record<string, Shape<MachineContext>>> = {
  ...TIMER_SHAPES,
  run: { request: AMOUNT },
  ended: { computation: TASK, state: FINAL_STATE, reason: REASON },
  stopped: {},
};

const COMMAND_SHAPES: Readonly<Record<string, Shape<MachineContext>>> = {
  sbatch: {
    computation: TASK,
    step: WHOLE,
    count: WHOLE,
    dependency: optional(shaped('a type and a job', { type: oneOf(['aftercorr', 'afterok']), job: WHOLE })),
    writesDoneFlags: FLAG,
  },
  scancel: { job: WHOLE },
  'show-job': { job: WHOLE },
  'list-flags': {},
  'remove-flags': { flags: listOf(shaped('a flag', { kind: oneOf(['done', 'error']), job: WHOLE, index: WHOLE })) },
  'remove-folder': {},
};

export class GuardedBatchClient extends GuardedMachine<BatchInput, BatchOutput> {
  private readonly stepSizes: Map<TaskId, readonly number[]> = new Map();

  knowsTask(task: TaskId): boolean {
    return this.stepSizes.has(task);
  }

  protected noteInput(input: BatchInput): void {
    if (input.kind === 'submit') {
      this.stepSizes.set(input.computation, input.stepSizes);
    }
  }

  protected check(output: BatchOutput): void {
    checkOutput(output, SHAPES, this);
    if (output.kind !== 'run') {
      return;
    }
    const { command } = output;
    checkOutput(command, COMMAND_SHAPES, this);
    if (command.kind === 'sbatch' && this.stepSizes.get(command.computation)?.[command.step] !== command.count) {
      throw wrongOutput(command, 'the computation has no such step of that "count"');
    }
  }
}
