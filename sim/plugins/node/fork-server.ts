import { rmSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { DataObject } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { PACKAGE_ROOT } from '../../input/node/package-root.js';
import { describeThrown, printable, quote } from '../../input/quote.js';
import { shellQuote } from '../../input/text/escapes.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import { LineProcess } from './line-process.js';

/** python/clustersim/fork_server.py has the other half of this exchange. */
const LAUNCHER = join(PACKAGE_ROOT, 'python', 'serve.py');
const END_OF_RUN = '\u0004';
const RUN_ENDED = '\u0002ended ';
/** A large package may take far longer to import than a scheduler may take to answer. */
const LEAST_START_TIMEOUT_MS = 120_000;

/** What the command line or a test says about the user's Python. A scenario file has no say in it. */
export interface PythonSetup {
  readonly python: string;
  /** The real time after which it counts as hung. */
  readonly timeoutMs: number;
}

interface ServerSetup extends PythonSetup {
  /** Has the functions `greet` and `run`. */
  readonly module: string;
  /** The module finds them in `sys.argv`. A server is kept only for the same ones. */
  readonly moduleArguments?: readonly string[];
  /** A shared library to load before all others. */
  readonly preload?: string;
  /** The fix for an interpreter that does not start, or lacks a package. */
  readonly installHint: string;
}

/** A server whose last run has ended. A thread keeps one, for whichever run comes next. */
let idle: Server | undefined;

interface Server {
  readonly key: string;
  readonly process: LineProcess;
  readonly greeting: DataObject;
}

function shellCommand({ python, module, moduleArguments = [], preload }: ServerSetup): string {
  // LD_PRELOAD cannot hold a path with a space or a colon.
  const preloading = preload === undefined ? '' : `LD_PRELOAD=/dev/fd/9 9<${shellQuote(preload)} `;
  return `PYTHONHASHSEED=0 ${preloading}${[python, '-B', LAUNCHER, module, ...moduleArguments].map(shellQuote).join(' ')}`;
}

function launch(setup: ServerSetup, key: string): Server {
  if (statSync(setup.python, { throwIfNoEntry: false })?.isDirectory() && setup.python.includes('/')) {
    const hint = `Did you mean ${quote(join(setup.python, 'bin/python'))}?`;
    throw new InputError('this is a folder, and no Python', hint, { file: printable(setup.python) });
  }
  const process = new LineProcess(shellCommand(setup), setup.timeoutMs, { hasScratchFolder: true });
  const refusal = (problem: string): InputError => {
    process.kill();
    return new InputError(problem, setup.installHint, { file: printable(setup.python) });
  };
  let greeting: DataObject;
  try {
    const line = process.exchange(
      JSON.stringify(process.scratchFolder),
      Math.max(setup.timeoutMs, LEAST_START_TIMEOUT_MS),
    );
    greeting = JSON.parse(line) as DataObject;
  } catch (thrown) {
    throw refusal(`it did not start as Python: ${describeThrown(thrown)}`);
  }
  if (typeof greeting.error === 'string') {
    throw refusal(printable(greeting.error));
  }
  return { key, process, greeting };
}

function describeEnd(status: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === -status)?.[0];
  return status < 0 ? `was ended by the signal ${signal ?? -status}` : `exited with status ${status}`;
}

/** One run's Python process. It is forked from a server that has done the imports, so no run sees another's state. */
export class ForkedRun {
  private readonly server: Server;
  private state: 'unforked' | 'running' | 'ended' | 'broken' | 'released' = 'unforked';

  constructor(setup: ServerSetup) {
    const key = JSON.stringify([setup, process.cwd()]);
    const waiting = idle;
    idle = undefined;
    if (waiting?.key === key && waiting.process.isRunning) {
      this.server = waiting;
    } else {
      waiting?.process.kill();
      this.server = launch(setup, key);
    }
  }

  /** What the module's `greet` returned. */
  get greeting(): DataObject {
    return this.server.greeting;
  }

  /** Its working folder. It is empty at first, and is gone after `release`. */
  get folder(): string {
    return join(this.server.process.scratchFolder as string, 'run');
  }

  /** The first line starts the run. Throws a `SchedulerFault` if it hangs or dies. */
  exchange(line: string): string {
    const answer = this.ask(line);
    if (this.state === 'ended') {
      const status = Number(answer.slice(answer.lastIndexOf(RUN_ENDED) + RUN_ENDED.length));
      throw new SchedulerFault(`the scheduler ${describeEnd(status)}`, { kind: 'exited' });
    }
    return answer;
  }

  /** Makes the run exit, if it still can. Its files stay. */
  end(): void {
    try {
      while (this.state === 'running') {
        this.ask(END_OF_RUN);
      }
    } catch {
      // It hangs, and `release` will kill it.
    }
  }

  release(): void {
    this.end();
    if (this.state === 'released') {
      return;
    }
    if (this.state !== 'broken' && idle === undefined) {
      rmSync(this.folder, { recursive: true, force: true });
      idle = this.server;
    } else {
      this.server.process.kill();
    }
    this.state = 'released';
  }

  private ask(line: string): string {
    // It stays so unless an answer comes, so that a server that is out of step is never used again.
    this.state = 'broken';
    const answer = this.server.process.exchange(line);
    this.state = answer.includes(RUN_ENDED) ? 'ended' : 'running';
    return answer;
  }
}
