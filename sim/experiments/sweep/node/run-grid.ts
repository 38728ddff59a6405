import { InputError } from '../../../input/input-error.js';
import { errorCode } from '../../../input/node/system-error.js';
import { describeThrown } from '../../../input/quote.js';
import type { ScenarioRequest } from '../../../run/node/scenario-request.js';
import { type Pool, poolOfThreads } from '../../node/threads/pool.js';
import { usableCores } from '../../node/threads/usable-cores.js';
import { placeOfRun } from '../grid.js';
import { failedRow, type RunRow } from '../row.js';
import type { Sweep } from '../sweep.js';
import type { SweepService, SweepSetup } from './service.js';

const DEFAULT_RUN_TIMEOUT_MS = 600_000;

/** How runs are carried out. */
export interface GridOptions extends Pick<ScenarioRequest, 'schedulerCommand' | 'schedulerTimeoutMs'> {
  /** Threads. The default is one for each core. */
  readonly jobs?: number;
  /** The real time that one run may take. */
  readonly timeoutMs?: number;
}

/** The pool replaces a thread that dies, and only the run that it had is lost. */
async function runOne(pool: Pool<SweepService>, sweep: Sweep, run: number): Promise<RunRow> {
  const { point, seed } = placeOfRun(sweep, run);
  try {
    return await pool.call('run', { run, point, seed, changes: sweep.changes[point] ?? [] });
  } catch (thrown) {
    if (thrown instanceof InputError) {
      throw thrown;
    }
    return errorCode(thrown) === 'ERR_WORKER_OUT_OF_MEMORY'
      ? failedRow(run, 'out-of-memory', 'its thread ran out of memory')
      : failedRow(run, 'error', `its thread ended: ${describeThrown(thrown)}`);
  }
}

/**
 * Carries out runs on threads, and hands over each row as soon as it is ready, in no fixed order. Even one job gets a
 * thread, so that a run that exhausts its memory does not take the sweep with it.
 */
export async function runGrid(
  sweep: Sweep,
  runs: ArrayLike<number>,
  options: GridOptions,
  onRow: (row: RunRow) => void | Promise<void>,
): Promise<void> {
  if (runs.length === 0) {
    return;
  }
  const { jobs = usableCores(), timeoutMs = DEFAULT_RUN_TIMEOUT_MS } = options;
  const { schedulerCommand, schedulerTimeoutMs } = options;
  const { scenario, inputs } = sweep;
  const setup: SweepSetup = { scenario, inputs, timeoutMs, schedulerCommand, schedulerTimeoutMs };
  const pool = await poolOfThreads<SweepService>('sweep-thread', setup, Math.min(jobs, runs.length));
  let next = 0;
  let isClosing = false;
  async function takeRuns(): Promise<void> {
    while (next < runs.length && !isClosing) {
      const row = await runOne(pool, sweep, runs[next++] as number);
      // A run that the closing of the pool cut short has not failed.
      if (!isClosing) {
        await onRow(row);
      }
    }
  }
  try {
    await Promise.all(Array.from({ length: pool.concurrency }, takeRuns));
  } finally {
    isClosing = true;
    await pool.close();
  }
}
