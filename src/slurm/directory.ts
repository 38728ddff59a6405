import { NONE } from '../protocol/ids.js';
import type { PendingReason } from '../protocol/pending-reasons.js';
import type { SiteRequest } from '../protocol/task.js';
import { getOrCreate } from '../support/maps.js';
import { forbids, type Limit, limitsOf, maxWallUsOf, type Subject } from './limits.js';
import {
  type Access,
  type Association,
  NO_LIMITS,
  type Partition,
  type PreemptMode,
  type Qos,
  type Site,
  type Tres,
} from './site.js';

/** What follows from a job's user, account, partition and QOS. Jobs that have those in common share one. */
export interface Owner {
  readonly user: string;
  /** The account's own name, and then those of its parents. */
  readonly accounts: readonly string[];
  /** An index into the directory's associations. */
  readonly association: number;
  readonly partition: Partition;
  readonly qos: Qos | undefined;
  readonly limits: readonly Limit[];
  /** The longest time limit that its jobs may have. */
  readonly maxTimeUs: number;
  readonly preemptMode: PreemptMode;
}

export type Naming = Partial<Pick<SiteRequest, 'account' | 'partition' | 'qos'>>;

function admits({ allowed, denied }: Access, names: readonly string[]): boolean {
  return allowed === undefined
    ? !names.some((name) => denied.includes(name))
    : names.some((name) => allowed.includes(name));
}

function keyOf(account: string, user?: string, partition?: string): string {
  return JSON.stringify([account, user, partition]);
}

/** Why a job can never start, whatever else runs. */
export function standingReason(owner: Owner, tres: Tres, limitUs: number): PendingReason | undefined {
  const { partition, qos, accounts, limits } = owner;
  const nodes = tres.node ?? 1;
  const isTooWide = nodes > partition.maxNodes && !qos?.flags.includes('partitionmaxnodes');
  const isTooNarrow = nodes < partition.minNodes && !qos?.flags.includes('partitionminnodes');
  if (!partition.isUp) {
    return 'PartitionDown';
  }
  if (isTooWide || isTooNarrow) {
    return 'PartitionNodeLimit';
  }
  if (!admits(partition.accounts, accounts)) {
    return 'AccountNotAllowed';
  }
  if (qos !== undefined && !admits(partition.qoses, [qos.name])) {
    return 'QOSNotAllowed';
  }
  return limits.find((limit) => forbids(limit, tres, limitUs))?.reason;
}

/** Looks up the owners of jobs. A user or an account that the site does not list is added, with one share. */
export class Directory {
  readonly associations: Association[];
  private readonly indexes: Map<string, number> = new Map();
  private readonly firstAccounts: Map<string | undefined, string> = new Map();
  private readonly owners: Map<string, Owner> = new Map();

  constructor(private readonly site: Site) {
    this.associations = [...site.associations];
    for (const [index, { account, user, partition }] of this.associations.entries()) {
      this.indexes.set(keyOf(account, user, partition), index);
      getOrCreate(this.firstAccounts, user, () => account);
    }
  }

  ownerOf(user: string, naming: Naming = {}): Owner {
    const key = `${user}\n${naming.account}\n${naming.partition}\n${naming.qos}`;
    return getOrCreate(this.owners, key, () => this.newOwner(user, naming));
  }

  private newOwner(user: string, naming: Naming): Owner {
    const { site } = this;
    const partition = (site.partitions.find(({ name }) => name === naming.partition) ??
      site.partitions[0]) as Partition;
    const account = naming.account ?? this.firstAccounts.get(user) ?? 'root';
    const association = this.indexes.get(keyOf(account, user, partition.name)) ?? this.findOrAdd(account, user);
    const associations = this.ancestry(association);
    const qosName =
      naming.qos ?? associations.find(([, each]) => each.defaultQos !== undefined)?.[1].defaultQos ?? 'normal';
    const [qos, ofPartition] = [qosName, partition.qos].map((wanted) => site.qoses.find(({ name }) => name === wanted));
    const inOrder = qos?.flags.includes('overpartqos') ? [qos, ofPartition] : [ofPartition, qos];
    const qoses = [...new Set(inOrder)].filter((each) => each !== undefined);
    const subject: Subject = site.enforcesLimits
      ? { user, account, qoses, associations }
      : { user, account, qoses: [], associations: [] };
    const modes = { none: 'off', partition: partition.preemptMode, qos: qos?.preemptMode ?? 'off' } as const;
    return {
      user,
      accounts: associations.slice(1).map(([, each]) => each.account),
      association,
      partition,
      qos,
      limits: limitsOf(subject),
      maxTimeUs: Math.min(
        maxWallUsOf(subject),
        qos?.flags.includes('partitiontimelimit') ? Infinity : partition.maxTimeUs,
      ),
      preemptMode: modes[site.preemption.by],
    };
  }

  private findOrAdd(account: string, user?: string): number {
    return getOrCreate(this.indexes, keyOf(account, user), () => {
      const parent = user === undefined ? 0 : this.findOrAdd(account);
      const added = {
        account,
        user,
        partition: undefined,
        parent,
        shares: 1,
        priority: 0,
        defaultQos: undefined,
        limits: NO_LIMITS,
      };
      return this.associations.push(added) - 1;
    });
  }

  private ancestry(first: number): [number, Association][] {
    const chain: [number, Association][] = [];
    for (let index = first; index !== NONE; index = (this.associations[index] as Association).parent) {
      chain.push([index, this.associations[index] as Association]);
    }
    return chain;
  }
}
