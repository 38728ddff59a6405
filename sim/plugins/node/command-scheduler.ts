import { type DataObject, isDataObject } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { describeThrown, quote } from '../../input/quote.js';
import { counted } from '../../input/text/quantities.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import type { SchedulerPolicy } from '../../scenario/policy.js';
import { type OpenScheduler, RELEASE, STEP_ALL } from '../wire/adapter.js';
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

function wrongLine(line: string, problem: string, example: string): SchedulerFault {
  return new SchedulerFault(
    `the command wrote the line ${quote(line)}, which ${parseAnswer(line) === undefined ? 'is not JSON' : problem}. An answer is like ${example}; print anything else to standard error`,
  );
}

function readGreeting(line: string): DataObject {
  const answer = parseAnswer(line);
  if (isDataObject(answer) && 'protocol' in answer) {
    return answer;
  }
  throw wrongLine(line, 'has no "protocol"', '{"protocol":1}');
}

function outputsIn(answer: unknown, line: string): readonly SchedulerOutput[] {
  if (!isDataObject(answer) || !('outputs' in answer)) {
    throw wrongLine(line, 'has no "outputs"', '{"outputs":[]}');
  }
  if (!Array.isArray(answer.outputs)) {
    throw new SchedulerFault('the "outputs" of the command\'s answer must be a list');
  }
  return answer.outputs;
}

function readAnswer(line: string): readonly SchedulerOutput[] {
  return outputsIn(parseAnswer(line), line);
}

function readAnswers(line: string, count: number): (readonly SchedulerOutput[])[] {
  const answers = parseAnswer(line);
  if (!Array.isArray(answers) || answers.length !== count) {
    throw wrongLine(line, `is not a list of ${counted(count, 'answer')}, one for each input`, '{"outputs":[]}');
  }
  return answers.map((answer) => outputsIn(answer, line));
}

/** One run's use of a command that speaks the scheduler's protocol in JSON lines. */
export class CommandScheduler implements OpenScheduler {
  readonly protocol: number;
  readonly policy: SchedulerPolicy;
  readonly batchesResults: boolean;
  private readonly key: string;
  private readonly isReusable: boolean;
  private process: LineProcess | undefined = undefined;

  constructor(command: string, timeoutMs: number, setup: SchedulerSetup) {
    this.key = JSON.stringify([command, timeoutMs, process.cwd()]);
    const greeting = this.resume(setup) ?? this.launch(command, timeoutMs, setup);
    this.protocol = greeting.protocol as number;
    this.policy = greeting.policy as SchedulerPolicy;
    this.batchesResults = greeting.batchesResults === true;
    this.isReusable = greeting.reusable === true;
  }

  step(input: SchedulerInput): readonly SchedulerOutput[] {
    return this.ask(input, readAnswer);
  }

  [STEP_ALL](inputs: readonly SchedulerInput[]): readonly unknown[] {
    return this.ask(inputs, (line) => readAnswers(line, inputs.length));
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
    return this.ask({ kind: 'start', ...setup }, readGreeting);
  }

  private ask<Answer>(message: object, read: (line: string) => Answer): Answer {
    const process = this.process as LineProcess;
    // Left unset unless an answer comes, so that a process that is out of step is never used again.
    this.process = undefined;
    try {
      const answer = read(process.exchange(JSON.stringify(message)));
      this.process = process;
      return answer;
    } catch (thrown) {
      process.kill();
      throw thrown;
    }
  }
}
