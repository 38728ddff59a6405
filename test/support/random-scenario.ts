import { randomStream } from '../../sim/engine/random.js';
import { Dice } from '../../sim/experiments/explore/dice.js';
import { MESSAGE_KINDS } from '../../src/protocol/messages.js';
import { PLACEMENT_NAMES, QUEUE_NAMES } from '../../src/settings.js';

class ScenarioDice extends Dice {
  /** From well below a message's latency to well above every timeout. */
  span = () => `${this.int(1, 9) * this.pick([10, 1e3, 1e5, 1e6, 1e7, 2e7])}us`;
}

function randomCluster(dice, isGentle) {
  const disk = isGentle ? {} : dice.maybe(0.3, { disk: dice.pick(['4.5GB', '6GB']) });
  // These two can run any task, and no fault harms them for good.
  const anchors = { name: 'anchor', count: 2, cores: 4, memory: '8GB', gpus: 1, features: ['ssd'], ...disk };
  const others = dice.times(1, 3, () => ({
    name: 'node',
    count: dice.int(1, 2),
    cores: dice.int(1, 4),
    speed: dice.pick([0.5, 1, 1, 3]),
    ...dice.maybe(0.4, { memory: '2GB' }),
    ...dice.maybe(0.4, { features: ['ssd'] }),
    ...dice.maybe(0.2, { joinAt: dice.span() }),
    ...disk,
  }));
  const network = {
    bandwidth: dice.pick(['20MB/s', '1GB/s', 'unlimited']),
    latency: dice.pick([0, '50us', '20ms']),
    racks: { size: dice.int(2, 4), oversubscription: dice.int(1, 4) },
  };
  return { workers: dice.chance(0.5) ? [anchors, ...others] : [...others, anchors], network };
}

function randomDemands(dice, isGentle) {
  const troubles = {
    ...dice.maybe(0.1, { fails: dice.pick([1, 2, true]) }),
    ...dice.maybe(0.1, { limit: dice.int(1, 20) }),
    ...dice.maybe(0.1, { cancelAt: dice.int(20, 60) }),
  };
  return {
    duration: dice.pick([0, { uniform: [0, 2] }, { uniform: [1, 30] }, { exponential: 10 }, 150]),
    cores: dice.pick([1, 1, 1, 2, 4]),
    ...dice.maybe(0.2, { memory: `${dice.int(1, 5)}GB` }),
    ...dice.maybe(0.1, { disk: '300MB' }),
    ...dice.maybe(0.1, { gpus: 1 }),
    ...dice.maybe(0.15, { requires: ['ssd'] }),
    ...dice.maybe(0.1, { workers: dice.pick([2, 'any']) }),
    ...dice.maybe(0.3, { at: dice.int(0, 20) }),
    ...(isGentle ? {} : troubles),
  };
}

function randomWorkload(dice, isGentle) {
  const size = () => dice.pick([0, '1MB', '50MB', '300MB']);
  const earlier = (index, most) => (index === 0 ? [] : [...new Set(dice.times(0, most, () => dice.int(0, index - 1)))]);
  const tasks = dice.times(1, 25, (index) => ({
    id: `t${index}`,
    ...randomDemands(dice, isGentle),
    inputs: [...earlier(index, 3).map((parent) => `f${parent}`), ...(dice.chance(0.2) ? ['outside'] : [])],
    outputs: [{ name: `f${index}`, size: size(), returned: dice.chance(0.15) }],
    [dice.pick(isGentle ? ['after', 'afterEnd'] : ['after', 'afterEnd', 'afterFailure'])]: earlier(index, 1).map(
      (parent) => `t${parent}`,
    ),
  }));
  const count = dice.int(2, 12);
  const first = { name: 'first', count, ...randomDemands(dice, isGentle), output: { size: size() } };
  const link = dice.pick([{ inputs: 'first' }, { inputEach: 'first' }, { afterEach: 'first' }, { afterEnd: 'first' }]);
  const second = { count, ...randomDemands(dice, isGentle), ...link, ...dice.maybe(0.4, { throttle: 2 }) };
  const reduction = { leaves: dice.int(2, 12), ...randomDemands(dice, isGentle), outputSize: size() };
  return [
    { files: [{ name: 'outside', size: size() }] },
    { tasks },
    ...(dice.chance(0.5) ? [{ bag: first }, { bag: second }] : []),
    ...(dice.chance(0.3) ? [{ reduction }] : []),
  ];
}

function randomTiming(dice, mayRecur) {
  const events = ['dispatch', 'result', 'fetch', 'stored', 'get', 'connect', 'upload', 'transfer-started', 'recovery'];
  const on = { event: dice.pick([...events, 'cancel', 'kill', 'RUNNING', 'DONE']), nth: dice.int(1, 6) };
  return dice.pick([
    { at: dice.span() },
    { at: dice.int(0, 60) },
    { on, after: dice.pick([0, '1us', '60us', '1ms', '1s']) },
    mayRecur ? { mtbf: dice.int(20, 200), until: 400 } : { at: 0 },
  ]);
}

function randomFault(dice, workerNames, isGentle) {
  const worker = dice.pick(workerNames);
  const other = dice.pick([...workerNames.filter((name) => name !== worker), 'manager', 'manager']);
  const link = dice.pick([
    { link: worker, direction: dice.pick(['both', 'in', 'out']) },
    { between: [worker, other] },
    { from: other, to: worker },
  ]);
  const messages = {
    worker,
    ...dice.maybe(0.7, { type: dice.pick(MESSAGE_KINDS) }),
    ...dice.pick([{}, { nth: dice.int(1, 4) }, { share: 0.4 }]),
  };
  const clusterWide = dice.pick([
    { kind: 'crash', rack: 'rack0', silent: dice.chance(0.5) },
    { kind: 'cut', link: dice.pick(['rack0', 'manager']) },
    { kind: dice.pick(['drop', 'repeat', 'reorder']), share: dice.pick([0.1, 0.5]) },
  ]);
  const fault = dice.pick([
    { kind: 'crash', worker, silent: dice.chance(0.5) },
    { kind: 'crash', worker },
    { kind: 'pause', worker },
    { kind: 'slow', worker, factor: dice.int(2, 20) },
    { kind: 'drain', worker },
    { kind: 'idle-exit', worker, idle: dice.int(40, 90) },
    { kind: 'fail-tasks', worker, share: dice.pick([0.3, 1]), failAfter: dice.pick([0, 5]) },
    { kind: 'disk-full', worker },
    { kind: 'cut', ...link },
    { kind: 'partition', hosts: [worker, other] },
    { kind: 'latency', ...link, add: dice.span(), jitter: dice.span() },
    { kind: 'bandwidth', link: worker, bandwidth: '2MB/s' },
    { kind: 'reset', ...dice.pick([{ link: worker }, { between: [worker, other] }]) },
    { kind: 'drop', ...messages },
    { kind: dice.pick(['delay', 'repeat', 'reorder']), by: dice.span(), ...messages },
    clusterWide,
  ]);
  const sparesAnchors = worker.startsWith('node') && fault !== clusterWide && fault.kind !== 'partition';
  const isForGood = sparesAnchors && (!isGentle || fault.kind === 'crash') && dice.chance(0.3);
  const lasts = isForGood || fault.kind === 'reset' ? {} : { for: dice.span() };
  return { ...fault, ...randomTiming(dice, 'for' in lasts && fault.kind !== 'idle-exit'), ...lasts, optional: true };
}

/** It has its own dice, so that the rest of a scenario is the same with or without it. */
function withElasticGroups(cluster, seed) {
  const dice = new ScenarioDice(randomStream(seed, 'elastic groups'));
  const stretch = ({ count, joinAt: _joinAt, ...group }) => {
    const [startUp, idle] = [dice.pick([0, dice.span()]), dice.pick([0, dice.span(), dice.span(), 'unlimited'])];
    return { ...group, count, elastic: { min: dice.pick([0, 0, 1]), startUp, idle } };
  };
  const share = dice.pick([0, 0, 0, 0.5, 1]);
  return { ...cluster, workers: cluster.workers.map((group) => (dice.chance(share) ? stretch(group) : group)) };
}

/** Crashes and pauses of the manager, at any time and in the middle of its steps. */
export function withManagerFaults(document) {
  const dice = new ScenarioDice(randomStream(document.seed, 'manager faults'));
  const faults = dice.times(1, 6, () => ({
    kind: dice.pick(['crash', 'crash', 'pause']),
    worker: 'manager',
    ...randomTiming(dice, true),
    for: dice.chance(0.1) ? 0 : dice.span(),
    optional: true,
  }));
  const steps = { 'journal-write': dice.pick(['30us', '20ms', '300ms']), 'journal-replay': '10us' };
  const costs = dice.maybe(0.5, { costs: { ...document.costs, steps: { ...document.costs?.steps, ...steps } } });
  return { ...document, ...costs, faults: [...document.faults, ...faults] };
}

/**
 * A random workload on a random cluster under random faults, in which enough always recovers for every task to end.
 * In a gentle one no task is made to fail and budgets are ample, so every task must be done.
 */
export function randomScenario(seed) {
  const dice = new ScenarioDice(randomStream(seed, 'random scenario'));
  const isGentle = dice.chance(0.5);
  const cluster = randomCluster(dice, isGentle);
  const nodeCount = cluster.workers.reduce((sum, group) => sum + (group.name === 'node' ? group.count : 0), 0);
  const workerNames = ['anchor0', 'anchor1', ...Array.from({ length: nodeCount }, (_, index) => `node${index}`)];
  const scheduler = {
    queue: dice.pick(QUEUE_NAMES),
    placement: dice.pick(PLACEMENT_NAMES),
    replicas: dice.int(1, 3),
    transfers: { perSource: dice.pick([1, 10]), perDestination: dice.pick([1, 10]), idleTimeout: dice.pick([30, 900]) },
    ...dice.maybe(0.3, { speculation: { minFinished: 1 } }),
    ...(isGentle ? { retry: { maxFailures: 1000, maxSetbacks: 1000, maxRecoveries: 1000 } } : {}),
  };
  const document = {
    seed,
    cluster: withElasticGroups(cluster, seed),
    scheduler,
    ...dice.maybe(0.3, { costs: { perInput: '300us', taskStart: '20ms', steps: { dispatch: '5ms' } } }),
    workload: randomWorkload(dice, isGentle),
    faults: dice.times(0, 10, () => randomFault(dice, workerNames, isGentle)),
  };
  return { document, isGentle };
}
