import type { HostId } from '../../src/protocol/ids.js';
import type { Engine } from '../engine/engine.js';
import { InputError } from '../input/input-error.js';
import { describeSchedulerError, type ProgramError, programErrorOf } from '../scenario/part-error.js';
import { RecordKind } from '../trace/record.js';
import type { Trace } from '../trace/trace.js';

/** A program's exception is a finding about that program, and ends the run. Its refusal is bad input. */
export class ProgramErrors {
  hasAny: boolean = false;
  /** By the code of each `Threw` record, which itself holds only text. */
  readonly byCode: Map<number, ProgramError> = new Map();

  constructor(
    private readonly engine: Engine,
    private readonly trace: Trace,
  ) {}

  report(host: HostId, error: unknown): void {
    if (error instanceof InputError) {
      throw error;
    }
    const code = this.trace.errorCode(describeSchedulerError(error));
    this.byCode.set(code, programErrorOf(error));
    this.trace.add(RecordKind.Threw, { host, code });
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
