import { formatCount, formatNumber, US_PER_SECOND } from '../../sim/input/text/quantities.js';
import type { FlowProblem } from '../../sim/world/network/flow-problem.js';
import { simulateFlows } from '../../sim/world/network/simulate-flows.js';
import { lines, table } from './markdown.js';
import type { Cell, Page, Publication, Sources } from './publication.js';

const FOLDER = 'test/data/network';

interface Recording {
  readonly topology: string;
  readonly flows: readonly { readonly id: string; readonly finish: number }[];
}

interface Comparison {
  readonly file: string;
  readonly topology: string;
  readonly flows: number;
  readonly last_finish_s: number;
  readonly worst_error_us: number;
}

function compare(sources: Sources, file: string): Comparison {
  const recording = sources.readJson<Recording & FlowProblem>(`${FOLDER}/${file}`);
  const { topology, flows }: Recording = recording;
  const finishes = simulateFlows(recording);
  const errors = flows.map(({ id, finish }) => Math.abs((finishes[id] as number) - finish));
  return {
    file,
    topology,
    flows: flows.length,
    last_finish_s: Math.max(...flows.map(({ finish }) => finish)),
    worst_error_us: Number((Math.max(...errors) * US_PER_SECOND).toFixed(3)),
  };
}

function summaryOf(topology: string, group: readonly Comparison[]): Cell[] {
  return [
    topology,
    group.length,
    formatCount(group.reduce((sum, { flows }) => sum + flows, 0)),
    formatNumber(Math.max(...group.map((each) => each.last_finish_s))),
    formatNumber(Math.max(...group.map((each) => each.worst_error_us))),
  ];
}

export const network: Publication = {
  name: 'network',
  title: 'The network against SimGrid',
  method: '`simulateFlows` on random cases, beside the finish times that SimGrid 3.32 gave',
  basis: 'Predicted: the model has no free value',
  make(sources: Sources): Page {
    const files = sources.namesIn(FOLDER).filter((name) => name.endsWith('.json'));
    const comparisons = files.map((file) => compare(sources, file));
    const topologies = [...new Set(comparisons.map(({ topology }) => topology))];
    return {
      tables: { network: comparisons },
      blocks: [
        table(
          ['Topology', 'Cases', 'Flows', 'Latest finish (s)', 'Worst error of any finish (µs)'],
          topologies.map((name) =>
            summaryOf(
              name,
              comparisons.filter(({ topology }) => topology === name),
            ),
          ),
        ),
        lines(
          `Each flow's finish time is compared with [SimGrid's](../${FOLDER}/README.md); [network.csv](network.csv) has each case.`,
          'Our clock counts whole microseconds. Both simulators share links max-min fairly, so this checks the implementation of',
          'that model. It does not show how near the model comes to a real network.',
        ),
      ],
    };
  },
};
