import type { HostId, TaskId } from '../../../src/protocol/ids.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { HeldSize, Machine } from '../../../src/protocol/machine.js';
import type { PluginCalls } from '../plugin-calls.js';
import type { Roster } from '../roster.js';
import { checkHasStep, checkList } from '../shapes.js';
import { Tallies } from '../tallies.js';
import type { MachineContext } from './rules.js';
import { checkedSizes } from './sizes.js';

/** Stands between the world and a machine that holds a user's code, and lets only sound outputs through. */
export abstract class GuardedMachine<Input extends object, Output> implements MachineContext {
  nowUs: number = 0;
  readonly tallies: Tallies = new Tallies();

  constructor(
    protected inner: Machine<Input, Output>,
    readonly roster: Roster,
    protected readonly host: HostId,
    private readonly calls: PluginCalls,
  ) {
    checkHasStep(inner);
  }

  abstract knowsTask(task: TaskId): boolean;
  protected abstract noteInput(input: Input): void;
  protected abstract check(output: Output): void;

  step(input: Input, nowUs: number): readonly Output[] {
    const { calls } = this;
    this.nowUs = nowUs;
    this.noteInput(input);
    calls.host = this.host;
    calls.input = input;
    calls.nowUs = nowUs;
    try {
      const outputs = this.inner.step(input, nowUs);
      checkList(outputs, '"step"');
      for (const output of outputs) {
        this.check(output);
      }
      return outputs;
    } catch (thrown) {
      throw calls.blame(thrown);
    } finally {
      calls.host = MANAGER;
      calls.input = undefined;
    }
  }

  sizes(): readonly HeldSize[] {
    return checkedSizes(this.inner, this.tallies);
  }
}
