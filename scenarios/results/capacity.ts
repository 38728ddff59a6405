import type { TopLevelSpec } from 'vega-lite';
import type { Estimate } from '../../sim/experiments/sweep/statistics.js';
import { formatNumber } from '../../sim/input/text/quantities.js';
import { FOLDER_FRAME } from '../../sim/views/charts/figure.js';
import { planFigure } from '../../sim/views/charts/plan/chart.js';
import { commands, figure, lines, table } from './markdown.js';
import type { Page, PlanQuestion, Publication, Sources } from './publication.js';

const NODES = 'cluster.workers.0.count';
const QUESTION: PlanQuestion = {
  scenario: 'capacity',
  vary: `${NODES}=9..14`,
  goal: 'p95WaitSeconds<=1h',
  lastSeed: 30,
};
const NAMES: ReadonlyMap<string, string> = new Map([[NODES, 'nodes of 8 cores']]);
const COST_TITLE = 'Cost, at 0.4 a node-hour';

function withInterval({ mean, high }: Estimate): string {
  return `${formatNumber(mean)} ± ${formatNumber((high ?? mean) - mean)}`;
}

export const capacity: Publication = {
  name: 'capacity',
  title: 'A capacity curve',
  method: `\`clustersim plan\` on the example \`capacity\`, with ${QUESTION.lastSeed} seeds`,
  basis: 'Neither: the workload is generated',
  async make(sources: Sources): Promise<Page> {
    const { scenario, vary, goal, lastSeed } = QUESTION;
    const report = await sources.plan(QUESTION);
    const points = report.points.map(({ value, goals, cost, seedsMet }) => {
      return { nodes: Number(value), wait: goals[0]?.estimate as Estimate, cost: cost as Estimate, seedsMet };
    });
    const title = {
      text: `On average, ${report.answer} nodes start 95% of the jobs within an hour`,
      subtitle: [
        'Random arrivals on nodes that fail, with EASY backfilling.',
        `Means of ${lastSeed} seeds, with 95% intervals.`,
      ],
    };
    return {
      figures: { capacity: { ...planFigure(report, NAMES, FOLDER_FRAME, COST_TITLE).spec, title } as TopLevelSpec },
      tables: {
        capacity: points.map(({ nodes, wait, cost, seedsMet }) => ({
          nodes,
          p95_wait_s: wait.mean.toFixed(1),
          p95_wait_low_s: wait.low?.toFixed(1),
          p95_wait_high_s: wait.high?.toFixed(1),
          cost: cost.mean.toFixed(1),
          cost_low: cost.low?.toFixed(1),
          cost_high: cost.high?.toFixed(1),
          seeds_met: seedsMet,
        })),
      },
      blocks: [
        figure('capacity', 'The 95th percentile of the wait, and the cost, by number of nodes'),
        table(
          ['Nodes', '95th percentile of the wait (s)', 'Cost', `Seeds of ${lastSeed} that meet the goal`],
          points.map(({ nodes, wait, cost, seedsMet }) => [nodes, withInterval(wait), withInterval(cost), seedsMet]),
        ),
        lines(
          'The [workload](../scenarios/examples/capacity.yaml) is generated, and stands for no real site. By the mean over the',
          `seeds, ${report.answer} nodes meet the goal. The whole 95% interval meets it from ${report.certainty?.safe} on.`,
          '[Size a cluster](../docs/planning.md) shows how to ask the same of your own log.',
        ),
        commands(`plan ${scenario} --vary ${vary} --goal '${goal}' --seeds 1..${lastSeed}`),
      ],
    };
  },
};
