import { Engine } from '../../engine/engine.js';
import { InputError } from '../../input/input-error.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import { FlowNetwork } from './flow-network.js';
import { type FlowProblem, type PlannedChange, type PlannedFlow, planFlows } from './flow-problem.js';

/**
 * Gives each flow's finish time in seconds, by its id, from the network model that runs use. A flow waits for the sum
 * of its route's latencies, and then shares its links max-min fairly. One that a link without bandwidth stalls for
 * good finishes at Infinity.
 */
export function simulateFlows(problem: FlowProblem): Record<string, number> {
  const { bandwidths, flows, changes } = planFlows(problem);
  const engine = new Engine();
  const network = new FlowNetwork(engine);
  const finishSeconds = new Float64Array(flows.length).fill(Infinity);

  const applyChange = (change: PlannedChange): void => network.setBandwidth(change.link, change.bandwidth);
  const startFlow = (index: number): void => {
    const { route, bytes } = flows[index] as PlannedFlow;
    network.start(route, bytes, () => {
      finishSeconds[index] = engine.nowUs / US_PER_SECOND;
    });
  };

  for (const bandwidth of bandwidths) {
    network.addLink(bandwidth);
  }
  for (const change of changes) {
    engine.at(Math.round(change.seconds * US_PER_SECOND), applyChange, change);
  }
  for (let index = 0; index < flows.length; index++) {
    engine.inLine(Math.round((flows[index] as PlannedFlow).activeSeconds * US_PER_SECOND), startFlow, index);
  }
  if (engine.run() === 'time-limit') {
    throw new InputError(
      'the flows run past the end of the virtual clock, 2^53 us or about 285 years',
      'Check the units: seconds, bytes and bytes per second.',
    );
  }
  return Object.fromEntries(flows.map(({ id }, index) => [id, finishSeconds[index] as number]));
}
