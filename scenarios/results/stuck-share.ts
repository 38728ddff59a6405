import type { TopLevelSpec } from 'vega-lite';
import { Simulation } from '../../sim/run/simulation.js';
import type { Verdict } from '../../sim/scenario/verdicts.js';
import { COLOURS } from '../../sim/views/charts/theme.js';
import { titled, VARIANTS, type Variant } from './chart-parts.js';
import { caseLink, commands, figure, lines, table } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';

const CASE = 'stuck-task-loop';
const SEEDS = 100;
const REPLICA_COUNTS: readonly number[] = [1, 2, 3, 4, 5];
const CHECK_EVERY = 13;
/** A run that takes this many times as long as the slowest fixed one has sat out a timeout. */
const LATE_FACTOR = 10;
const OUTCOMES = ['livelock', 'stall', 'ok, but late', 'ok'] as const;

interface Run {
  readonly variant: Variant;
  readonly replicas: number;
  readonly seed: number;
  readonly verdict: Verdict;
  readonly makespan_s: number;
}

interface Count {
  readonly variant: Variant;
  readonly replicas: number;
  readonly outcome: string;
  readonly runs: number;
}

function runAll(sources: Sources): Run[] {
  const seeds = Array.from({ length: SEEDS }, (_, index) => index + 1);
  return sources.costlyRows({
    name: 'stuck-share-runs',
    checkEvery: CHECK_EVERY,
    jobs: VARIANTS.flatMap((variant) =>
      REPLICA_COUNTS.flatMap((replicas) => seeds.map((seed) => ({ variant, replicas, seed }))),
    ),
    measure({ variant, replicas, seed }) {
      const scenario = sources.scenario(CASE, { variant, seed, set: [`scheduler.replicas=${replicas}`] });
      const { verdict, makespanSeconds } = new Simulation(scenario).result();
      return { verdict, makespan_s: makespanSeconds };
    },
  });
}

function countOutcomes(runs: readonly Run[]): Count[] {
  const slowestFixed = Math.max(...runs.filter(({ variant }) => variant === 'fixed').map((run) => run.makespan_s));
  const outcomeOf = ({ verdict, makespan_s }: Run): string =>
    verdict === 'ok' && makespan_s > LATE_FACTOR * slowestFixed ? 'ok, but late' : verdict;
  return VARIANTS.flatMap((variant) =>
    REPLICA_COUNTS.flatMap((replicas) => {
      const outcomes = runs.filter((run) => run.variant === variant && run.replicas === replicas).map(outcomeOf);
      return OUTCOMES.map((outcome) => {
        return { variant, replicas, outcome, runs: outcomes.filter((each) => each === outcome).length };
      });
    }),
  );
}

function shareChart(counts: readonly Count[]): TopLevelSpec {
  const range = [COLOURS.vermilion, COLOURS.black, COLOURS.orange, '#d4d4d4'];
  const values = counts.map((count) => ({
    ...count,
    percent: (100 * count.runs) / SEEDS,
    order: (OUTCOMES as readonly string[]).indexOf(count.outcome),
  }));
  const note = `Verdicts of ${CASE} over the seeds 1 to ${SEEDS}.`;
  return titled('More replicas make the loop more likely', [note], {
    data: { values },
    facet: { column: { field: 'variant', title: null, header: { labelFontSize: 12, labelFontWeight: 'bold' } } },
    spec: {
      width: 320,
      height: 220,
      mark: { type: 'bar', width: { band: 0.75 } },
      encoding: {
        x: { field: 'replicas', type: 'ordinal', title: 'Replicas of each output', axis: { labelAngle: 0 } },
        y: { field: 'percent', type: 'quantitative', title: 'Share of runs (%)', axis: { tickCount: 5 } },
        color: { field: 'outcome', scale: { domain: OUTCOMES, range }, legend: { direction: 'horizontal' } },
        order: { field: 'order' },
      },
    },
  });
}

export const stuckShare: Publication = {
  name: 'stuck-share',
  title: 'How often the stuck-task loop happens',
  method: `Both variants of \`${CASE}\`, for each number of replicas and ${SEEDS} seeds`,
  basis: 'The trend is predicted; the workload is sized so that 3 replicas just reach the limit',
  make(sources: Sources): Page {
    const counts = countOutcomes(runAll(sources));
    const runsOf = (variant: Variant, replicas: number): number[] =>
      counts.filter((count) => count.variant === variant && count.replicas === replicas).map(({ runs }) => runs);
    return {
      figures: { 'stuck-share': shareChart(counts) },
      tables: { 'stuck-share': counts },
      blocks: [
        figure('stuck-share', 'The share of runs with each verdict, by number of replicas'),
        table(
          ['Replicas', ...OUTCOMES.map((outcome) => `Faulty: ${outcome}`), 'Fixed: ok'],
          REPLICA_COUNTS.map((replicas) => [
            replicas,
            ...runsOf('faulty', replicas),
            ...runsOf('fixed', replicas).slice(-1),
          ]),
        ),
        lines(
          `These are the verdicts of ${caseLink(CASE)} over the seeds 1 to ${SEEDS}. A run is *late* if it`,
          `finishes, but takes over ${LATE_FACTOR} times as long as the slowest fixed run. The report says that the bug appeared more often`,
          'with more replicas, and gives no rates to compare with.',
        ),
        commands(`sweep ${CASE} --variant faulty --vary scheduler.replicas=1..5 --seeds 1..${SEEDS}`),
        `[stuck-share-runs.csv](stuck-share-runs.csv) has every run. The check repeats one in ${CHECK_EVERY}.`,
      ],
    };
  },
};
