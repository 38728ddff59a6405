import type { TaskId } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import type { Owner } from '../../../src/slurm/directory.js';
import type { Limit } from '../../../src/slurm/limits.js';
import type { Partition, Site } from '../../../src/slurm/site.js';
import { BYTES_PER_MIB } from '../../../src/slurm/tres.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { formatCount } from '../../input/text/quantities.js';
import { messageCode, RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { SiteLimits } from './site-limits.js';
import type { Violations } from './violations.js';

interface Holding {
  readonly owner: Owner;
  /** By the position of each limit among its owner's. */
  readonly amounts: number[];
}

/** A job is sent only to its partition's nodes, and the jobs under a limit on jobs, CPUs, memory or GPUs stay within it. */
export class SiteRules {
  private readonly limits: SiteLimits;
  private readonly members: Map<Partition, ReadonlySet<number>> = new Map();
  private readonly holdings: Map<TaskId, Holding> = new Map();
  private readonly held: Map<string, number> = new Map();

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
    site: Site,
  ) {
    this.limits = new SiteLimits(ledger, site);
    ledger.trace.onCode(RecordKind.Message, messageCode('dispatch'), (record) => this.dispatched(record));
    ledger.trace.on(RecordKind.Move, ({ task, detail: from }) => {
      if (from === TaskState.RUNNING) {
        this.release(task);
      }
    });
  }

  private dispatched(record: TraceRecord): void {
    const { task, peer: node, timeUs } = record;
    const { names } = this.ledger;
    const isFirstPart = !this.holdings.has(task);
    const { owner, amounts } = getOrCreate(this.holdings, task, () => ({
      owner: this.limits.ownerOf(task),
      amounts: [],
    }));
    const { partition } = owner;
    if (!getOrCreate(this.members, partition, () => new Set(partition.nodes)).has(node)) {
      const message = `${names.task(task)} is in the partition ${partition.name}, but was sent to ${names.host(node)}.`;
      this.violations.report('unsuited-worker', task, timeUs, message, {
        worker: names.host(node),
        partition: partition.name,
      });
    }
    for (const [position, limit] of owner.limits.entries()) {
      const amount = limit.measure === 'jobs' ? Number(isFirstPart) : this.amountIn(record, limit);
      const used = (this.held.get(limit.key) ?? 0) + amount;
      amounts[position] = (amounts[position] ?? 0) + amount;
      this.held.set(limit.key, used);
      if (amount > 0 && limit.binds && used > limit.amount) {
        const message = `With ${names.task(task)}, the jobs under ${limit.reason} hold ${formatCount(used)} of ${formatCount(limit.amount)}.`;
        this.violations.report('over-limit', task, timeUs, message, { limit: limit.reason, used, most: limit.amount });
      }
    }
  }

  private amountIn({ task, value: cores }: TraceRecord, { measure, resource }: Limit): number {
    const { memoryBytes, gpus } = this.ledger.spec(task);
    if (measure !== 'held') {
      return 0;
    }
    if (resource === 'mem') {
      return Math.floor(memoryBytes / BYTES_PER_MIB);
    }
    return resource === 'cpu' ? cores : gpus * Number(resource === 'gres/gpu');
  }

  private release(task: TaskId): void {
    const holding = this.holdings.get(task);
    this.holdings.delete(task);
    for (const [position, { key }] of holding?.owner.limits.entries() ?? []) {
      this.held.set(key, (this.held.get(key) ?? 0) - (holding?.amounts[position] ?? 0));
    }
  }
}
