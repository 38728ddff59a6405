import { closeSync, cpSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { EPOCH_US } from '../names.js';
import type { Action, RealManager } from '../real-manager.js';

const LAST_MESSAGES = 20;
const TAIL_BYTES = 1 << 16;
const chunk = Buffer.allocUnsafe(1 << 16);

/** Reads a growing file, each line once. */
class Follower {
  private descriptor: number | undefined = undefined;
  private position: number;
  private unfinished: string = '';

  constructor(
    private readonly path: string,
    fromByte: number = 0,
  ) {
    this.position = fromByte;
  }

  *newLines(): Generator<string> {
    this.descriptor ??= openSync(this.path, 'r');
    for (let size = chunk.length; size === chunk.length; this.position += size) {
      size = readSync(this.descriptor, chunk, 0, chunk.length, this.position);
      const lines = (this.unfinished + chunk.toString('latin1', 0, size)).split('\n');
      this.unfinished = lines.pop() as string;
      yield* lines;
    }
  }

  close(): void {
    if (this.descriptor !== undefined) {
      closeSync(this.descriptor);
    }
  }
}

function lastLines(path: string): string[] {
  const tail = new Follower(path, Math.max(0, statSync(path).size - TAIL_BYTES));
  // After a failed assertion the manager logs its stack, most of which is Python's.
  const isForeignFrame = (line: string): boolean => /\[0x\w+\]$/.test(line) && !line.includes('_cvine');
  const lines = [...tail.newLines()].filter((line) => !isForeignFrame(line)).slice(-LAST_MESSAGES);
  tail.close();
  return lines;
}

/** Drops the time, and the path and address of a frame. */
function withoutNoise(line: string): string {
  return line.replace(/^.*? vine_manager\[\d+\] ?/, '').replace(/\S*\/(_cvine.*) \[0x\w+\]$/, '$1');
}

/** The logs that the manager writes into its working folder. */
export class ManagerLogs {
  private readonly folder: string;
  private readonly transactions: Follower;
  private readonly debug: Follower;
  private readonly recoveries: Map<number, ReturnType<RealManager['recoveryOf']>> = new Map();

  constructor(private readonly workingFolder: string) {
    this.folder = join(workingFolder, 'vine-run-info/most-recent/vine-logs');
    this.transactions = new Follower(join(this.folder, 'transactions'));
    this.debug = new Follower(join(this.folder, 'debug'));
  }

  newTransactions(): Action[] {
    return [...this.transactions.newLines()].flatMap((line) => {
      const [, time, text] = /^(\d+) \d+ (TASK .*)/.exec(line) ?? [];
      return text === undefined ? [] : [{ kind: 'transaction', timeUs: Number(time) - EPOCH_US, text } as const];
    });
  }

  recoveryOf(vineId: number): ReturnType<RealManager['recoveryOf']> {
    for (const line of this.debug.newLines()) {
      const [, id, commandLine = '', cachedName = ''] = /recovery task (\d+) \((\S+)\).* (\S+)\.$/.exec(line) ?? [];
      if (id !== undefined) {
        this.recoveries.set(Number(id), { commandLine, cachedName });
      }
    }
    const recovery = this.recoveries.get(vineId);
    if (recovery === undefined) {
      const hint = 'Its debug log must have the line "Submitted recovery task ID (COMMAND) ... FILE."';
      throw new InputError(`this build of TaskVine made a task ${vineId} of its own, and did not say for what`, hint);
    }
    this.recoveries.delete(vineId);
    return recovery;
  }

  /** The end of its debug log, and then of what it printed. */
  lastMessages(): string[] {
    const paths = [join(this.folder, 'debug'), join(this.workingFolder, 'printed')];
    const [logged = [], printed = []] = paths.map((path) =>
      existsSync(path) ? lastLines(path).map(withoutNoise) : [],
    );
    return [...logged, ...printed.filter((line) => !logged.includes(line))];
  }

  close(copyTo: string | undefined): void {
    this.transactions.close();
    this.debug.close();
    if (copyTo !== undefined && existsSync(this.folder)) {
      cpSync(this.folder, copyTo, { recursive: true, dereference: true });
    }
  }
}
