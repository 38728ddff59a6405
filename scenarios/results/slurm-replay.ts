import { toSeconds } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import { TaskState } from '../../src/protocol/task-state.js';
import type { Sources } from './publication.js';

export const SLURM_FOLDER = 'test/data/slurm';
const LIMIT_CHECK_SECONDS = 30;

const DEPENDENCY_KEYS = { afterok: 'after', afternotok: 'afterFailure', afterany: 'afterEnd' } as const;
const SLURM_STATES: Partial<Record<TaskState, string>> = {
  [TaskState.DONE]: 'COMPLETED',
  [TaskState.FAILED]: 'FAILED',
  [TaskState.CANCELLED]: 'CANCELLED',
  [TaskState.WAITING]: 'PENDING',
};

interface SubmittedJob {
  readonly label: string;
  readonly submit: number;
  readonly cpus: number;
  readonly limitMin: number;
  readonly runSec: number;
  readonly dep?: readonly [keyof typeof DEPENDENCY_KEYS, string];
  readonly exit?: number;
  readonly cancelAt?: number;
  readonly array?: number;
  readonly throttle?: number;
}

interface Workload {
  readonly nodes: number;
  readonly cpusPerNode: number;
  readonly wholeNodeJobs: boolean;
  readonly jobs: readonly SubmittedJob[];
}

/** Times are in seconds, and null for what never happened. */
interface Fate {
  readonly state: string;
  readonly start: number | null;
  readonly end: number | null;
}

export interface ReplayedJob {
  readonly job: string;
  readonly recorded: Fate;
  readonly simulated: Fate;
}

function sourceOf(job: SubmittedJob, { wholeNodeJobs, cpusPerNode }: Workload): object {
  const keys = {
    at: job.submit,
    duration: job.runSec,
    limit: job.limitMin * 60,
    ...(wholeNodeJobs ? { cores: cpusPerNode, workers: job.cpus / cpusPerNode } : { cores: job.cpus }),
    ...(job.dep && { [DEPENDENCY_KEYS[job.dep[0]]]: [job.dep[1]] }),
    ...(job.exit && { fails: true }),
    ...(job.cancelAt && { cancelAt: job.cancelAt }),
    ...(job.throttle && { throttle: job.throttle }),
  };
  return job.array ? { bag: { name: job.label, count: job.array, ...keys } } : { tasks: [{ id: job.label, ...keys }] };
}

function fateOf(run: Simulation, task: number): Fate {
  const { state, reason, startUs, endUs } = run.taskSummary(task);
  return {
    state: reason === 'time-limit' ? 'TIMEOUT' : (SLURM_STATES[state] ?? TaskState[state]),
    start: startUs < 0 ? null : toSeconds(startUs),
    end: endUs < 0 ? null : toSeconds(endUs),
  };
}

/** Each job of one recording, beside its simulated twin. */
export function replaySlurm(sources: Sources, scheduler: string, name: string, repeat: number): ReplayedJob[] {
  const workload = sources.readJson<Workload>(`${SLURM_FOLDER}/${name}/workload.json`);
  const { jobs } = sources.readJson<{ jobs: (Fate & { job: string })[] }>(
    `${SLURM_FOLDER}/${name}/${scheduler}.run${repeat}.json`,
  );
  const timeoutSeconds = jobs.find(({ state }) => state === 'TIMEOUT')?.end;
  const scenario = sources.scenarioFromData({
    profile: `slurm-${scheduler}`,
    scheduler: { limitChecks: { every: LIMIT_CHECK_SECONDS, first: timeoutSeconds } },
    cluster: { workers: [{ count: workload.nodes, cores: workload.cpusPerNode }] },
    workload: workload.jobs.map((job) => sourceOf(job, workload)),
  });
  const run = new Simulation(scenario);
  run.result();
  return jobs.map((recorded) => ({
    job: recorded.job,
    recorded,
    simulated: fateOf(run, scenario.workload.findTask(recorded.job.replace('_', '-')) as number),
  }));
}
