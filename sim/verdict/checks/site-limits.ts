import type { TaskId } from '../../../src/protocol/ids.js';
import type { PendingReason } from '../../../src/protocol/pending-reasons.js';
import { plannedUs, type TaskSpec } from '../../../src/protocol/task.js';
import { demandOf, requestedTres } from '../../../src/slurm/demand.js';
import { Directory, type Owner, standingReason } from '../../../src/slurm/directory.js';
import { LONGEST_PLAN_US } from '../../../src/slurm/limits.js';
import { NodeKinds } from '../../../src/slurm/node-kinds.js';
import type { Site, Tres } from '../../../src/slurm/site.js';
import { BYTES_PER_MIB, tresOf } from '../../../src/slurm/tres.js';
import type { Ledger } from '../ledger/ledger.js';

/** What a site's files rule out, whatever its scheduler does. */
export class SiteLimits {
  private readonly directory: Directory;
  private readonly kinds: NodeKinds;

  constructor(
    private readonly ledger: Ledger,
    private readonly site: Site,
  ) {
    this.directory = new Directory(site);
    this.kinds = new NodeKinds(site);
  }

  ownerOf(task: TaskId): Owner {
    const spec = this.ledger.spec(task);
    return this.directory.ownerOf(spec.pool, spec.site);
  }

  /** Why the task may not start even while no other runs. */
  reasonToHold(task: TaskId): PendingReason | undefined {
    const [spec, owner] = [this.ledger.spec(task), this.ownerOf(task)];
    return standingReason(
      owner,
      this.leastTres(spec, owner),
      Math.min(plannedUs(spec), owner.maxTimeUs, LONGEST_PLAN_US),
    );
  }

  /** Whether its partition has enough nodes that are usable, and that do not stay down or reserved for good. */
  hasNodesFor(task: TaskId, isUsable: (node: number) => boolean): boolean {
    const { site } = this;
    const [spec, { partition }] = [this.ledger.spec(task), this.ownerOf(task)];
    const others = site.reservations.filter(({ name }) => name !== spec.site?.reservation);
    const lost = new Set([...site.outages, ...others].flatMap(({ nodes, endUs }) => (endUs === Infinity ? nodes : [])));
    return this.kinds.couldRun(spec, partition, (node) => isUsable(node) && !lost.has(node));
  }

  /** Whether a reservation or an outage that will end may be what keeps a waiting task from its nodes. */
  isWaitingForNodes(nowUs: number): boolean {
    const { site, ledger } = this;
    const ending = <Spell extends { endUs: number }>(spells: readonly Spell[]): Spell[] =>
      spells.filter(({ endUs }) => endUs > nowUs && endUs !== Infinity);
    const [reservations, outages] = [
      ending(site.reservations),
      ending(site.outages).filter(({ startUs }) => startUs <= nowUs),
    ];
    return (
      reservations.length + outages.length > 0 &&
      ledger.tasks.unfinished().some((task) => {
        const spec = ledger.spec(task);
        const endUs = nowUs + Math.min(plannedUs(spec), this.ownerOf(task).maxTimeUs);
        const inTheWay = [...outages, ...reservations.filter(({ startUs }) => startUs < endUs)];
        const taken = new Set(inTheWay.flatMap(({ nodes }) => nodes));
        return (
          reservations.some(({ name }) => name === spec.site?.reservation) ||
          !this.hasNodesFor(task, (node) => !taken.has(node))
        );
      })
    );
  }

  /** Whether the site ends such a task for good when it stops it for this reason. */
  endsTask(task: TaskId, reason: string): boolean {
    const { requeues } = this.site.preemption;
    const mode = reason === 'preempted' ? this.ownerOf(task).preemptMode : undefined;
    return mode === 'cancel' || (!requeues && (mode === 'requeue' || reason === 'node-down'));
  }

  /** A job that takes whole nodes is charged for at least the smallest. */
  private leastTres(spec: TaskSpec, { partition }: Owner): Tres {
    const { site } = this;
    const asked = requestedTres(spec, partition, site);
    const demand = demandOf(spec, partition);
    const suited = this.kinds.suitedTo(spec, partition).map(({ node }) => node);
    const largest = suited.reduce((most, { cores }) => Math.max(most, cores), 1);
    const nodes = Math.max(asked.node ?? 1, Math.ceil(demand.totalCores / largest));
    const least = (key: 'cores' | 'gpus'): number =>
      demand.isExclusive && suited.length > 0
        ? nodes * suited.reduce((fewest, node) => Math.min(fewest, node[key]), Infinity)
        : 0;
    const amounts = {
      cores: Math.max(demand.totalCores, least('cores')),
      gpus: Math.max(demand.gpus * nodes, least('gpus')),
      nodes,
    };
    return tresOf(
      { ...amounts, memoryBytes: (asked.mem ?? 0) * BYTES_PER_MIB, gpuTypes: spec.site?.gpuTypes ?? [] },
      partition,
      site,
    );
  }
}

export function siteLimitsOf(ledger: Ledger): SiteLimits | undefined {
  return ledger.facts.site && new SiteLimits(ledger, ledger.facts.site);
}
