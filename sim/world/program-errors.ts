import type { HostId } from '../../src/protocol/ids.js';
import type { Engine } from '../engine/engine.js';
import { InputError } from '../input/input-error.js';
import { describeSchedulerError } from '../scenario/part-error.js';
import { RecordKind } from '../trace/record.js';
import type { Trace } from '../trace/trace.js';

/** A program's exception is a finding about that program, and ends the run. Its refusal is bad input. */
export class ProgramErrors {
  hasAny: boolean = false;

  constructor(
    private readonly engine: Engine,
    private readonly trace: Trace,
  ) {}

  report(host: HostId, error: unknown): void {
    if (error instanceof InputError) {
      throw error;
    }
    this.trace.add(RecordKind.Threw, { host, code: this.trace.errorCode(describeSchedulerError(error)) });
    this.hasAny = true;
    this.engine.interrupt();
  }

  /** Gives nothing if the call throws. */
  catching<Result>(host: HostId, call: () => Result): Result | undefined {
    try {
      return call();
    } catch (error) {
      this.report(host, error);
      return undefined;
    }
  }
}
