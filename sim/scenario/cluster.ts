import * as z from 'zod';
import type { WorkerKind } from '../../src/protocol/capacity.js';
import { NONE } from '../../src/protocol/ids.js';
import { NO_RESOURCES } from '../../src/protocol/task.js';
import type { Place } from '../input/data-document.js';
import { bandwidth, capacity, count, name, names, onDemand, refuse, time, timeOrUnlimited } from '../input/fields.js';
import { LIMITS } from '../input/limits.js';
import { checkFitsInHeap } from '../input/memory.js';
import { quote } from '../input/quote.js';
import { formatCount } from '../input/text/quantities.js';
import type { ClusterConfig, LinkConfig, RackConfig, WorkerConfig } from './scenario.js';

const SLOWEST_SPEED = 0.000001;
const FASTEST_SPEED = 1_000_000;
const MOST_MANAGERS = 100;
const HIGHEST_PRICE = 1e12;
const MOST_WATTS = 1e9;

/** What is left out comes from `cluster.network`. */
const ownLink = z.strictObject({ bandwidth: bandwidth.optional(), latency: time.optional() });

const elastic = onDemand(() =>
  z.strictObject({
    min: count(0, LIMITS.workers).default(0),
    max: count(0, LIMITS.workers).optional().describe("By default, the group's count."),
    startUp: time.prefault(0).describe('From asking for a worker until it is up.'),
    idle: timeOrUnlimited.prefault('5min').describe('A worker that has had no task for this long is released.'),
  }),
);

const workerGroupKeys = z.strictObject({
  name: name.default('node'),
  count: count(0, LIMITS.workers).optional().meta({ default: 1 }),
  cores: count(1, LIMITS.cores).default(1),
  memory: capacity.prefault('unlimited'),
  disk: capacity.prefault('unlimited'),
  gpus: count(0, LIMITS.cores).default(0),
  features: names.prefault([]),
  speed: z.number().min(SLOWEST_SPEED).max(FASTEST_SPEED).default(1),
  joinAt: time.prefault(0),
  price: z.number().min(0).max(HIGHEST_PRICE).default(0).describe('Of one worker for an hour, in any currency.'),
  idleWatts: z.number().min(0).max(MOST_WATTS).default(0).describe('What one worker draws while it runs nothing.'),
  busyWatts: z.number().min(0).max(MOST_WATTS).optional().describe('With all its cores, or all its GPUs, in use.'),
  elastic: elastic.optional().describe('Workers are added when the queue grows, and released when idle.'),
  ...ownLink.shape,
});

/** From here on, an elastic group's `count` is the most workers that it may have. */
const workerGroup = workerGroupKeys.transform((group, context) => {
  const { elastic: rules, joinAt } = group;
  const most = rules?.max ?? group.count ?? 1;
  if (rules?.max !== undefined && group.count !== undefined) {
    return refuse(context, 'both "count" and "elastic.max" set the size of this group', 'Keep one of the two.', [
      'count',
    ]);
  }
  if (rules !== undefined && rules.min > most) {
    const problem = `"min" is above the most workers that the group may have, which is ${formatCount(most)}`;
    return refuse(context, problem, 'Lower it, or raise "max".', ['elastic', 'min']);
  }
  if (rules !== undefined && joinAt > 0) {
    return refuse(context, 'an elastic group cannot have a "joinAt"', 'Its workers join when the pool asks.', [
      'joinAt',
    ]);
  }
  if ((group.busyWatts ?? Infinity) < group.idleWatts) {
    return refuse(context, '"busyWatts" is below "idleWatts"', 'It is all that a busy worker draws, not the extra.', [
      'busyWatts',
    ]);
  }
  return { ...group, count: most };
});

const racks = onDemand(() =>
  z
    .strictObject({
      size: count(1, LIMITS.workers),
      oversubscription: z.number().positive().optional(),
      uplink: bandwidth.optional(),
      latency: time.prefault(0),
    })
    .superRefine(({ oversubscription, uplink }, context) => {
      if (oversubscription !== undefined && uplink !== undefined) {
        refuse(context, 'both "uplink" and "oversubscription" set the uplink', 'Keep one of the two.', ['uplink']);
      }
    }),
);

const network = z.strictObject({
  bandwidth: bandwidth.prefault('unlimited'),
  latency: time.prefault(0),
  manager: ownLink.optional(),
  racks: racks.optional(),
});

export const clusterSchema = z.strictObject({
  workers: z.array(workerGroup).min(1),
  managers: count(1, MOST_MANAGERS)
    .optional()
    .meta({ default: 1 })
    .describe('More than one needs a system of your own.'),
  network: network.prefault({}),
});

type ClusterKeys = z.output<typeof clusterSchema>;

function linkOf(own: z.output<typeof ownLink> | undefined, shared: ClusterKeys['network']): LinkConfig {
  return { bytesPerSecond: own?.bandwidth ?? shared.bandwidth, latencyUs: own?.latency ?? shared.latency };
}

function kindOf({ cores, memory, disk, gpus, features, count }: z.output<typeof workerGroup>): WorkerKind {
  return { capacity: { cores, memoryBytes: memory, diskBytes: disk, gpus }, features, count };
}

function checkWorkerCount(cluster: ClusterKeys, place: Place): void {
  const total = cluster.workers.reduce((sum, group) => sum + group.count, 0);
  if (total === 0) {
    throw place.at('workers', 0, 'count').error('the cluster has no workers', 'Give a group a "count" of 1 or more.');
  }
  if (total > LIMITS.workers) {
    const problem = `the cluster has ${formatCount(total)} workers`;
    throw place.at('workers').error(problem, `The limit is ${formatCount(LIMITS.workers)}.`);
  }
  checkFitsInHeap({ workers: total });
}

function buildWorkers(cluster: ClusterKeys, place: Place, givenNames: readonly string[] | undefined): WorkerConfig[] {
  const rackSize = cluster.network.racks?.size;
  const workers: WorkerConfig[] = [];
  const takenNames = new Set<string>();
  const nextNumbers = new Map<string, number>();
  for (const [position, group] of cluster.workers.entries()) {
    const { capacity, features } = kindOf(group);
    const { speed, joinAt: joinAtUs, price: pricePerHour, idleWatts, busyWatts = idleWatts } = group;
    const watts = busyWatts > 0 && { watts: { idle: idleWatts, busy: busyWatts } };
    const rules = group.elastic;
    const elasticity = rules && { min: rules.min, startUpUs: rules.startUp, idleUs: rules.idle };
    const link = linkOf(group, cluster.network);
    const firstNumber = nextNumbers.get(group.name) ?? 0;
    nextNumbers.set(group.name, firstNumber + group.count);
    for (let index = 0; index < group.count; index++) {
      const name = givenNames?.[workers.length] ?? `${group.name}${firstNumber + index}`;
      if (takenNames.has(name)) {
        const hint = "A worker's number follows its group's name, so end that name with a letter or a dash.";
        throw place.at('workers', position, 'name').error(`two workers are named ${quote(name)}`, hint);
      }
      takenNames.add(name);
      const rack = rackSize === undefined ? NONE : Math.floor(workers.length / rackSize);
      workers.push({ name, capacity, features, speed, joinAtUs, pricePerHour, ...watts, elasticity, link, rack });
    }
  }
  return workers;
}

function buildRacks(workers: readonly WorkerConfig[], keys: z.output<typeof racks>): RackConfig[] {
  return Array.from({ length: Math.ceil(workers.length / keys.size) }, (_, rack) => {
    const members = workers.slice(rack * keys.size, (rack + 1) * keys.size);
    const summed = members.reduce((sum, { link }) => sum + link.bytesPerSecond, 0);
    const bytesPerSecond = keys.uplink ?? summed / (keys.oversubscription ?? 1);
    return { name: `rack${rack}`, uplink: { bytesPerSecond, latencyUs: keys.latency } };
  });
}

/** They are named from `manager2` on, and each has a link like the first's. */
function furtherManagers(cluster: ClusterKeys, workers: readonly WorkerConfig[], place: Place): WorkerConfig[] {
  const link = linkOf(cluster.network.manager, cluster.network);
  return Array.from({ length: (cluster.managers ?? 1) - 1 }, (_, index) => {
    const name = `manager${index + 2}`;
    if (workers.some((worker) => worker.name === name)) {
      throw place
        .at('managers')
        .error(`a worker and a manager are both named ${quote(name)}`, 'Rename the group of workers.');
    }
    return {
      name,
      isManager: true,
      capacity: NO_RESOURCES,
      features: [],
      speed: 1,
      joinAtUs: 0,
      pricePerHour: 0,
      link,
      rack: NONE,
    };
  });
}

/** `givenNames` are a site's names for the workers. */
export function buildCluster(cluster: ClusterKeys, place: Place, givenNames?: readonly string[]): ClusterConfig {
  checkWorkerCount(cluster, place);
  const workers = buildWorkers(cluster, place, givenNames);
  const { manager, racks } = cluster.network;
  return {
    workers: workers.concat(furtherManagers(cluster, workers, place)),
    racks: racks === undefined ? [] : buildRacks(workers, racks),
    managerLink: linkOf(manager, cluster.network),
  };
}

/** All the workers that the scenario declares, whenever they join, with equal ones counted together. */
export function workerKinds(cluster: ClusterKeys): WorkerKind[] {
  const kinds = new Map<string, WorkerKind>();
  for (const kind of cluster.workers.filter((group) => group.count > 0).map(kindOf)) {
    const key = JSON.stringify([kind.capacity, kind.features]);
    kinds.set(key, { ...kind, count: kind.count + (kinds.get(key)?.count ?? 0) });
  }
  return [...kinds.values()];
}
