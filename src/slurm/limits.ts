import { COUNT_REASONS, LIMITED_RESOURCES, type LimitReason, TRES_REASONS } from '../protocol/pending-reasons.js';
import type { Association, CountTitle, LimitSet, Qos, Tres, TresTitle } from './site.js';

/** What a limit measures. The first four add up over jobs, and the others look at one job alone. */
type Measure = 'submitted' | 'jobs' | 'held' | 'held-minutes' | 'job' | 'job-minutes' | 'node' | 'least';

export interface Limit {
  /** Jobs that share a limit have the same key for it. */
  readonly key: string;
  readonly measure: Measure;
  /** A name in `Tres`. Empty for a count of jobs. */
  readonly resource: string;
  readonly amount: number;
  readonly reason: LimitReason;
  /** A job that a QOS exempts from a limit still counts towards it. */
  readonly binds: boolean;
}

/** Whose limits a job is under. */
export interface Subject {
  readonly user: string;
  readonly account: string;
  /** The job's and its partition's, in order of precedence. */
  readonly qoses: readonly Qos[];
  /** From the user's up to the root, each with its index. */
  readonly associations: readonly (readonly [number, Association])[];
}

const MEASURES: Readonly<Record<TresTitle | CountTitle, Measure>> = {
  GrpSubmit: 'submitted',
  MaxSubmit: 'submitted',
  MaxSubmitPA: 'submitted',
  MaxSubmitPU: 'submitted',
  GrpJobs: 'jobs',
  MaxJobs: 'jobs',
  MaxJobsPA: 'jobs',
  MaxJobsPU: 'jobs',
  GrpTRES: 'held',
  MaxTRESPA: 'held',
  MaxTRESPU: 'held',
  GrpTRESRunMins: 'held-minutes',
  MaxTRESMins: 'job-minutes',
  MaxTRES: 'job',
  MaxTRESPerNode: 'node',
  MinTRES: 'least',
};

/** The limits of a QOS that take the place of an association's with another title. */
const OVERRIDDEN_BY: Readonly<Record<string, string>> = { MaxJobs: 'MaxJobsPU', MaxSubmit: 'MaxSubmitPU' };

type Stated = readonly [title: TresTitle | CountTitle, resource: string, amount: number, reason: LimitReason];

function statedIn({ counts, tres }: LimitSet, scope: 'qos' | 'association'): Stated[] {
  const ofCounts = Object.entries(COUNT_REASONS[scope]).flatMap(([title, reason]): Stated[] => {
    const amount = counts[title as CountTitle];
    return amount === undefined ? [] : [[title as CountTitle, '', amount, reason]];
  });
  const ofTres = Object.entries<readonly LimitReason[]>(TRES_REASONS[scope]).flatMap(([title, reasons]) =>
    Object.entries(tres[title as TresTitle] ?? {}).map(([resource, amount]): Stated => {
      const reason = reasons[LIMITED_RESOURCES.findIndex((name) => resource.startsWith(name))] as LimitReason;
      return [title as TresTitle, resource, amount, reason];
    }),
  );
  return [...ofCounts, ...ofTres];
}

/**
 * The first QOS that sets a limit overrides the other QOS and the associations. A group's limit holds at every level
 * of the tree, while any other is inherited from the nearest level that sets it.
 */
export function limitsOf({ user, account, qoses, associations }: Subject): Limit[] {
  const limits: Limit[] = [];
  const settled = new Set<string>();
  const add = (holder: string, [title, resource, amount, reason]: Stated, binds: boolean): void => {
    limits.push({ key: `${title} ${resource} ${holder}`, measure: MEASURES[title], resource, amount, reason, binds });
  };
  for (const qos of qoses) {
    for (const stated of statedIn(qos.limits, 'qos')) {
      const [title, resource] = stated;
      const member = { PU: user, PA: account }[title.slice(-2)];
      add(JSON.stringify([qos.name, member]), stated, !settled.has(title + resource));
      settled.add(title + resource);
    }
  }
  const inherited = new Set<string>();
  for (const [index, association] of associations) {
    for (const stated of statedIn(association.limits, 'association')) {
      const [title, resource] = stated;
      const isOfGroup = title.startsWith('Grp');
      if (isOfGroup || !inherited.has(title + resource)) {
        const holder = isOfGroup ? index : associations[0]?.[0];
        add(String(holder), stated, !settled.has((OVERRIDDEN_BY[title] ?? title) + resource));
        inherited.add(title + resource);
      }
    }
  }
  // Slurm looks at counts of jobs before it looks for nodes, and so names those first.
  return limits.sort((a, b) => Number(a.resource !== '') - Number(b.resource !== ''));
}

export function maxWallUsOf({ qoses, associations }: Subject): number {
  const holders = [...qoses, ...associations.map(([, association]) => association)];
  return holders.find(({ limits }) => limits.maxWallUs !== undefined)?.limits.maxWallUs ?? Infinity;
}

export const US_PER_MINUTE = 60e6;

/** What one job adds to a limit's measure. Slurm keeps whole amounts. */
export function amountOf({ measure, resource }: Limit, tres: Tres, limitUs: number): number {
  const amount = resource === '' ? 1 : Math.floor(tres[resource] ?? 0);
  if (measure === 'held-minutes' || measure === 'job-minutes') {
    return (amount * limitUs) / US_PER_MINUTE;
  }
  return measure === 'node' ? amount / (tres.node ?? 1) : amount;
}

/** Whether the limit keeps the job out even while no other runs. */
export function forbids(limit: Limit, tres: Tres, limitUs: number): boolean {
  const amount = amountOf(limit, tres, limitUs);
  return limit.binds && (limit.measure === 'least' ? amount < limit.amount : amount > limit.amount);
}

const JOB_COUNT_REASONS: ReadonlySet<string> = new Set(
  Object.values(COUNT_REASONS).flatMap((byTitle): string[] => Object.values(byTitle)),
);

export function isOfJobCount(reason: LimitReason): boolean {
  return JOB_COUNT_REASONS.has(reason);
}

/** A job with no time limit is planned for a year. */
export const LONGEST_PLAN_US: number = 365 * 24 * 60 * US_PER_MINUTE;
