import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { LIMITS } from '../../input/limits.js';
import { errorCode } from '../../input/node/system-error.js';
import { SchedulerFault } from '../../scenario/part-error.js';

const CHUNK_BYTES = 1 << 16;
const FULL_PIPE_WAIT_MS = 0.2;
const TICK = '\0';
const EXIT_MARK = '\u0001exit ';

/**
 * Runs the command, `$1`, as the leader of a new process group, with three helpers that a blocked thread needs:
 * - When descriptor 3 closes, as it does however this thread or process ends, the whole group is killed, and its
 *   scratch folder, `$2`, is removed.
 * - A tick, which JSON cannot hold, wakes the reader now and then to look at its deadline.
 * - The exit status comes as a line, since Node reports it only through the event loop.
 */
const SUPERVISOR = `
(read -r _ <&3; [ -z "$2" ] || rm -rf -- "$2"; kill -s KILL 0) >/dev/null 2>&1 &
(while sleep 0.1; do printf '\\000'; done) 2>/dev/null 3<&- &
/bin/sh -c "$1" 3<&-
printf '\\001exit %d\\n' $?
`;

const sleeper = new Int32Array(new SharedArrayBuffer(4));
const running: Set<LineProcess> = new Set();

export function killAll(): void {
  for (const lineProcess of running) {
    lineProcess.kill();
  }
}

/** Node's own pipes to a child cannot be read synchronously; named ones can. Returns the two ends. */
function openPipe(path: string, writeFlags: number): { reader: number; writer: number } {
  // Opening one end would wait for the other.
  const placeholder = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY | writeFlags);
  const reader = openSync(path, constants.O_RDONLY);
  closeSync(placeholder);
  return { reader, writer };
}

function openPipes(): Record<'input' | 'output', ReturnType<typeof openPipe>> {
  const folder = mkdtempSync(join(tmpdir(), 'clustersim-'));
  try {
    const [input, output] = [join(folder, 'in'), join(folder, 'out')];
    execFileSync('mkfifo', [input, output], { stdio: 'ignore' });
    return { input: openPipe(input, constants.O_NONBLOCK), output: openPipe(output, 0) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function describeExit(status: number): string {
  return status > 128 ? `was ended by signal ${status - 128}` : `exited with status ${status}`;
}

/** A shell command that answers each line with a line. It is driven synchronously, and never outlives this thread. */
export class LineProcess {
  /** An empty folder that lasts as long as the command does, if one was asked for. */
  readonly scratchFolder: string | undefined;
  private readonly child: ChildProcess;
  private readonly writer: number;
  private readonly reader: number;
  private readonly chunk: Buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  /** One character for each byte, so that a tick in the middle of a UTF-8 sequence does no harm. */
  private unread: string = '';

  constructor(
    command: string,
    private readonly timeoutMs: number,
    { hasScratchFolder = false }: { readonly hasScratchFolder?: boolean } = {},
  ) {
    const { input, output } = openPipes();
    this.scratchFolder = hasScratchFolder ? mkdtempSync(join(resolve(tmpdir()), 'clustersim-')) : undefined;
    this.writer = input.writer;
    this.reader = output.reader;
    this.child = spawn('/bin/sh', ['-c', SUPERVISOR, 'sh', command, this.scratchFolder ?? ''], {
      detached: true,
      stdio: [input.reader, output.writer, 'inherit', 'pipe'],
    });
    // If it did not start, the first read finds the pipe closed.
    this.child.on('error', () => undefined).unref();
    (this.child.stdio?.[3] as Socket | undefined)?.on('error', () => undefined).unref();
    closeSync(input.reader);
    closeSync(output.writer);
    if (running.add(this).size === 1) {
      process.on('exit', killAll);
    }
  }

  get isRunning(): boolean {
    return running.has(this);
  }

  exchange(line: string, timeoutMs: number = this.timeoutMs): string {
    const deadlineMs = performance.now() + timeoutMs;
    this.write(Buffer.from(`${line}\n`), deadlineMs);
    return this.readLine(deadlineMs);
  }

  /** Ends the command and all that it has started. */
  kill(): void {
    if (!running.delete(this)) {
      return;
    }
    if (running.size === 0) {
      process.off('exit', killAll);
    }
    try {
      process.kill(-(this.child.pid as number), 'SIGKILL');
    } catch {
      // The group is gone already.
    }
    this.child.stdio?.[3]?.destroy();
    closeSync(this.writer);
    closeSync(this.reader);
    if (this.scratchFolder !== undefined) {
      rmSync(this.scratchFolder, { recursive: true, force: true, maxRetries: 2 });
    }
  }

  private write(bytes: Buffer, deadlineMs: number): void {
    for (let written = 0; written < bytes.length; ) {
      try {
        written += writeSync(this.writer, bytes, written);
      } catch (error) {
        if (errorCode(error) !== 'EAGAIN') {
          // It has exited, and its output says how.
          return;
        }
        this.checkDeadline(deadlineMs, 'It does not read its standard input');
        Atomics.wait(sleeper, 0, 0, FULL_PIPE_WAIT_MS);
      }
    }
  }

  private readLine(deadlineMs: number): string {
    let end = this.unread.indexOf('\n');
    while (end < 0) {
      this.checkDeadline(deadlineMs, 'It hangs, or does not end its line and flush its standard output');
      const text = this.readChunk();
      const position = text.indexOf('\n');
      end = position < 0 ? position : this.unread.length + position;
      this.unread += text;
      if ((end < 0 ? this.unread.length : end) > LIMITS.recordBytes) {
        throw new SchedulerFault(`the command wrote a line of more than ${LIMITS.recordBytes >> 20} MiB`);
      }
    }
    const line = this.unread.slice(0, end);
    this.unread = this.unread.slice(end + 1);
    const mark = line.lastIndexOf(EXIT_MARK);
    if (mark >= 0) {
      throw new SchedulerFault(`the command ${describeExit(Number(line.slice(mark + EXIT_MARK.length)))}`, {
        kind: 'exited',
      });
    }
    return /[\x80-\xff]/.test(line) ? Buffer.from(line, 'latin1').toString() : line;
  }

  private readChunk(): string {
    let size: number;
    try {
      size = readSync(this.reader, this.chunk, 0, CHUNK_BYTES, null);
    } catch (error) {
      if (errorCode(error) === 'EINTR') {
        return '';
      }
      throw error;
    }
    if (size === 0) {
      throw new SchedulerFault('the command was killed', { kind: 'exited' });
    }
    return this.chunk.toString('latin1', 0, size).replaceAll(TICK, '');
  }

  private checkDeadline(deadlineMs: number, cause: string): void {
    if (performance.now() > deadlineMs) {
      const hint = 'If it is only slow, raise --scheduler-timeout';
      throw new SchedulerFault(`the command gave no answer in ${this.timeoutMs / 1000} s. ${cause}. ${hint}`, {
        kind: 'hung',
      });
    }
  }
}
