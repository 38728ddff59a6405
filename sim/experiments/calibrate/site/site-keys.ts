import type { DataObject } from '../../../input/data-document.js';
import { toSeconds } from '../../../input/text/quantities.js';
import type { LoggedJob } from '../../../scenario/readers/job-log.js';
import type { InferredOutage } from './outages.js';
import type { UserLimits } from './user-limits.js';

/** More would slow the run, and change little. */
const MOST_NODES = 512;
/** One reservation, however far ahead, and every waiting job tried: Slurm's nearest to EASY. */
const POLICY = `SchedulerType=sched/backfill
SchedulerParameters=bf_job_part_count_reserve=1,bf_window=43200,bf_max_job_test=100000
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
PriorityType=priority/basic
AccountingStorageEnforce=limits
`;
/** What a cell of associations.psv can hold. */
const PLAIN_NAME = /^[^|"\s]+$/;

/** What is inferred of a site. */
export interface SiteModel {
  readonly cores: number;
  readonly limits: UserLimits;
  readonly outages: readonly InferredOutage[];
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** As large as lets every job take whole nodes. */
function coresPerNode(cores: number, jobs: readonly LoggedJob[]): number {
  const unit = jobs.reduce((divisor, job) => greatestCommonDivisor(divisor, job.cores), cores);
  return unit * Math.ceil(cores / unit / MOST_NODES);
}

function nodeLines(cores: number, size: number): string {
  const rest = cores % size === 0 ? '' : `NodeName=rest1 CPUs=${cores % size}\n`;
  return `NodeName=node[1-${Math.floor(cores / size)}] CPUs=${size}\n${rest}`;
}

/** A cap below a user's widest job would keep that job waiting for ever. */
function associationsText({ usual, users }: UserLimits, jobs: readonly LoggedJob[]): string {
  const widest = new Map<string, { user: string; cores: number }>();
  for (const { user = '', account = 'root', cores } of jobs) {
    const key = `${account.toLowerCase()}|${user}`;
    if (PLAIN_NAME.test(user) && PLAIN_NAME.test(account) && cores > (widest.get(key)?.cores ?? 0)) {
      widest.set(key, { user, cores });
    }
  }
  const rows = [...widest].map(([key, { user, cores }]) => {
    const caps = users.get(user) ?? usual;
    const tres = caps.cores === null ? '' : `cpu=${Math.max(caps.cores, cores)}`;
    return `${key}|${caps.jobs ?? ''}|${tres}\n`;
  });
  return rows.length === 0 ? '' : `Account|User|MaxJobs|GrpTRES\n${rows.join('')}`;
}

function sinceStart(timeUs: number): string {
  return `+${Math.round(toSeconds(timeUs))}`;
}

/** A scenario's `site`, for these jobs. Each queue is a partition of all the nodes. */
export function siteKeysOf({ cores, limits, outages }: SiteModel, jobs: readonly LoggedJob[]): DataObject {
  const size = coresPerNode(cores, jobs);
  const nodesOf = (lost: number): string =>
    lost === cores ? 'ALL' : `node[1-${Math.max(1, Math.floor(lost / size))}]`;
  const reservations = outages
    .filter(({ isPlanned }) => isPlanned)
    .map(
      ({ fromUs, toUs }, index) =>
        `ReservationName=outage${index + 1} StartTime=${sinceStart(fromUs)} EndTime=${sinceStart(toUs)} Nodes=ALL\n`,
    );
  const events = outages
    .filter(({ isPlanned }) => !isPlanned)
    .map(({ fromUs, toUs, cores: lost }) => `${nodesOf(lost)}|${sinceStart(fromUs)}|${sinceStart(toUs)}|DRAIN\n`);
  const files = {
    'slurm.conf': `${POLICY}${nodeLines(cores, size)}PartitionName=all Nodes=ALL Default=YES\n`,
    'associations.psv': associationsText(limits, jobs),
    'reservations.txt': reservations.join(''),
    'events.psv': events.length === 0 ? '' : `NodeName|TimeStart|TimeEnd|State\n${events.join('')}`,
  };
  const queues = new Set(jobs.flatMap(({ queue }) => queue?.split(',')[0] ?? []));
  return {
    ...(queues.size > 0 && { partitions: Object.fromEntries([...queues].map((name) => [name, { Nodes: 'ALL' }])) }),
    files: Object.fromEntries(Object.entries(files).filter(([, text]) => text !== '')),
  };
}
