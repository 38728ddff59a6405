import type { Owner } from './directory.js';
import type { Job } from './job.js';
import type { BackfillLoopSettings } from './site.js';

type Quotas = BackfillLoopSettings['maxTestsPer'];

const KEYS: Readonly<Record<keyof Quotas, (owner: Owner) => string | number>> = {
  user: ({ user }) => user,
  partition: ({ partition }) => partition.name,
  userInPartition: ({ user, partition }) => `${partition.name} ${user}`,
  association: ({ association }) => association,
};

/** Bounds how many jobs of one user, partition or association a cycle of backfilling tests. */
export class TestQuota {
  private readonly tallies: { readonly kind: keyof Quotas; readonly counts: Map<string | number, number> }[];

  constructor(private readonly quotas: Quotas) {
    const kinds = (Object.keys(KEYS) as (keyof Quotas)[]).filter((kind) => quotas[kind] !== Infinity);
    this.tallies = kinds.map((kind) => ({ kind, counts: new Map() }));
  }

  take({ owner }: Job): boolean {
    for (const { kind, counts } of this.tallies) {
      if ((counts.get(KEYS[kind](owner)) ?? 0) >= this.quotas[kind]) {
        return false;
      }
    }
    for (const { kind, counts } of this.tallies) {
      const key = KEYS[kind](owner);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return true;
  }
}
