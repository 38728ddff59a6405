import { mean } from '../../sim/experiments/calibrate/fit.js';
import { Simulation } from '../../sim/run/simulation.js';
import { RecordKind } from '../../sim/trace/record.js';
import { commands, lines, percent, signedPercent, table } from './markdown.js';
import type { Cell, Page, Publication, Sources } from './publication.js';

const FOLDER = 'test/data/calibration';
const SEEDS = 10;
const CHECK_EVERY = 7;
/** Its tasks take no time, so it measures the recording host's two cores. The summary leaves it out. */
const CPU_BOUND_RUN = 'tiny2000-w4';

interface Recording {
  readonly makespansSeconds: readonly number[];
  /** In the first repeat. */
  readonly recoveryTasks: number;
}

interface Comparison extends Recording {
  readonly run: string;
  readonly isFitted: boolean;
  readonly losesWorker: boolean;
  readonly plainSeconds: number;
  readonly seeds: readonly Simulated[];
}

interface Simulated {
  readonly makespan_s: number;
  readonly recovery_tasks: number;
}

function simulate(sources: Sources, run: string, seed: number, set: readonly string[] = []): Simulated {
  const simulation = new Simulation(sources.scenario(`${FOLDER}/${run}/scenario.yaml`, { seed, set }));
  let recoveryTasks = 0;
  simulation.trace.onEvery(({ kind }) => {
    recoveryTasks += kind === RecordKind.Recovery ? 1 : 0;
  });
  return { makespan_s: simulation.result().makespanSeconds, recovery_tasks: recoveryTasks };
}

function comparisons(sources: Sources): Comparison[] {
  const recordings = sources.readJson<Record<string, Recording>>(`${FOLDER}/recorded.json`);
  const rows = sources.costlyRows({
    name: 'taskvine',
    checkEvery: CHECK_EVERY,
    jobs: Object.keys(recordings).flatMap((run) =>
      Array.from({ length: SEEDS }, (_, index) => ({ run, seed: index + 1 })),
    ),
    measure: ({ run, seed }) => simulate(sources, run, seed),
  });
  return Object.entries(recordings).map(([run, recording]) => ({
    ...recording,
    run,
    isFitted: sources.namesIn(`${FOLDER}/${run}`).includes('transactions.gz'),
    losesWorker: sources.scenario(`${FOLDER}/${run}/scenario.yaml`).faults.length > 0,
    plainSeconds: simulate(sources, run, 1, ['profile=null']).makespan_s,
    seeds: rows.filter((row) => row.run === run),
  }));
}

function simulatedSeconds({ seeds }: Comparison): number {
  return mean(seeds.map((seed) => seed.makespan_s));
}

function errorOf(comparison: Comparison): number {
  return simulatedSeconds(comparison) / mean(comparison.makespansSeconds) - 1;
}

function makespanRow(comparison: Comparison): Cell[] {
  const { run, isFitted, makespansSeconds, plainSeconds } = comparison;
  return [
    `\`${run}\``,
    isFitted ? 'fitted' : 'predicted',
    makespansSeconds.map((seconds) => seconds.toFixed(1)).join(', '),
    signedPercent(plainSeconds / mean(makespansSeconds) - 1),
    simulatedSeconds(comparison).toFixed(1),
    signedPercent(errorOf(comparison)),
  ];
}

function recoveryRow({ run, recoveryTasks, seeds }: Comparison): Cell[] {
  return [`\`${run}\``, recoveryTasks, seeds.map((seed) => seed.recovery_tasks).join(', ')];
}

export const taskvine: Publication = {
  name: 'taskvine',
  title: 'The TaskVine profile against TaskVine',
  method: `Recorded bags and trees from their nominal durations: the mean of ${SEEDS} seeds beside that of three real repeats`,
  basis: 'Fitted: the overheads, to the runs with no loss. Predicted: the runs that lose a worker',
  make(sources: Sources): Page {
    const all = comparisons(sources);
    const errors = all.filter(({ run }) => run !== CPU_BOUND_RUN).map((each) => Math.abs(errorOf(each)));
    return {
      blocks: [
        table(
          ['Run', 'Basis', 'Recorded makespans (s)', 'Error with no profile', 'Simulated (s)', 'Error'],
          all.map(makespanRow),
        ),
        lines(
          `Over the ${errors.length} bags and trees the error is ${percent(mean(errors))} on average, and ${percent(Math.max(...errors))} at worst. That leaves out \`${CPU_BOUND_RUN}\`,`,
          "whose tasks take no time, so that the recording host's two cores set its rate.",
        ),
        table(
          ['Run', 'Recovery tasks in the first repeat', `In the seeds 1 to ${SEEDS}`],
          all.filter(({ losesWorker }) => losesWorker).map(recoveryRow),
        ),
        lines(
          `Each [recorded run](../${FOLDER}/README.md) is an ordinary scenario with \`profile: taskvine\`, links of 1.25 GB/s and 50 µs, and every`,
          `output left on its worker. [taskvine.csv](taskvine.csv) has each seed, and the check repeats one row in ${CHECK_EVERY}.`,
        ),
        lines(
          'The [costs](../docs/scenarios.md#profiles) are **fitted** to the times of single tasks and transfers in the first repeat of',
          'the fitted runs, and to no makespan. The predicted runs gave no cost, but they were not blind: their logs showed when',
          'TaskVine starts a recovery, and their errors were in view when the runs to fit to were chosen.',
        ),
        commands(`run ${FOLDER}/tree-w4-r1-nodeloss --seed 1`),
      ],
    };
  },
};
