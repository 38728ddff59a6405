import { formatCount, formatNumber, toSeconds } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import type { Verdict } from '../../sim/scenario/verdicts.js';
import { commands, lines, signedPercent, table } from './markdown.js';
import type { Cell, Page, Publication, Sources } from './publication.js';

const INDEX = 'swf/index.json';
const REFERENCE_KEYS = { fifo: 'fcfs', easy: 'easy' } as const;
/** The tests repeat every run in any case, to compare it with its reference. */
const CHECK_EVERY = 100;

type References = Readonly<Record<'fcfs' | 'easy', { readonly startsSha256: string }>>;

interface IndexedLog extends References {
  readonly file: string;
  readonly procs: number;
  readonly acknowledge: string;
  readonly otherMachineSizes?: Readonly<Record<string, References>>;
  readonly publishedEasy?: { readonly predictsim?: { readonly meanBsld: number } };
}

interface Replay {
  readonly file: string;
  readonly cores: number;
  readonly queue: keyof typeof REFERENCE_KEYS;
}

interface Measured {
  readonly verdict: Verdict;
  readonly jobs: number;
  readonly mean_wait_s: number;
  readonly mean_bounded_slowdown: number;
  readonly starts_equal_reference: 'yes' | 'no';
  readonly p95_wait_s: number;
  readonly recorded_mean_wait_s: number | 'none';
  readonly recorded_p95_wait_s: number | 'none';
}

function indexedLogs(sources: Sources): IndexedLog[] {
  return sources.readJson<{ logs: IndexedLog[] }>(sources.publicPath(INDEX)).logs;
}

/** Every log under both queues, on each size of machine that has a reference schedule. */
export function archiveReplays(sources: Sources): Replay[] {
  return indexedLogs(sources).flatMap(({ file, procs, otherMachineSizes = {} }) =>
    [procs, ...Object.keys(otherMachineSizes).map(Number)].flatMap((cores): Replay[] => [
      { file, cores, queue: 'fifo' },
      { file, cores, queue: 'easy' },
    ]),
  );
}

function startLines(run: Simulation): string {
  const starts = Array.from({ length: run.taskCount }, (_, task) => ({
    job: Number(run.names.task(task)),
    start: toSeconds(run.taskSummary(task).startUs),
  }));
  starts.sort((left, right) => left.job - right.job);
  return starts.map(({ job, start }) => `${job} ${start}\n`).join('');
}

export function measureReplay(sources: Sources, { file, cores, queue }: Replay): Measured {
  const log = indexedLogs(sources).find((each) => each.file === file) as IndexedLog;
  const reference = (log.otherMachineSizes?.[cores] ?? log)[REFERENCE_KEYS[queue]];
  const set = [`scheduler.queue=${queue}`, ...(cores === log.procs ? [] : [`cluster.workers.0.cores=${cores}`])];
  const run = new Simulation(sources.scenario(sources.publicPath(`swf/${file}`), { set }));
  const { verdict, tasks, metrics, recorded } = run.result();
  return {
    verdict,
    jobs: tasks.total,
    mean_wait_s: metrics.meanWaitSeconds,
    mean_bounded_slowdown: metrics.meanBoundedSlowdown,
    starts_equal_reference: sources.sha256(startLines(run)) === reference.startsSha256 ? 'yes' : 'no',
    p95_wait_s: metrics.p95WaitSeconds,
    recorded_mean_wait_s: recorded?.meanWaitSeconds ?? 'none',
    recorded_p95_wait_s: recorded?.p95WaitSeconds ?? 'none',
  };
}

export function logName(file: string): string {
  return file.replace(/-\d{4}-.*/, '');
}

function publishedRows(logs: readonly IndexedLog[], runs: readonly (Replay & Measured)[]): Cell[][] {
  return logs.flatMap(({ file, procs, publishedEasy }) => {
    const published = publishedEasy?.predictsim?.meanBsld;
    const ours = runs.find((run) => run.file === file && run.cores === procs && run.queue === 'easy');
    if (published === undefined || ours === undefined) {
      return [];
    }
    const slowdown = ours.mean_bounded_slowdown;
    return [[logName(file), slowdown.toFixed(2), published, signedPercent(slowdown / published - 1)]];
  });
}

function recordedRows(logs: readonly IndexedLog[], runs: readonly (Replay & Measured)[]): Cell[][] {
  const beside = (simulated: number, recorded: number): Cell[] => [
    formatNumber(simulated),
    formatNumber(recorded),
    signedPercent(simulated / recorded - 1),
  ];
  return logs.flatMap(({ file, procs }) => {
    const ours = runs.find((run) => run.file === file && run.cores === procs && run.queue === 'easy');
    if (ours === undefined || ours.recorded_mean_wait_s === 'none' || ours.recorded_p95_wait_s === 'none') {
      return [];
    }
    const mean = beside(ours.mean_wait_s, ours.recorded_mean_wait_s);
    return [[logName(file), ...mean, ...beside(ours.p95_wait_s, ours.recorded_p95_wait_s)]];
  });
}

export const archiveLogs: Publication = {
  name: 'archive-logs',
  title: 'Batch queues on archive logs',
  method:
    'Four logs of the Parallel Workloads Archive under `fifo` and `easy`, beside reference schedules and published figures',
  basis: 'Predicted: nothing is fitted',
  needsPublicData: true,
  make(sources: Sources): Page {
    const logs = indexedLogs(sources);
    const runs = sources.costlyRows({
      name: 'archive-logs',
      checkEvery: CHECK_EVERY,
      jobs: archiveReplays(sources),
      measure: (replay) => measureReplay(sources, replay),
    });
    return {
      blocks: [
        table(
          [
            'Log',
            'Jobs',
            'Cores',
            'Queue',
            'Mean wait (s)',
            'Mean bounded slowdown',
            'Every start equals the reference',
          ],
          runs.map((run) => [
            logName(run.file),
            formatCount(run.jobs),
            formatCount(run.cores),
            `\`${run.queue}\``,
            formatNumber(run.mean_wait_s),
            run.mean_bounded_slowdown.toFixed(2),
            run.starts_equal_reference,
          ]),
        ),
        lines(
          "Starts are compared by a hash over all jobs. On each log's own machine, which comes first, the reference schedules agree",
          'with the pyss simulator on every job. These are schedules of the policies, and not what the real machines did.',
        ),
        '## Against published figures',
        table(['Log', 'Mean bounded slowdown under `easy`', 'Published', 'Difference'], publishedRows(logs, runs)),
        lines(
          'The published figures are from the experiments in the repository jad-darrous/predictsim, at commit 174c453, for EASY',
          "with the users' own estimates. It has none for NASA-iPSC.",
        ),
        '## Against the recorded waits',
        table(
          ['Log', 'Mean wait under `easy` (s)', 'Recorded', 'Error', '95th percentile (s)', 'Recorded', 'Error'],
          recordedRows(logs, runs),
        ),
        'Each log runs on its own machine. NASA-iPSC records no waits.',
        '## Repeating it',
        commands('run KTH-SP2-1996-2.1-cln.swf.gz --set scheduler.queue=fifo'),
        lines(
          'The logs and the references are not in the repository: `CLUSTERSIM_PUBLIC_DATA` names their folder. The check repeats the',
          'first row of [archive-logs.csv](archive-logs.csv), and `npx vitest run swf-reference` every row.',
        ),
        'The logs were provided by:',
        lines(...logs.map(({ file, acknowledge }) => `- ${acknowledge} (${logName(file)})`)),
      ],
    };
  },
};
