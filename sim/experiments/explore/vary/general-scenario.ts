import type { DataObject } from '../../../input/data-document.js';
import { SCENARIO_VERSION } from '../../../scenario/schema.js';
import type { Draft } from '../shrink/draft.js';
import { without } from '../shrink/draft.js';
import { withTaskKeys } from './source-keys.js';

const WORKERS: readonly DataObject[] = [
  { name: 'big', count: 2, cores: 4, memory: '8GB', disk: '100GB', gpus: 1, features: ['ssd'] },
  { name: 'fast', cores: 2, memory: '4GB', disk: '50GB', features: ['ssd', 'avx'], speed: 2 },
  { name: 'small', cores: 1, memory: '2GB', disk: '50GB', features: ['arm'] },
];

/** A scheduler may refuse a worker that has one of these. */
const OPTIONAL_WORKER_KEYS: readonly string[] = ['memory', 'disk', 'gpus', 'features'];

const NETWORK: DataObject = { bandwidth: '100MB/s', latency: '1ms', racks: { size: 2 } };

const SHORT = { uniform: ['1s', '6s'] };

const PLAIN_TASKS: readonly DataObject[] = [
  { bag: { name: 'stream', count: 8, duration: { uniform: ['1s', '20s'] }, arrivals: { every: '10s' } } },
  { bag: { name: 'wide', count: 3, duration: SHORT, cores: { cycle: [2, 4, 3] } } },
  {
    tasks: [
      { id: 'long', duration: '100s' },
      { id: 'flaky', duration: '3s', fails: 1 },
      { id: 'broken', duration: '1s', fails: true },
      { id: 'withdrawn', duration: '1min', at: '45s', cancelAt: '55s' },
    ],
  },
];

/** Sources for each thing that a scheduler may refuse. They may name the plain tasks. Each has more than fits at once. */
const OPTIONAL_SOURCES: Readonly<Record<string, readonly DataObject[]>> = {
  dependencies: [
    {
      tasks: [
        { id: 'first', duration: SHORT },
        { id: 'second', duration: SHORT, after: ['first', 'flaky'] },
        { id: 'latecomer', duration: SHORT, after: ['first'], at: '70s' },
        { id: 'early-bird', duration: SHORT, after: ['stream-3', 'second'] },
        { id: 'doomed', duration: SHORT, after: ['broken', 'first'] },
        { id: 'doomed-too', duration: SHORT, after: ['doomed'] },
        { id: 'orphan', duration: SHORT, after: ['withdrawn'], at: '60s' },
      ],
    },
  ],
  'dependencies on failures and ends': [
    {
      tasks: [
        { id: 'alert', duration: SHORT, afterFailure: ['broken', 'stream-2'] },
        { id: 'false-alarm', duration: SHORT, afterFailure: ['flaky'] },
        { id: 'clean-up', duration: SHORT, afterEnd: ['withdrawn', 'broken'], after: ['flaky'] },
      ],
    },
  ],
  'time limits': [
    {
      tasks: [
        { id: 'overrun', duration: '1min', limit: '5s' },
        { id: 'punctual', duration: '4s', limit: '5min' },
      ],
    },
  ],
  memory: [{ bag: { name: 'heavy', count: 4, duration: SHORT, memory: { cycle: ['5GB', '3GB'] }, at: '25s' } }],
  disk: [{ bag: { name: 'scratch', count: 3, duration: SHORT, disk: '55GB', at: '50s' } }],
  GPUs: [{ bag: { name: 'train', count: 3, duration: SHORT, gpus: 1, at: '15s' } }],
  features: [
    { bag: { name: 'index', count: 2, duration: SHORT, requires: ['ssd', 'avx'], at: '20s' } },
    { bag: { name: 'port', count: 2, duration: SHORT, requires: ['arm|avx'], at: '20s' } },
  ],
  priorities: [
    { bag: { name: 'low', count: 3, duration: SHORT, cores: 4, priority: -1, at: '75s' } },
    { bag: { name: 'high', count: 3, duration: SHORT, cores: 4, priority: 5, at: '75s' } },
  ],
  pools: [{ bag: { name: 'guest', count: 2, duration: SHORT, pool: 'guests' } }],
  throttles: [{ bag: { name: 'array', count: 6, duration: SHORT, throttle: 2 } }],
  'tasks on several workers': [{ bag: { name: 'mpi', count: 2, duration: '8s', workers: 2, cores: 2, at: '30s' } }],
  'cores from any workers': [
    { bag: { name: 'spread', count: 2, duration: SHORT, workers: 'any', cores: 5, at: '40s' } },
  ],
  files: [
    { files: [{ name: 'raw', size: '50MB' }] },
    { bag: { name: 'map', count: 4, duration: SHORT, inputs: ['raw'], output: { size: '50MB' } } },
    { bag: { name: 'sort', count: 4, duration: SHORT, inputEach: 'map', output: { size: '50MB' } } },
    { bag: { name: 'merge', count: 3, duration: SHORT, cores: 2, inputs: ['sort'], output: { size: '20MB' } } },
    { tasks: [{ id: 'audit', duration: SHORT, inputs: ['merge', 'map-0.out', 'raw'], at: '85s' }] },
    { tasks: [{ id: 'archive', duration: SHORT, after: ['map'], at: '95s' }] },
  ],
  'returned files': [
    {
      tasks: [
        {
          id: 'plot',
          duration: SHORT,
          outputs: [
            { name: 'figure', size: '100MB', returned: true },
            { name: 'table', size: '20MB', returned: true },
            { name: 'notes', size: '1MB' },
          ],
        },
        {
          id: 'publish',
          duration: SHORT,
          inputs: ['figure', 'notes'],
          outputs: [{ name: 'paper', size: '50MB', returned: true }],
          at: '35s',
        },
      ],
    },
  ],
};

function scenarioOf(sources: readonly DataObject[]): Draft {
  const cluster = { workers: WORKERS, network: NETWORK };
  return { version: SCENARIO_VERSION, name: 'general', cluster, workload: [...PLAIN_TASKS, ...sources] };
}

function withoutWorkerKeys(draft: Draft, keys: readonly string[]): Draft {
  return {
    ...draft,
    cluster: { ...draft.cluster, workers: draft.cluster.workers.map((group) => without(group, ...keys)) },
  };
}

/** So that a scheduler is asked before a bug can end the run. */
function atOnce(source: DataObject): DataObject {
  return withTaskKeys(source, (keys) => without(keys, 'at'));
}

/** It has only the tasks that every scheduler must support. */
export const PLAIN_SCENARIO: DataObject = scenarioOf([]);

/** A little of everything that `supports` accepts, and the names of the rest. `plain` is the plain scenario with a user's settings. */
export function generalScenario(
  plain: Draft,
  supports: (scenario: Draft) => boolean,
): { document: DataObject; refused: string[] } {
  const takesWorkersWith = (keys: readonly string[]): boolean =>
    supports(
      withoutWorkerKeys(
        plain,
        OPTIONAL_WORKER_KEYS.filter((key) => !keys.includes(key)),
      ),
    );
  const takesAll = supports(plain);
  if (!takesAll && !takesWorkersWith([])) {
    return { document: PLAIN_SCENARIO, refused: [] };
  }
  const omitted = takesAll ? [] : OPTIONAL_WORKER_KEYS.filter((key) => !takesWorkersWith([key]));
  const takes = (sources: readonly DataObject[]): boolean =>
    supports({ ...withoutWorkerKeys(plain, omitted), workload: [...PLAIN_TASKS, ...sources.map(atOnce)] });
  const all = Object.entries(OPTIONAL_SOURCES);
  const refused = all.filter(([, sources]) => !takes(sources)).map(([name]) => name);
  const accepted = all.flatMap(([name, sources]) => (refused.includes(name) ? [] : sources));
  const document = withoutWorkerKeys(scenarioOf(accepted), omitted);
  return { document, refused: [...omitted.map((key) => `workers' ${key}`), ...refused] };
}
