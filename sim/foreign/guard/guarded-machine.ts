import type { HostId, TaskId } from '../../../src/protocol/ids.js';
import type { HeldSize, Machine, Sink } from '../../../src/protocol/machine.js';
import { OutputList } from '../../../src/support/output-list.js';
import type { ForeignCalls } from '../foreign-calls.js';
import type { Roster } from '../roster.js';
import { checkHasStep, checkList, refusePromise } from '../shapes.js';
import { Tallies } from '../tallies.js';
import type { MachineContext } from './rules.js';
import { checkedSizes } from './sizes.js';

/** Stands between the world and a machine that holds a user's code, and lets only sound outputs through. */
export abstract class GuardedMachine<Input extends object, Output> implements MachineContext {
  nowUs: number = 0;
  readonly tallies: Tallies = new Tallies();
  /** What the inner machine hands its outputs to. */
  protected readonly innerSink: Sink<Output> = this;
  private sink: Sink<Output> = new OutputList(0);
  /** Still set after an exception if it came from the world, and so is no fault of the machine. */
  private isForwarding: boolean = false;

  constructor(
    protected readonly inner: Machine<Input, Output, never>,
    readonly roster: Roster,
    protected readonly host: HostId,
    private readonly calls: ForeignCalls,
  ) {
    checkHasStep(inner);
  }

  abstract knowsTask(task: TaskId): boolean;
  protected abstract noteInput(input: Input): void;
  protected abstract check(output: Output): void;

  step(input: Input, nowUs: number): readonly Output[] {
    const list = new OutputList<Output>(nowUs);
    this.stepInto(list, input);
    return list.outputs;
  }

  /** An output can lead at once to another step, of this machine or another, so the outer call is restored. */
  stepInto(sink: Sink<Output>, input: Input): void {
    const nowUs = sink.nowUs;
    const calls = this.calls;
    const { host: outerHost, input: outerInput } = calls;
    this.sink = sink;
    this.nowUs = nowUs;
    this.isForwarding = false;
    this.noteInput(input);
    calls.host = this.host;
    calls.input = input;
    calls.nowUs = nowUs;
    try {
      this.stepInner(input, nowUs);
    } catch (thrown) {
      throw this.isForwarding ? thrown : calls.blame(thrown);
    } finally {
      calls.host = outerHost;
      calls.input = outerInput;
    }
  }

  emit(output: Output): void {
    this.check(output);
    this.isForwarding = true;
    this.sink.emit(output);
    this.isForwarding = false;
  }

  sizes(): readonly HeldSize[] {
    return checkedSizes(this.inner, this.tallies);
  }

  private stepInner(input: Input, nowUs: number): void {
    if (this.inner.stepInto !== undefined) {
      refusePromise(this.inner.stepInto(this.innerSink as never, input), '"stepInto"');
      return;
    }
    const outputs: unknown = this.inner.step(input, nowUs);
    checkList(outputs, '"step"');
    for (const output of outputs) {
      this.emit(output as Output);
    }
  }
}
