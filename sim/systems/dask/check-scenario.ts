import type { TaskSpec } from '../../../src/protocol/task.js';
import { DEFAULT_POOL } from '../../../src/protocol/task.js';
import { quote } from '../../input/quote.js';
import { checkHostedScenario } from '../../plugins/hosted/check-scenario.js';
import type { LayeredDocument } from '../../scenario/layers.js';
import type { Scenario } from '../../scenario/scenario.js';

/** What a task may ask for that a plain Dask task cannot. */
const BEYOND_DASK: readonly (readonly [string, (spec: TaskSpec) => boolean])[] = [
  ['needs other than one core', ({ cores, workers }): boolean => cores !== 1 || workers !== 1],
  ['needs a GPU or a feature', ({ gpus, features }): boolean => gpus > 0 || features.length > 0],
  ['has a time limit', ({ limitUs }): boolean => limitUs !== Infinity],
  ['has a throttle', ({ array }): boolean => (array?.throttle ?? Infinity) !== Infinity],
  ['waits for a failure or an end', ({ after }): boolean => after.some(({ on }) => on !== 'success')],
];

export function checkDaskScenario(scenario: Scenario, document: LayeredDocument): string[] {
  const notes = checkHostedScenario(scenario, document);
  const { workload } = scenario;
  let hasOrder = false;
  for (let task = 0; task < workload.taskCount; task += workload.countAlike(task, workload.taskCount - task)) {
    const spec = workload.spec(task);
    const [trait] = BEYOND_DASK.find(([, applies]) => applies(spec)) ?? [];
    if (trait !== undefined) {
      const hint = 'A task of Dask takes one thread of any worker, once the tasks before it have succeeded.';
      throw document.top
        .at('workload')
        .error(`Dask cannot run ${quote(workload.taskName(task))}, which ${trait}`, hint);
    }
    hasOrder ||= spec.priority !== 0 || spec.pool !== DEFAULT_POOL;
  }
  return [
    ...notes,
    ...(hasOrder ? ['Dask orders the tasks itself, and is not told of their priorities and pools.'] : []),
    ...(workload.files.some(({ returned }) => returned)
      ? ["Dask's results stay on the workers: none is returned."]
      : []),
  ];
}
