import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../../input/input-error.js';
import { PACKAGE_ROOT } from '../../../../input/node/package-root.js';
import { printable } from '../../../../input/quote.js';
import { shellQuote } from '../../../../input/text/escapes.js';
import type { HostPeer, HostStart, Turn } from '../../../../plugins/hosted/protocol.js';
import { LineProcess } from '../../../../plugins/node/line-process.js';
import { DEFAULT_TIMEOUT_MS } from '../../../../scenario/part.js';
import { type ModuleRequest, moduleSource } from './module-source.js';
import type { LoadFailure } from './runtime.js';

const MAIN = join(PACKAGE_ROOT, 'dist/sim/systems/custom/node/javascript/main.js');
const LOAD_HINT =
  'Export { manager, worker, longestTimeoutMs } by default, with no "await" at the top level of any module. A module with "step" goes to --scheduler.';

interface Server {
  readonly key: string;
  readonly process: LineProcess;
  /** Of each file that it has been given. */
  readonly stamps: Map<string, string>;
}

/** A server whose last run has ended. A thread keeps one, for whichever run comes next. */
let idle: Server | undefined;

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ctimeMs} ${stats?.size}`;
}

function takeServer(file: string, countsWork: boolean, timeoutMs: number): Server {
  // Optimized code skips some counts, and when it takes over depends on the machine.
  const flags = countsWork ? ['--max-opt=1'] : [];
  const words = [process.execPath, ...flags, MAIN, file, String(countsWork)];
  const key = JSON.stringify([words, timeoutMs, process.cwd()]);
  const waiting = idle;
  idle = undefined;
  const isCurrent = waiting?.key === key && [...waiting.stamps].every(([path, stamp]) => stampOf(path) === stamp);
  if (isCurrent && waiting.process.isRunning) {
    return waiting;
  }
  waiting?.process.kill();
  const command = `TZ=UTC ${words.map(shellQuote).join(' ')} 4<&0 5>&1 </dev/null >&2`;
  return { key, process: new LineProcess(command, timeoutMs), stamps: new Map() };
}

/** Runs a module's programs in a Node process of their own, whose clock can be replaced and whose promises can be waited for. */
export class JavaScriptPeer implements HostPeer {
  /** Unset unless it is in step, so that one that is not is never used again. */
  private server: Server | undefined = undefined;

  constructor(
    private readonly file: string,
    private readonly timeoutMs: number,
  ) {}

  start(start: HostStart): unknown {
    const server = takeServer(this.file, start.countsWork, this.timeoutMs);
    const answer = this.ask(server, start, Math.max(this.timeoutMs, DEFAULT_TIMEOUT_MS));
    if (answer.kind !== 'error') {
      return answer;
    }
    server.process.kill();
    const { message, place } = answer;
    const problem = `the system does not load: ${message}${place === undefined ? '' : ` (at ${place})`}`;
    throw new InputError(printable(problem), LOAD_HINT, { file: printable(this.file) });
  }

  turn(turn: Turn): unknown {
    return this.ask(this.server as Server, turn, this.timeoutMs);
  }

  release(): void {
    if (this.server !== undefined) {
      idle?.process.kill();
      idle = this.server;
      this.server = undefined;
    }
  }

  private ask(server: Server, message: object, timeoutMs: number): LoadFailure | { kind?: undefined } {
    this.server = undefined;
    try {
      for (let next = message; ; ) {
        const line = server.process.exchange(JSON.stringify(next), timeoutMs);
        const answer = JSON.parse(line) as ModuleRequest | LoadFailure | { kind?: undefined };
        if (answer.kind !== 'module') {
          this.server = server;
          return answer;
        }
        const source = moduleSource(answer);
        if ('path' in source) {
          server.stamps.set(source.path, stampOf(source.path));
        }
        next = source;
      }
    } catch (thrown) {
      server.process.kill();
      throw thrown;
    }
  }
}
