import { type Estimate, Sample } from '../../sim/experiments/sweep/statistics.js';
import { formatCount } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import { lines, signedPercent, table } from './markdown.js';
import type { Cell, Page, Publication, Sources } from './publication.js';

const MEAN_DURATION_SECONDS = 2;
const SEEDS = 20;
const CHECK_EVERY = 10;

interface Queue {
  readonly cores: number;
  readonly arrivals_per_s: number;
  readonly tasks: number;
}

const QUEUES: readonly Queue[] = [
  { cores: 1, arrivals_per_s: 0.3, tasks: 20_000 },
  { cores: 4, arrivals_per_s: 1.5, tasks: 20_000 },
  { cores: 16, arrivals_per_s: 6.5, tasks: 70_000 },
];

/** The mean wait of an M/M/c queue, by way of Erlang B's recurrence. */
function erlangCMeanWait(servers: number, arrivalRate: number, meanService: number): number {
  const load = arrivalRate * meanService;
  let blocking = 1;
  for (let count = 1; count <= servers; count++) {
    blocking = (load * blocking) / (count + load * blocking);
  }
  const waitChance = blocking / (1 - (load / servers) * (1 - blocking));
  return (waitChance * meanService) / (servers - load);
}

function comparisonOf({ cores, arrivals_per_s: rate, tasks }: Queue, waits: readonly number[]): Cell[] {
  const sample = new Sample();
  for (const wait of waits) {
    sample.add(wait);
  }
  const { mean, high } = sample.estimate() as Estimate;
  const reach = (high ?? mean) - mean;
  const expected = erlangCMeanWait(cores, rate, MEAN_DURATION_SECONDS);
  return [
    cores,
    ((rate * MEAN_DURATION_SECONDS) / cores).toFixed(2),
    formatCount(tasks),
    expected.toFixed(3),
    `${mean.toFixed(3)} ± ${reach.toFixed(3)}`,
    signedPercent(mean / expected - 1),
    Math.abs(mean - expected) < reach ? 'yes' : 'no',
  ];
}

export const erlangC: Publication = {
  name: 'erlang-c',
  title: 'Waits against Erlang C',
  method: `M/M/c queues over ${SEEDS} seeds, beside the formula's mean wait`,
  basis: 'Predicted: nothing is fitted',
  make(sources: Sources): Page {
    const runs = sources.costlyRows({
      name: 'erlang-c',
      checkEvery: CHECK_EVERY,
      jobs: QUEUES.flatMap((queue) => Array.from({ length: SEEDS }, (_, seed) => ({ ...queue, seed }))),
      measure({ cores, arrivals_per_s: rate, tasks, seed }) {
        const bag = {
          count: tasks,
          arrivals: { poisson: `${rate}/s` },
          duration: { exponential: MEAN_DURATION_SECONDS },
        };
        const scenario = sources.scenarioFromData({ seed, cluster: { workers: [{ cores }] }, workload: [{ bag }] });
        return { mean_wait_s: new Simulation(scenario).result().metrics.meanWaitSeconds };
      },
    });
    const waitsOf = (queue: Queue): number[] =>
      runs.filter(({ cores }) => cores === queue.cores).map((run) => run.mean_wait_s);
    return {
      blocks: [
        table(
          ['Cores', 'Load', 'Tasks a run', 'Erlang C (s)', 'Simulated (s)', 'Difference', 'Within the interval'],
          QUEUES.map((queue) => comparisonOf(queue, waitsOf(queue))),
        ),
        lines(
          `Tasks of one core arrive at one worker in a Poisson stream, and run for an exponential time with a mean of ${MEAN_DURATION_SECONDS} s.`,
          `The simulated figure is the mean wait over the seeds 0 to ${SEEDS - 1}, with its 95% interval. Runs start empty, and have no warm-up.`,
        ),
        `[erlang-c.csv](erlang-c.csv) has every run. The check repeats one in ${CHECK_EVERY}.`,
      ],
    };
  },
};
