import { lines, percent, table } from './markdown.js';
import type { Cell, Page, Publication, Sources } from './publication.js';
import { type ReplayedJob, replaySlurm, SLURM_FOLDER } from './slurm-replay.js';

const SCHEDULERS: readonly string[] = ['builtin', 'backfill'];
const REPEATS: readonly number[] = [1, 2];
const NEAR_SECONDS = 5;

interface Replay {
  readonly scheduler: string;
  readonly workload: string;
  readonly repeat: number;
  readonly jobs: readonly ReplayedJob[];
}

function makespanError({ jobs }: Replay): number {
  const lastEnd = (side: 'recorded' | 'simulated'): number => Math.max(...jobs.map((job) => job[side].end ?? 0));
  return Math.abs(lastEnd('simulated') / lastEnd('recorded') - 1);
}

/** How far apart Slurm's own runs of one workload start a job. */
function widestOwnSpread(replays: readonly Replay[]): number {
  const starts = new Map<string, number[]>();
  for (const { workload, jobs } of replays) {
    for (const { job, recorded } of jobs.filter(({ recorded }) => recorded.start !== null)) {
      const key = `${workload}/${job}`;
      starts.set(key, [...(starts.get(key) ?? []), recorded.start as number]);
    }
  }
  return Math.max(...[...starts.values()].map((times) => Math.max(...times) - Math.min(...times)));
}

function summaryOf(scheduler: string, replays: readonly Replay[]): Cell[] {
  const jobs = replays.flatMap((replay) => replay.jobs);
  const agreeing = jobs.filter(({ recorded, simulated }) => recorded.state === simulated.state);
  const startErrors = jobs.flatMap(({ recorded, simulated }) =>
    recorded.start === null ? [] : [Math.abs((simulated.start ?? Infinity) - recorded.start)],
  );
  return [
    `\`slurm-${scheduler}\``,
    `${agreeing.length} of ${jobs.length}`,
    `${startErrors.filter((error) => error <= NEAR_SECONDS).length} of ${startErrors.length}`,
    `${Math.max(...startErrors)} s`,
    percent(Math.max(...replays.map(makespanError))),
    `${widestOwnSpread(replays)} s`,
  ];
}

function rowsOf({ jobs, ...recording }: Replay): object[] {
  return jobs.map(({ job, recorded, simulated }) => ({
    ...recording,
    job,
    recorded_state: recorded.state,
    simulated_state: simulated.state,
    recorded_start_s: recorded.start,
    simulated_start_s: simulated.start,
    recorded_end_s: recorded.end,
    simulated_end_s: simulated.end,
  }));
}

export const slurm: Publication = {
  name: 'slurm',
  title: 'The Slurm profiles against Slurm',
  method: 'Replays of recorded runs of Slurm 22.05.8, compared job by job',
  basis: 'Fitted: two rules of the profiles, and when limits are checked',
  make(sources: Sources): Page {
    const workloads = sources.namesIn(SLURM_FOLDER).filter((name) => name !== 'README.md');
    const replays = SCHEDULERS.flatMap((scheduler) =>
      workloads.flatMap((workload) =>
        REPEATS.map((repeat) => ({
          scheduler,
          workload,
          repeat,
          jobs: replaySlurm(sources, scheduler, workload, repeat),
        })),
      ),
    );
    return {
      tables: { slurm: replays.flatMap(rowsOf) },
      blocks: [
        table(
          [
            'Profile',
            'Same end state',
            `Starts within ${NEAR_SECONDS} s`,
            'Worst start error',
            'Worst makespan error',
            "Widest gap between Slurm's own two starts",
          ],
          SCHEDULERS.map((name) =>
            summaryOf(
              name,
              replays.filter(({ scheduler }) => scheduler === name),
            ),
          ),
        ),
        lines(
          `The ${workloads.length} [recorded workloads](../${SLURM_FOLDER}/README.md) ran twice under each of Slurm's schedulers. Each has`,
          'dependencies, an array, a cancel and a timeout. [slurm.csv](slurm.csv) has every job.',
        ),
        lines(
          'The rules `arraysYield` and `wholeWorkers` of the [profiles](../docs/scenarios.md#profiles) were **fitted** to',
          'these recordings, and `limitChecks.first` is set to the recorded time of the timeout kill. So the table shows a fit, and',
          'no prediction.',
        ),
      ],
    };
  },
};
