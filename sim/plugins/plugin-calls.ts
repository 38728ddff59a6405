import { type HostId, MANAGER } from '../../src/protocol/ids.js';
import { InputError } from '../input/input-error.js';
import { describeSchedulerError, programErrorOf, SchedulerFault } from '../scenario/part-error.js';
import { abridged, excerpt } from './excerpt.js';

/** Keeps track of the input that a user's code is working on, so that a throw or a hang can be put down to it. */
export class PluginCalls {
  host: HostId = MANAGER;
  /** Undefined between calls. */
  input: object | undefined = undefined;
  nowUs: number = 0;
  /** Whether that code has started a promise, a real timer or I/O. To yield to them would change the run. */
  hasAsyncWork: boolean = false;

  /** After `timeoutMs` of real time, a call counts as hung. */
  constructor(readonly timeoutMs: number) {}

  /** Adds the present input to what was thrown. */
  blame(thrown: unknown): unknown {
    if (this.input === undefined || thrown instanceof InputError) {
      return thrown;
    }
    const problem = describeSchedulerError(thrown).replace(/\.$/, '');
    const input = { ...this.input, nowUs: this.nowUs };
    const facts = { ...programErrorOf(thrown), input: abridged(input) };
    return new SchedulerFault(`${problem}. The input was ${excerpt(input)}`, facts);
  }
}
