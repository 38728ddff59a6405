import { type AsyncHook, createHook } from 'node:async_hooks';
import { InputError } from '../../input/input-error.js';
import type { PluginCalls } from '../../plugins/plugin-calls.js';
import { programErrorOf } from '../../scenario/part-error.js';
import { JUDGED_AT_THE_END, type Verdict } from '../../scenario/verdicts.js';
import type { Simulation } from '../simulation.js';

/** What a scheduler is called if part of its code never gets to run. */
const OF_WORK_LEFT_UNDONE: readonly Verdict[] = [...JUDGED_AT_THE_END, 'inconclusive'];
const PRINTING = /node:internal\/(console|streams)\//;
const STACK_FRAMES = 50;

/** Notices when a user's module leaves work to a promise, a real timer or I/O, none of which runs within a run. */
export class AsyncWatch {
  private first: Error | undefined = undefined;
  private readonly hook: AsyncHook = createHook({ init: () => this.notice(), promiseResolve: () => this.notice() });

  constructor(private readonly calls: PluginCalls) {}

  during<Result>(action: () => Result): Result {
    if (this.first === undefined) {
      this.hook.enable();
    }
    try {
      return action();
    } finally {
      this.hook.disable();
    }
  }

  /** Such work is harmless if the run gets through without it, as with a log that is written later. */
  refuseIfStuck(simulation: Simulation): void {
    if (this.first === undefined || simulation.endedTasks === simulation.taskCount) {
      return;
    }
    if (OF_WORK_LEFT_UNDONE.includes(simulation.result().verdict)) {
      const { place } = programErrorOf(this.first);
      throw new InputError(
        `the run cannot be judged: the module waits for a promise, a timer or I/O${place === null ? '' : ` (at ${place})`}, and those do not run between its steps`,
        'Run asynchronous code with --system FILE, as docs/systems.md shows. Or make the module synchronous.',
      );
    }
  }

  private notice(): void {
    if (this.first === undefined) {
      const { stackTraceLimit } = Error;
      Error.stackTraceLimit = STACK_FRAMES;
      const here = new Error();
      Error.stackTraceLimit = stackTraceLimit;
      this.first = PRINTING.test(String(here.stack)) ? undefined : here;
      this.calls.hasAsyncWork = this.first !== undefined;
    }
  }
}
