import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { InputError } from '../../../input/input-error.js';
import { errorCode, explainSystemError } from '../../../input/node/system-error.js';

type SlurmProgram = 'sbatch' | 'squeue' | 'scancel';

export interface Reply {
  /** Null if the program was killed before it answered. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** All that the executor uses of the machine that it submits from. Tests script it. */
export interface Host {
  readonly isStopped: boolean;
  run(program: SlurmProgram, words: readonly string[], input?: string): Promise<Reply>;
  nowMs(): number;
  /** A request to stop ends the sleep that it meets. */
  sleep(forMs: number): Promise<void>;
}

/** Longer than sbatch's own retries against a full controller. */
const LONGEST_CALL_MS = 180_000;
const LONGEST_CALL_AFTER_STOP_MS = 10_000;

/**
 * These would hide jobs from squeue and scancel, make sbatch wait or move its logs, or hand the shards the allocation
 * of a job that we run in ourselves.
 */
const UNWANTED_VARIABLES = /^(SQUEUE_|SCANCEL_|SBATCH_(WAIT|ERROR)$|SLURM_CPUS_PER_TASK$)/;

function clientEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !UNWANTED_VARIABLES.test(name));
  // Only sbatch reads the first name, and all three programs must talk to the same cluster.
  const clusters = process.env.SBATCH_CLUSTERS ?? process.env.SLURM_CLUSTERS;
  return { ...Object.fromEntries(kept), SLURM_CLUSTERS: clusters };
}

function explainSpawnError(error: Error, program: SlurmProgram): unknown {
  if (errorCode(error) === 'ENOENT') {
    const hint =
      'Run this on a login node of the cluster, where sbatch, squeue and scancel are, or leave out --executor.';
    return new InputError(`--executor slurm needs Slurm's ${program}, which is not on the PATH`, hint);
  }
  return explainSystemError(error, 'run it', program);
}

export class RealHost implements Host {
  isStopped: boolean = false;
  private onStop: () => void = (): void => undefined;

  stop(): void {
    this.isStopped = true;
    this.onStop();
  }

  nowMs(): number {
    return performance.now();
  }

  async sleep(forMs: number): Promise<void> {
    const waker = new AbortController();
    this.onStop = (): void => waker.abort();
    await delay(forMs, undefined, { signal: waker.signal }).catch(() => undefined);
  }

  run(program: SlurmProgram, words: readonly string[], input: string = ''): Promise<Reply> {
    // Its own process group keeps Ctrl-C from it, so that a submission under way gets to say what came of it.
    const child = spawn(program, words, { env: clientEnvironment(), detached: true });
    const killAfter = (forMs: number): NodeJS.Timeout => setTimeout(() => child.kill('SIGKILL'), forMs).unref();
    const timer = killAfter(this.isStopped ? LONGEST_CALL_AFTER_STOP_MS : LONGEST_CALL_MS);
    this.onStop = (): void => void killAfter(LONGEST_CALL_AFTER_STOP_MS);
    return new Promise((resolve, reject) => {
      const printed = { stdout: '', stderr: '' };
      child.on('error', (error) => reject(explainSpawnError(error, program)));
      for (const stream of ['stdout', 'stderr'] as const) {
        child[stream].setEncoding('utf8').on('data', (text: string) => {
          printed[stream] += text;
        });
      }
      child.on('close', (status) => {
        clearTimeout(timer);
        resolve({ status, ...printed });
      });
      // A program that refuses its options reads no input.
      child.stdin.on('error', () => undefined).end(input);
    });
  }
}
