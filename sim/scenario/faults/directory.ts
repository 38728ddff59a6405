import { CLIENT, type HostId, MANAGER, NONE, type TaskId } from '../../../src/protocol/ids.js';
import type { Place } from '../../input/data-document.js';
import { LIMITS } from '../../input/limits.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { formatCount } from '../../input/text/quantities.js';
import type { ClusterConfig } from '../scenario.js';
import type { Workload } from '../workload/workload.js';

/** Only so many tasks are searched for the nearest name. */
const MOST_SUGGESTED_TASKS = 100_000;

/** What a name in a fault stands for. */
export interface Named {
  readonly sort: 'worker' | 'group' | 'rack' | 'manager' | 'client' | 'all';
  readonly hosts: readonly HostId[];
  /** `NONE` unless it is a rack. */
  readonly rack: number;
}

/** The sorts of name that a key takes, and what messages call them. */
export interface Scope {
  readonly sorts: readonly Named['sort'][];
  readonly noun: string;
  readonly plural: string;
}

export const WORKERS: Scope = { sorts: ['worker', 'group', 'all'], noun: 'worker', plural: 'workers' };
export const WORKERS_OR_MANAGER: Scope = { ...WORKERS, sorts: [...WORKERS.sorts, 'manager'] };
export const RACKS: Scope = { sorts: ['rack'], noun: 'rack', plural: 'racks' };
export const HOSTS: Scope = {
  sorts: ['worker', 'group', 'rack', 'manager', 'all'],
  noun: 'worker, group or rack',
  plural: 'names',
};
/** A message may also come from a system's client. */
export const ENDS: Scope = { ...HOSTS, sorts: [...HOSTS.sorts, 'client'] };
export const LINKS: Scope = { ...HOSTS, noun: 'link', plural: 'links' };

const SORT_PHRASES: Readonly<Record<Named['sort'], string>> = {
  worker: 'a worker',
  group: 'a group of workers',
  rack: 'a rack',
  manager: 'the manager',
  client: 'the client',
  all: 'every worker',
};

/** An entry of `cluster.workers`. */
export interface WorkerGroup {
  readonly name: string;
  readonly count: number;
}

function membersByKey<Key>(keysOfWorkers: readonly Key[]): Map<Key, HostId[]> {
  const members = new Map<Key, HostId[]>();
  for (const [worker, key] of keysOfWorkers.entries()) {
    const known = members.get(key) ?? [];
    known.push(worker);
    members.set(key, known);
  }
  return members;
}

/** Looks up the hosts and tasks that faults name. */
export class Directory {
  private readonly meanings: Map<string, Named[]> = new Map();
  private namedHosts = 0;

  constructor(
    readonly cluster: ClusterConfig,
    groups: readonly WorkerGroup[],
    private readonly workload: Workload,
    /** Whether the system names its own messages. */
    readonly isHosted: boolean,
  ) {
    this.add('manager', { sort: 'manager', hosts: [MANAGER], rack: NONE });
    if (isHosted) {
      this.add('client', { sort: 'client', hosts: [CLIENT], rack: NONE });
    }
    const workers = [...cluster.workers.keys()].filter((worker) => !cluster.workers[worker]?.isManager);
    this.add('all', { sort: 'all', hosts: workers, rack: NONE });
    for (const [name, hosts] of membersByKey(groups.flatMap(({ name, count }) => Array<string>(count).fill(name)))) {
      this.add(name, { sort: 'group', hosts, rack: NONE });
    }
    const rackMembers = membersByKey(cluster.workers.map(({ rack }) => rack));
    for (const [rack, { name }] of cluster.racks.entries()) {
      this.add(name, { sort: 'rack', hosts: rackMembers.get(rack) ?? [], rack });
    }
    for (const [worker, { name }] of cluster.workers.entries()) {
      this.add(name, { sort: 'worker', hosts: [worker], rack: NONE });
    }
  }

  get hasBatchClient(): boolean {
    return this.workload.plans.some(({ kind }) => kind === 'computations');
  }

  /** What each name stands for. `keywords` are the other words that the key takes, which may be suggested. */
  find(names: readonly string[], scope: Scope, place: Place, keywords: readonly string[] = []): Named[] {
    if (names.length === 0) {
      throw place.error('this list is empty', `Name a ${scope.noun}.`);
    }
    return names.map((name, position) => this.findOne(name, scope, place.at(position), keywords));
  }

  hosts(names: readonly string[], scope: Scope, place: Place): Set<HostId> {
    return new Set(this.find(names, scope, place).flatMap(({ hosts }) => hosts));
  }

  task(name: string, place: Place): TaskId {
    const { workload } = this;
    const task = workload.findTask(name);
    if (task === undefined) {
      const length = Math.min(workload.taskCount, MOST_SUGGESTED_TASKS);
      const taskNames = Array.from({ length }, (_, id) => workload.taskName(id));
      throw place.error(`no task is named ${quote(name)}`, suggest(name, taskNames, 'tasks'));
    }
    return task;
  }

  private add(name: string, named: Named): void {
    this.meanings.set(name, [...(this.meanings.get(name) ?? []), named]);
  }

  private findOne(name: string, scope: Scope, place: Place, keywords: readonly string[]): Named {
    const [first, second] = (this.meanings.get(name) ?? []).filter(({ sort }) => scope.sorts.includes(sort));
    if (first === undefined) {
      throw place.error(`no ${scope.noun} is named ${quote(name)}`, this.hintFor(name, scope, keywords));
    }
    if (second !== undefined) {
      const problem = `${quote(name)} stands for both ${SORT_PHRASES[first.sort]} and ${SORT_PHRASES[second.sort]}`;
      throw place.error(problem, 'Give the group in cluster.workers another name.');
    }
    this.namedHosts += first.hosts.length;
    if (this.namedHosts > LIMITS.faultHosts) {
      const problem = `the faults name more than ${formatCount(LIMITS.faultHosts)} hosts in all`;
      throw place.error(problem, 'One fault with "mtbf" can stand for many with "at".');
    }
    return first;
  }

  private hintFor(name: string, scope: Scope, keywords: readonly string[]): string {
    if (scope === RACKS && this.cluster.racks.length === 0) {
      return 'The cluster has no racks. Set cluster.network.racks.';
    }
    const otherSort = this.meanings.get(name)?.[0]?.sort;
    if (otherSort !== undefined) {
      return `That is ${SORT_PHRASES[otherSort]}, and this key takes ${scope.plural}.`;
    }
    // Of two names that are as near, the first is suggested, and most faults mean one worker.
    const valid = scope.sorts.flatMap((wanted) =>
      [...this.meanings].filter(([, named]) => named.some(({ sort }) => sort === wanted)).map(([key]) => key),
    );
    return suggest(name, [...valid, ...keywords], scope.plural);
  }
}
