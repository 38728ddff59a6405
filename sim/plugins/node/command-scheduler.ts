import { type DataObject, isDataObject } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { describeThrown, quote } from '../../input/quote.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import type { SchedulerPolicy } from '../../scenario/policy.js';
import { type OpenScheduler, RELEASE } from '../wire/adapter.js';
import type { SchedulerInput, SchedulerOutput, SchedulerSetup } from '../wire/protocol.js';
import { killAll, LineProcess } from './line-process.js';

/** A process that has finished a run and can take another. A thread keeps one, for whichever request comes next. */
let idle: { readonly key: string; readonly process: LineProcess } | undefined;

/** Ends this thread's commands, as after a run that was cut off. */
export function endCommands(): void {
  idle = undefined;
  killAll();
}

function parseAnswer(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Sends a message, and returns an answer that is an object with the given key. */
function ask(process: LineProcess, message: object, key: string, example: string): DataObject {
  const line = process.exchange(JSON.stringify(message));
  const answer = parseAnswer(line);
  if (isDataObject(answer) && key in answer) {
    return answer;
  }
  const problem = answer === undefined ? 'is not JSON' : `has no "${key}"`;
  throw new SchedulerFault(
    `the command wrote the line ${quote(line)}, which ${problem}. An answer is like ${example}; print anything else to standard error`,
  );
}

/** One run's use of a command that speaks the scheduler's protocol in JSON lines. */
export class CommandScheduler implements OpenScheduler {
  readonly protocol: number;
  readonly policy: SchedulerPolicy;
  private readonly key: string;
  private readonly isReusable: boolean;
  private process: LineProcess | undefined = undefined;

  constructor(command: string, timeoutMs: number, setup: SchedulerSetup) {
    this.key = JSON.stringify([command, timeoutMs, process.cwd()]);
    const greeting = this.resume(setup) ?? this.launch(command, timeoutMs, setup);
    this.protocol = greeting.protocol as number;
    this.policy = greeting.policy as SchedulerPolicy;
    this.isReusable = greeting.reusable === true;
  }

  step(input: SchedulerInput): readonly SchedulerOutput[] {
    const { outputs } = this.ask(input, 'outputs', '{"outputs":[]}');
    if (!Array.isArray(outputs)) {
      throw new SchedulerFault('the "outputs" of the command\'s answer must be a list');
    }
    return outputs;
  }

  [RELEASE](): void {
    if (this.process !== undefined && this.isReusable && idle === undefined) {
      idle = { key: this.key, process: this.process };
    } else {
      this.process?.kill();
    }
    this.process = undefined;
  }

  private resume(setup: SchedulerSetup): DataObject | undefined {
    const waiting = idle;
    idle = undefined;
    if (waiting?.key !== this.key) {
      waiting?.process.kill();
      return undefined;
    }
    this.process = waiting.process;
    try {
      return this.greet(setup);
    } catch {
      // What went wrong belongs to the run before, so this one gets a new process.
      return undefined;
    }
  }

  /** Until it has answered once it is not known to be a scheduler, so a failure is bad input and not a finding. */
  private launch(command: string, timeoutMs: number, setup: SchedulerSetup): DataObject {
    try {
      this.process = new LineProcess(command, timeoutMs);
      return this.greet(setup);
    } catch (thrown) {
      const isCommandsFault = thrown instanceof SchedulerFault;
      throw new InputError(
        `${quote(command)} did not start as a scheduler: ${describeThrown(thrown)}`,
        isCommandsFault
          ? `It must answer the line ${JSON.stringify({ kind: 'start', ...setup })} with {"protocol":1}.`
          : 'A command needs /bin/sh, mkfifo and a temporary folder. On Windows, use WSL.',
        { file: '--scheduler-command' },
      );
    }
  }

  private greet(setup: SchedulerSetup): DataObject {
    return this.ask({ kind: 'start', ...setup }, 'protocol', '{"protocol":1}');
  }

  private ask(message: object, key: string, example: string): DataObject {
    const process = this.process as LineProcess;
    // Left unset unless an answer comes, so that a process that is out of step is never used again.
    this.process = undefined;
    try {
      const answer = ask(process, message, key, example);
      this.process = process;
      return answer;
    } catch (thrown) {
      process.kill();
      throw thrown;
    }
  }
}
