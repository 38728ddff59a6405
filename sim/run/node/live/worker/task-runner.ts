import { spawn } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AttemptId } from '../../../../../src/protocol/ids.js';
import type { Dispatch } from '../../../../../src/protocol/messages.js';
import type { ProcessExited } from '../../../../../src/protocol/worker-io.js';
import { assert } from '../../../../../src/support/assert.js';
import { quote } from '../../../../input/quote.js';
import { MARK_DESCRIPTOR, MARK_FILE, removeFolder } from '../machine/clear-up.js';
import { timerMs } from '../machine/clock.js';
import { ProcessGroups } from '../machine/process-groups.js';
import { type FileStore, READ_ONLY_MODE } from '../net/file-store.js';
import type { Program } from '../protocol.js';
import { localName, taskScript } from './task-script.js';

const STANDARD_ERROR = 2;

/** Runs each attempt as a shell that leads its own process group, in a folder that holds its inputs. */
export class TaskRunner {
  readonly programs: Map<AttemptId, Program> = new Map();
  /** The process group of each attempt that runs. */
  private readonly running: Map<AttemptId, number> = new Map();
  private readonly groups: ProcessGroups;
  private readonly descriptors: ('ignore' | number)[];
  private readonly environment: NodeJS.ProcessEnv = { ...process.env };
  private startedCount: number = 0;

  constructor(
    private readonly workerFolder: string,
    private readonly store: FileStore,
    private readonly onExit: (exited: ProcessExited) => void,
  ) {
    this.groups = new ProcessGroups(workerFolder);
    this.descriptors = Array.from({ length: MARK_DESCRIPTOR + 1 }, () => 'ignore');
    this.descriptors.fill(STANDARD_ERROR, 1, 3);
    this.descriptors[MARK_DESCRIPTOR] = openSync(join(workerFolder, MARK_FILE), 'a');
  }

  start({ attempt, rank }: Dispatch): void {
    const program = this.programs.get(attempt);
    assert(program !== undefined, 'a worker started an attempt that it was not sent');
    const home = join(this.workerFolder, `task-${this.startedCount++}`);
    const [folder, script] = [join(home, 'work'), join(home, 'script')];
    this.furnish(folder, program);
    writeFileSync(script, taskScript(program, rank, this.groups.folder));
    const env = { ...this.environment, TMPDIR: home };
    const child = spawn('/bin/sh', [script], { cwd: folder, env, detached: true, stdio: this.descriptors });
    const group = child.pid;
    if (group === undefined) {
      // An `error` event follows, which nothing handles, and so ends the run with its cause.
      return;
    }
    this.groups.add(group);
    this.running.set(attempt, group);
    const killTimer = setTimeout(() => this.groups.kill(group), timerMs(program.killAfterUs / 1000));
    child.on('exit', (status) => {
      clearTimeout(killTimer);
      this.groups.kill(group);
      if (this.running.get(attempt) === group) {
        this.running.delete(attempt);
        const hasSucceeded = status === 0 && this.collectOutputs(folder, program);
        this.onExit({ kind: 'process-exited', attempt, outcome: hasSucceeded ? 'success' : 'task-failed' });
      }
      removeFolder(home);
    });
  }

  stop(attempt: AttemptId): void {
    const group = this.running.get(attempt);
    if (group !== undefined) {
      this.running.delete(attempt);
      this.groups.kill(group);
    }
  }

  /** A faulty agent may start a task without an input. That is for the checks to find. */
  private furnish(folder: string, { inputs }: Program): void {
    mkdirSync(folder, { recursive: true });
    for (const input of new Map(inputs.map((file) => [file.id, file])).values()) {
      if (this.store.sizeOf(input.id) !== undefined) {
        this.store.linkOut(input.id, join(folder, localName(input)));
      }
    }
  }

  private collectOutputs(folder: string, { taskName, outputs }: Program): boolean {
    const lacking = outputs.find((output) => !isPlainFile(join(folder, localName(output))));
    if (lacking !== undefined) {
      process.stderr.write(`note: task ${quote(taskName)} failed: it left no file ${quote(localName(lacking))}\n`);
      return false;
    }
    for (const output of outputs) {
      const path = join(folder, localName(output));
      // A file that has another name may be one of the user's own.
      if (lstatSync(path).nlink === 1) {
        chmodSync(path, READ_ONLY_MODE);
      }
      this.store.moveIn(output.id, path);
    }
    return true;
  }
}

/** A link could lead out of the working folder. */
function isPlainFile(path: string): boolean {
  try {
    return lstatSync(path).isFile();
  } catch {
    return false;
  }
}
