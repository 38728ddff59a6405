import { ANY_WORKERS, DEFAULT_POOL, type TaskSpec } from '../../../src/protocol/task.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { EXPORT_MARK } from '../../input/file-marks.js';
import { counted } from '../../input/text/quantities.js';
import { exactSeconds } from '../../run/output/csv-rows.js';
import { isFinalMove, type TraceEntry } from '../../trace/trace-entry.js';
import { VERSION } from '../../version.js';
import { commentJson, type ExportSource, integerIds } from './export-format.js';

const MISSING = -1;
const STATUSES: Readonly<Record<string, number>> = { FAILED: 0, DONE: 1, CANCELLED: 5 };

interface Job {
  readonly submitUs: number;
  readonly cores: number;
  startUs: number;
  endUs: number;
  status: number;
  spec: TaskSpec | undefined;
}

function follow(jobs: Map<string, Job>, entry: TraceEntry): void {
  const { kind, task = '', timeUs, cores = MISSING } = entry;
  const job = jobs.get(task);
  if (kind === 'submitted') {
    jobs.set(task, { submitUs: timeUs, cores, startUs: MISSING, endUs: MISSING, status: MISSING, spec: undefined });
  } else if (job?.endUs !== MISSING) {
    // A recovery task is no job, and a job's first end stands.
  } else if (kind === 'process-started' && !entry.rank) {
    job.startUs = timeUs;
  } else if (isFinalMove(entry)) {
    job.endUs = timeUs;
    job.status = STATUSES[entry.to as string] ?? MISSING;
  }
}

function seconds(timeUs: number): string {
  return timeUs === MISSING || timeUs === Infinity ? String(MISSING) : exactSeconds(timeUs).replace(/\.?0+$/, '');
}

function between(fromUs: number, toUs: number): number {
  return fromUs === MISSING || toUs === MISSING ? MISSING : toUs - fromUs;
}

function coresOf({ cores, spec }: Job): number {
  return spec === undefined || spec.workers === ANY_WORKERS || cores === MISSING ? cores : spec.cores * spec.workers;
}

function jobLine(id: number, job: Job, user: number): string {
  const times = [job.submitUs, between(job.submitUs, job.startUs), between(job.startUs, job.endUs)].map(seconds);
  const allocated = [job.startUs === MISSING ? MISSING : coresOf(job), MISSING, MISSING];
  const requested = [coresOf(job), seconds(job.spec?.limitUs ?? MISSING), MISSING];
  const groupToThinkTime = Array<number>(6).fill(MISSING);
  return [id, ...times, ...allocated, ...requested, job.status, user, ...groupToThinkTime].join(' ');
}

function headerLines({ facts }: ExportSource, jobCount: number): string[] {
  const cores = facts?.workers.reduce((sum, { capacity }) => sum + capacity.cores, 0) ?? 0;
  return [
    `; Note: ${EXPORT_MARK} ${VERSION}. A time that is not a whole second has decimals.`,
    '; Version: 2.2',
    `; MaxJobs: ${jobCount}`,
    `; MaxRecords: ${jobCount}`,
    ...(cores === 0 ? [] : [`; MaxNodes: ${facts?.workers.length}`, `; MaxProcs: ${cores}`]),
  ];
}

/** One line for each task, in order of submission. A task runs from its last start to its end. */
export function writeSwf(source: ExportSource, writeLine: (line: string) => void): number {
  const jobs = new Map<string, Job>();
  source.read(['submitted', 'process-started', 'move'], (entry) => follow(jobs, entry));
  const workload = source.facts?.workload;
  for (let task = 0; workload !== undefined && task < workload.taskCount; task++) {
    const job = jobs.get(workload.taskName(task));
    if (job !== undefined) {
      job.spec = workload.spec(task);
    }
  }
  for (const line of headerLines(source, jobs.size)) {
    writeLine(line);
  }
  const users = new Map<string, number>();
  let withDecimals = 0;
  for (const [name, id] of integerIds([...jobs.keys()])) {
    const job = jobs.get(name) as Job;
    const pool = job.spec?.pool ?? DEFAULT_POOL;
    const line = jobLine(id, job, pool === DEFAULT_POOL ? MISSING : getOrCreate(users, pool, () => users.size + 1));
    if (name !== String(id)) {
      writeLine(`; clustersim ${commentJson({ task: id, name })}`);
    }
    writeLine(line);
    withDecimals += line.includes('.') ? 1 : 0;
  }
  if (withDecimals > 0) {
    source.warn(
      `The times of ${counted(withDecimals, 'job')} have decimals. Some readers of SWF take only whole seconds.`,
    );
  }
  return jobs.size;
}
