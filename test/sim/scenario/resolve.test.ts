import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toJSONSchema } from 'zod';
import { InputError } from '../../../sim/input/input-error.js';
import { connectParts } from '../../../sim/plugins/connect-parts.js';
import { scenarioSchema } from '../../../sim/scenario/schema.js';
import { refusal } from '../../support/inputs.js';
import { resolveScenario } from '../../support/resolve-scenario.js';

const BASE = { version: 1, cluster: { workers: [{}] }, workload: [{ bag: { count: 2, duration: 1 } }] };
const resolve = (keys, overrides?, environment?) => resolveScenario({ ...BASE, ...keys }, overrides, environment);

it('publishes the current JSON Schema', async () => {
  await expect(`${JSON.stringify(toJSONSchema(scenarioSchema, { io: 'input' }), null, 2)}\n`).toMatchFileSnapshot(
    '../../../docs/scenario.schema.json',
  );
});

it('fills in the documented defaults', () => {
  const { workload: _, ...scenario } = resolve({});
  const freeLink = { bytesPerSecond: Infinity, latencyUs: 0 };
  const capacity = { cores: 1, memoryBytes: Infinity, diskBytes: Infinity, gpus: 0 };
  expect(scenario).toEqual({
    name: 'scenario',
    variant: undefined,
    warmUpUs: 0,
    seed: 1,
    cluster: {
      workers: [
        { name: 'node0', capacity, features: [], speed: 1, joinAtUs: 0, pricePerHour: 0, link: freeLink, rack: -1 },
      ],
      racks: [],
      managerLink: freeLink,
    },
    scheduler: {
      queue: 'greedy',
      pools: [],
      placement: 'cached-bytes',
      workerOrder: 'listed',
      replicas: 1,
      afterLoss: { recompute: 'when-needed', replicate: true },
      retry: { maxFailures: 3, maxSetbacks: 50, maxRecoveries: 20, backoffUs: 1e6, maxBackoffUs: 60e6 },
      transfers: { perSource: 10, perDestination: 10, connectTimeoutUs: 15e6, idleTimeoutUs: 900e6 },
      exclusion: { afterFailures: 3, forUs: 60e6 },
      heartbeat: { intervalUs: 10e6, timeoutUs: 60e6 },
      speculation: { slowdown: Infinity, minFinished: 1 },
      requestTimeoutUs: 30e6,
      brokenDependency: 'fail',
      arraysYield: false,
      backfill: { depth: 500, wholeWorkers: false },
      limitChecks: undefined,
      strictPriority: true,
      historyLimit: 100_000,
    },
    costs: {
      perInputUs: 0,
      perResultUs: 0,
      steps: new Map(),
      idlePollUs: 0,
      idlePollChance: 1,
      taskStartUs: 0,
      outputWriteUs: 0,
      transferStartUs: 0,
      variation: 0,
    },
    limits: { timeUs: 3660 * 86_400e6, events: 2e9 },
    faults: [],
    parts: {},
    expect: { verdict: 'ok', findings: [], bounds: [] },
  });
});

describe('the cluster', () => {
  it('numbers workers on across groups of one name, and fills racks in order', () => {
    const { cluster } = resolve({
      cluster: {
        workers: [{ count: 2 }, { name: 'gpu', bandwidth: 300, latency: '1ms' }, { count: 2 }],
        network: {
          bandwidth: 100,
          latency: '5us',
          manager: { bandwidth: 'unlimited' },
          racks: { size: 3, oversubscription: 4 },
        },
      },
    });
    expect(cluster.workers.map(({ name, rack }) => `${name}@${rack}`)).toEqual([
      'node0@0',
      'node1@0',
      'gpu0@0',
      'node2@1',
      'node3@1',
    ]);
    expect(cluster.workers[2].link).toEqual({ bytesPerSecond: 300, latencyUs: 1000 });
    expect(cluster.racks.map(({ name, uplink }) => [name, uplink.bytesPerSecond])).toEqual([
      ['rack0', 125],
      ['rack1', 50],
    ]);
    expect(cluster.managerLink).toEqual({ bytesPerSecond: Infinity, latencyUs: 5 });
  });
});

describe('variants and flags', () => {
  const keys = {
    scheduler: { replicas: 2, retry: { maxFailures: 7 } },
    cluster: { workers: [{ count: 2, cores: 8 }] },
    defaultVariant: 'wide',
    variants: {
      wide: { scheduler: { retry: { maxSetbacks: 9 } }, cluster: { workers: [{ count: 5 }] } },
      plain: { scheduler: { replicas: null } },
    },
  };

  it('merges objects deeply and replaces lists', () => {
    const { variant, scheduler, cluster } = resolve(keys);
    expect(variant).toBe('wide');
    expect(scheduler).toMatchObject({ replicas: 2, retry: { maxFailures: 7, maxSetbacks: 9 } });
    expect(cluster.workers.map(({ capacity }) => capacity.cores)).toEqual([1, 1, 1, 1, 1]);
  });

  it('removes a key with null', () => {
    expect(resolve(keys, { variant: 'plain' }).scheduler.replicas).toBe(1);
    expect(resolve(keys, { set: ['scheduler.replicas=null'] }).scheduler.replicas).toBe(1);
  });

  it('applies --set after the variant, creates what is missing, and leaves the document as it was', () => {
    const before = structuredClone(keys);
    const set = [
      'cluster.workers.0.count=3',
      'cluster.network.latency=2ms',
      'faults.0={kind: crash, worker: node2, at: 1}',
      'seed=4',
    ];
    const { cluster, faults, seed } = resolve(keys, { set, seed: 9 });
    expect([cluster.workers.length, cluster.managerLink.latencyUs, faults.length, seed]).toEqual([3, 2000, 1, 9]);
    expect(keys).toEqual(before);
  });

  it.each([
    ['cluster.workers.1.count=2', 'no position "1"'],
    ['cluster.workers.count=2', 'no position "count"'],
    ['cluster.workers.0.cont=2', 'Did you mean "count"?'],
    ['schedular.replicas=2', 'Did you mean "scheduler"?'],
    ['scheduler.retry.backoff=2x', 'unknown unit'],
    ['version.x=2', 'has no key "x"'],
    ['seed', 'expected path=value'],
    ['name=[', 'not valid YAML'],
    ['__proto__.seed=2', 'unknown key'],
    ['defaultVariant=plain', '--variant'],
  ])('blames --set %s', (assignment, cause) => {
    const error = refusal(() => resolve(keys, { set: [assignment] }));
    expect(error.location).toEqual({ file: `--set ${assignment}` });
    expect(error.message).toContain(cause);
  });

  it('offers the nearest variant', () => {
    expect(refusal(() => resolve(keys, { variant: 'plan' })).hint).toBe('Did you mean "plain"?');
  });
});

describe('parts', () => {
  const probe = { seam: 'history', options: { delayUs: 5, tries: 1, loud: false }, create: (...given) => given };
  const withPart = (parts, more = {}, overrides = {}) =>
    resolve({ parts, ...more }, overrides, { bundledParts: { probe } });

  it('passes options over their defaults, with times in microseconds', () => {
    const { seams } = connectParts(withPart({ history: { use: 'probe', options: { delay: '15s', loud: true } } }));
    const context = { seed: 1 };
    const options = { delayUs: 15e6, tries: 1, loud: true };
    expect(seams.history(context, 'builtin')).toEqual([context, 'builtin', options, expect.any(Function)]);
  });

  it('takes options by --set for a part given by name alone', () => {
    const { seams } = connectParts(withPart({ history: 'probe' }, {}, { set: ['parts.history.options.tries=4'] }));
    expect(seams.history({})[2].tries).toBe(4);
  });

  it('allows any label of work once there is a part', () => {
    const costs = { steps: { sorting: 1 } };
    expect(withPart({ history: 'probe' }, { costs }).costs.steps.has('sorting')).toBe(true);
    expect(refusal(() => withPart({}, { costs })).problem).toBe('nothing counts work under "sorting"');
  });

  it.each([
    [{ queue: 'probe' }, 'Put it under parts.history'],
    [{ history: 'prob' }, 'Did you mean "probe"?'],
    [{ history: 'constructor' }, 'no bundled part'],
    [{ history: { use: 'probe', options: { delayUs: 1 } } }, 'Did you mean "delay"?'],
    [{ history: { use: 'probe', options: { tries: 'many' } } }, 'expected a number'],
    [{ history: './mine.ts' }, 'cannot be read here'],
  ])('refuses %j', (parts, cause) => {
    expect(refusal(() => withPart(parts)).message).toContain(cause);
  });
});

it.each([
  [{ version: 2 }, 'Upgrade clustersim'],
  [{ version: undefined }, 'no "version"'],
  [{ cluster: { workers: [{ count: 1e12 }] } }, 'at most 1,000,000'],
  [{ cluster: { workers: [{ count: 1e6 }, {}] } }, '1,000,001 workers'],
  [{ cluster: { workers: [{ count: 0 }] } }, 'no workers'],
  [{ cluster: { workers: [{ count: 11 }, { name: 'node1' }] } }, 'two workers are named "node10"'],
  [{ cluster: { workers: [{}], network: { bandwidth: 0 } } }, 'more than 0'],
  [{ cluster: { workers: [{}], network: { racks: { size: 2, uplink: 1, oversubscription: 2 } } } }, 'Keep one'],
  [{ scheduler: { heartbeat: { interval: '60s' } } }, 'must exceed'],
  [{ scheduler: { queue: 'FIFO' } }, 'Did you mean "fifo"?'],
  [{ costs: { steps: { dispatch: { each: 1, knee: 2 } } } }, 'go together'],
  [{ faults: [{ kind: 'crash', worker: 'nod0', at: 1 }] }, 'Did you mean "node0"?'],
  [{ faults: [{ kind: 'crush' }] }, 'Did you mean "crash"?'],
  [{ defaultVariant: 'x' }, 'no variant is named "x"'],
  [{ '\u001b[2Jx\n': 1 }, 'unknown key "\\u001b[2Jx "'],
])('refuses %j', (keys, cause) => {
  expect(refusal(() => resolve(keys)).message).toContain(cause);
});

it.each([
  [{ cluster: {} }, 'missing-key'],
  [{ sed: 1 }, 'unknown-key'],
  [{ seed: Number.NaN }, 'not-a-number'],
  [{ warmUp: [] }, 'wrong-type'],
  [{ scheduler: { queue: 'FIFO' } }, 'not-a-choice'],
  [{ scheduler: { replicas: 0 } }, 'out-of-range'],
])('refuses %j with the code %s', (keys, code) => {
  expect(refusal(() => resolve(keys)).code).toBe(code);
});

it('answers any value at any path with a scenario or an InputError', () => {
  const full = {
    ...BASE,
    cluster: { workers: [{ name: 'n', count: 2, memory: 9, features: ['x'] }], network: { racks: { size: 1 } } },
    costs: { steps: { dispatch: { each: 1 } } },
    parts: { queue: null },
    workload: [
      { files: [{ name: 'in', size: 1 }] },
      { tasks: [{ id: 'a', duration: { uniform: [1, 2] }, inputs: ['in'], outputs: [{ name: 'f' }] }] },
      { bag: { name: 'b', count: 2, duration: { cycle: [1] }, after: 'a', arrivals: { every: 1 }, output: {} } },
      { reduction: { leaves: 3, duration: { lognormal: { median: 1, sigma: 1 } } } },
    ],
    faults: [
      { kind: 'crash', worker: 'n0', at: 1 },
      { kind: 'slow', rack: ['rack0'], factor: 2, mtbf: 9, mttr: 1, until: 99 },
      { kind: 'cut', between: ['n0', 'manager'], on: { event: 'result', from: 'n1', nth: 2 }, after: 1, for: 1 },
      { kind: 'delay', type: ['dispatch'], task: 'a', by: 1, share: 0.5 },
    ],
    expect: {
      findings: ['leak'],
      makespanSeconds: { min: 1, max: '1h' },
      work: { dispatch: { steps: '<= 9' } },
      faults: { 0: { fired: 1 } },
      fetchFailures: [{ cause: 'refused', peer: 'n1' }],
    },
    defaultVariant: 'v',
    variants: { v: { seed: 2 } },
  };
  const pathsOf = (value) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((rest) => [key, ...rest])])
      : [];
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, -1, 0, 1e12, Number.NaN, 'a', 'b', [], {}),
  );
  const property = fc.property(fc.constantFrom(...pathsOf(full)), values, (path, value) => {
    const document = structuredClone(full);
    path.slice(0, -1).reduce((holder, key) => holder[key], document)[path.at(-1)] = value;
    try {
      expect(resolveScenario(document).workload.taskCount).toBeGreaterThan(0);
    } catch (thrown) {
      expect(thrown).toBeInstanceOf(InputError);
      expect(thrown.hint).toBeDefined();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
