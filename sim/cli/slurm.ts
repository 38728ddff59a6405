import { realpathSync } from 'node:fs';
import { cancelJobs, clearLeftovers } from '../experiments/node/slurm/empty-queue.js';
import { Executor, type ShardJob, type Standing } from '../experiments/node/slurm/executor.js';
import { RealHost } from '../experiments/node/slurm/host.js';
import { Queue } from '../experiments/node/slurm/queue.js';
import { parseSbatchOptions } from '../experiments/node/slurm/sbatch-options.js';
import { WorkFolder } from '../experiments/node/slurm/work-folder.js';
import { lockFolder } from '../experiments/sweep/node/lock.js';
import { describeShard } from '../experiments/sweep/shard.js';
import { InputError } from '../input/input-error.js';
import { formatCount } from '../input/text/quantities.js';
import type { ExecutorArguments } from './flags/executor-options.js';
import type { SchedulerArguments } from './flags/options.js';
import { Progress } from './printing/progress.js';
import { printNote } from './printing/terminal.js';

/** A command that can run as `--shard i/n`. */
interface ShardedWork<Merged> {
  /** Differs whenever the results would. */
  readonly identity: string;
  readonly runs: number;
  /** What follows `clustersim` in each shard's command, but for `--shard` and `--out`. */
  readonly words: readonly string[];
  /** Writes whatever the shards need. */
  prepare(): void | Promise<void>;
  /** Takes that back, if no job was ever submitted. */
  withdraw?(): Promise<void>;
  isComplete(shardFolder: string): boolean;
  isLocked?(shardFolder: string): boolean;
  /** The shards' folders are removed once it has returned. */
  merge(shardFolders: readonly string[]): Merged | Promise<Merged>;
}

const DEFAULT_SHARDS = 16;

/** Not SIGHUP: when a login ends, the jobs go on, and the same command takes them over later. */
const CANCELLING_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM'];

async function follow(host: RealHost, queue: Queue, jobs: readonly ShardJob[]): Promise<void> {
  const bar = new Progress();
  const progress = ({ complete, running, waiting }: Standing): Promise<void> =>
    bar.show(complete / jobs.length, () => {
      const [done, busy, queued] = [complete, running, waiting].map(formatCount);
      return `shards: ${done} complete, ${busy} running, ${queued} waiting`;
    });
  const note = (text: string): void => {
    bar.stop();
    printNote(text);
  };
  try {
    await new Executor(host, queue, jobs, { note, progress }).run();
  } catch (error) {
    // Someone who asked to stop wants the jobs gone, whatever else went wrong meanwhile.
    if (!host.isStopped) {
      throw error;
    }
  } finally {
    bar.stop();
  }
  if (host.isStopped) {
    printNote('cancelling the jobs. The same command goes on from here.');
  }
  if (!(await (host.isStopped ? cancelJobs : clearLeftovers)(host, queue))) {
    printNote(`jobs may be left in the queue. Look for names that start with ${queue.setup.name} in "squeue --me".`);
  }
}

/** A signal ends the process only after the jobs are cancelled. More do not cut that short, since npx sends two. */
async function followUntilSignal(host: RealHost, queue: Queue, jobs: readonly ShardJob[]): Promise<void> {
  let received: NodeJS.Signals | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    if (received === undefined) {
      received = signal;
      host.stop();
    }
  };
  for (const signal of CANCELLING_SIGNALS) {
    process.on(signal, stop);
  }
  try {
    await follow(host, queue, jobs);
  } finally {
    for (const signal of CANCELLING_SIGNALS) {
      process.off(signal, stop);
    }
  }
  if (received !== undefined) {
    process.kill(process.pid, received);
    throw new InputError('stopped by a signal');
  }
}

/** Flags that are undefined are left out. The `=` keeps a value that starts with a dash a value. */
export function flagWords(flags: Readonly<Record<string, string | number | readonly string[] | undefined>>): string[] {
  return Object.entries(flags).flatMap(([name, given]) => [given ?? []].flat().map((value) => `--${name}=${value}`));
}

/** The flags that a shard needs whatever it is a shard of. */
export function runningFlags(given: SchedulerArguments & { readonly jobs: number | undefined }): string[] {
  const { jobs, schedulerCommand, schedulerTimeoutMs: timeoutMs } = given;
  const timeout = timeoutMs === undefined ? undefined : `${timeoutMs}ms`;
  return flagWords({ jobs, 'scheduler-command': schedulerCommand, 'scheduler-timeout': timeout });
}

export async function runOnSlurm<Merged>(given: ExecutorArguments, work: ShardedWork<Merged>): Promise<Merged> {
  if (given.out === undefined) {
    throw new InputError('--executor needs --out', 'Name a folder that the nodes see under the same path.');
  }
  const sbatchOptions = parseSbatchOptions(given.sbatch ?? []);
  const host = new RealHost();
  // Fails where there is no Slurm, before anything is written.
  await host.run('sbatch', ['--version']);
  const folder = new WorkFolder(given.out);
  const count = Math.min(work.runs, given.shards ?? folder.earlierShardCount ?? DEFAULT_SHARDS);
  await work.prepare();
  folder.claim(work.identity, count);
  const queue = new Queue(host, { name: folder.jobName, sbatchOptions, working: process.cwd(), logs: folder.logs });
  const shardFolders = Array.from({ length: count }, (_, index) => folder.shardFolder(index + 1));
  const program = [process.execPath, realpathSync(process.argv[1] as string)];
  const jobs = shardFolders.map((out, index) => ({
    command: [...program, ...work.words, '--shard', describeShard({ index: index + 1, count }), '--out', out],
    isComplete: (): boolean => work.isComplete(out),
    isLocked: (): boolean => work.isLocked?.(out) ?? false,
  }));
  // A second command would find the shards gone after this one's merge, and submit them all again.
  const unlock = await lockFolder(folder.path, 'command');
  try {
    await followUntilSignal(host, queue, jobs);
    const merged = await work.merge(shardFolders);
    folder.remove();
    return merged;
  } finally {
    unlock();
    if (!queue.hasHadJobs && folder.isNew) {
      folder.remove();
      await work.withdraw?.();
    }
  }
}
