import { NONE } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import { ANY_LABEL } from '../../scenario/costs.js';
import type { CostModel, StepCost } from '../../scenario/scenario.js';
import { RecordKind } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';

/** The label under which inputs are counted. */
const INPUT_LABEL = 'input';

/** The label under which results are counted too, if they have a cost of their own. */
export const RESULT_LABEL = 'result';

const MAX_SAMPLES = 256;
const MIN_TASKS_PER_SAMPLE = 8;

const FREE: StepCost = { eachUs: 0, kneeSteps: Infinity, eachPastKneeUs: 0 };

interface Account {
  readonly label: string;
  readonly cost: StepCost;
  steps: number;
  busyUs: number;
}

function costUs({ eachUs, kneeSteps, eachPastKneeUs }: StepCost, steps: number): number {
  return steps <= kneeSteps ? steps * eachUs : kneeSteps * eachUs + (steps - kneeSteps) * eachPastKneeUs;
}

/**
 * Prices the manager's counted work, and records it with the sizes of what the scheduler holds.
 * Samples are spaced by finished tasks and not by time, so that idle time costs nothing.
 */
export class WorkMeter {
  endedTasks: number = 0;
  private readonly accounts: Map<string, Account> = new Map();
  private readonly inputs: Account;
  private readonly tasksPerSample: number = MIN_TASKS_PER_SAMPLE;

  constructor(
    private readonly trace: Trace,
    private readonly costs: CostModel,
    taskCount: number,
    private readonly sizes: () => readonly HeldSize[],
  ) {
    this.inputs = this.open(INPUT_LABEL, costs.perInputUs === 0 ? FREE : { ...FREE, eachUs: costs.perInputUs });
    if (costs.perResultUs > 0) {
      this.open(RESULT_LABEL, { ...FREE, eachUs: costs.perResultUs });
    }
    while (this.tasksPerSample * MAX_SAMPLES < taskCount) {
      this.tasksPerSample *= 2;
    }
  }

  /** Returns the time that it takes. */
  chargeInput(): number {
    return this.chargeTo(this.inputs, 1);
  }

  charge(label: string, steps: number): number {
    const account =
      this.accounts.get(label) ??
      this.open(label, this.costs.steps.get(label) ?? this.costs.steps.get(ANY_LABEL) ?? FREE);
    return this.chargeTo(account, steps);
  }

  taskEnded(): void {
    this.endedTasks += 1;
    if (this.endedTasks % this.tasksPerSample === 0) {
      this.sample();
    }
  }

  sample(): void {
    const trace = this.trace;
    for (const account of this.accounts.values()) {
      const code = trace.labelCode(account.label);
      const wholeUs = Math.floor(account.busyUs);
      if (account.steps > 0) {
        trace.add(RecordKind.Work, { code, value: account.steps });
      }
      if (wholeUs > 0) {
        trace.add(RecordKind.WorkTime, { code, value: wholeUs });
      }
      account.steps = 0;
      account.busyUs -= wholeUs;
    }
    for (const { label, size, cap } of this.sizes()) {
      trace.add(RecordKind.Size, { code: trace.labelCode(label), value: size, detail: cap ?? NONE });
    }
    trace.add(RecordKind.Sample, { value: this.endedTasks });
  }

  private chargeTo(account: Account, steps: number): number {
    account.steps += steps;
    if (account.cost === FREE) {
      return 0;
    }
    const timeUs = costUs(account.cost, steps);
    account.busyUs += timeUs;
    return timeUs;
  }

  private open(label: string, cost: StepCost): Account {
    const account: Account = { label, cost, steps: 0, busyUs: 0 };
    this.accounts.set(label, account);
    return account;
  }
}
