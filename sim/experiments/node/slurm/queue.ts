import { userInfo } from 'node:os';
import { append } from '../../../../src/support/maps.js';
import { batchScript, type Folders, indexList, type JobArray, logPattern } from './batch-script.js';
import type { Host, Reply } from './host.js';

/** A line of squeue: one element of a job array. */
export interface ArrayTask {
  readonly shard: number;
  /** Known if SLURM_CLUSTERS is set. Each cluster numbers its own jobs. */
  readonly cluster: string | undefined;
  readonly jobName: string;
  readonly jobId: string;
  readonly index: number;
  readonly state: string;
  readonly reason: string;
  readonly hasEnded: boolean;
}

export type Submission =
  | { readonly outcome: 'accepted'; readonly jobId: string }
  /** `unknown`: no answer came, and the array may be in the queue all the same. */
  | { readonly outcome: 'unknown' | 'too-large' | 'queue-full' | 'busy' | 'refused'; readonly complaint: string };

type Listing = { readonly tasks: readonly ArrayTask[] } | { readonly complaint: string; readonly isBusy: boolean };

interface QueueSetup extends Folders {
  /** Starts the name of every job, and is the same for every process that works on the same folder. */
  readonly name: string;
  readonly sbatchOptions: readonly string[];
}

/** Any other state, and any that a later Slurm adds, counts as alive. */
const END_STATES = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)$/;

const TOO_LARGE = /Invalid job array specification/;
/** A limit on a user's or an account's jobs, such as QOSMaxSubmitJobPerUserLimit, or the controller's MaxJobCount. */
const QUEUE_FULL = /Submit\w*(Limit|PerAccount)|MaxJobCount|job queue full|temporarily un/;
/** The controller is there, and has turned the request away for now, whatever its size. */
const BUSY = /Rate limit exceeded|nodes are busy|ports are in use|temporarily disabled|try again later/;
const NO_ANSWER = /timed out|Unable to contact|Zero Bytes|Unexpected message|Communication|standby mode/i;

function complaintOf({ status, stderr }: Reply): string {
  const lines = new Set(stderr.trim().split('\n'));
  return [...lines].join('\n') || (status === null ? 'no answer' : `exit status ${status}`);
}

function submissionOf(reply: Reply): Submission {
  const jobId = /^(\d+)(;\S+)?$/m.exec(reply.stdout)?.[1];
  if (jobId !== undefined && reply.status === 0) {
    return { outcome: 'accepted', jobId };
  }
  const complaint = complaintOf(reply);
  if (reply.status === null || reply.status === 0 || NO_ANSWER.test(complaint)) {
    return { outcome: 'unknown', complaint };
  }
  if (TOO_LARGE.test(complaint)) {
    return { outcome: 'too-large', complaint };
  }
  if (QUEUE_FULL.test(complaint)) {
    return { outcome: 'queue-full', complaint };
  }
  return { outcome: BUSY.test(complaint) ? 'busy' : 'refused', complaint };
}

/**
 * Our jobs in Slurm's queue. They are found by name, and a name tells which shards a job has. So a job whose id never
 * reached us, or that an earlier process submitted, is as visible as any other. Nothing here needs accounting.
 */
export class Queue {
  hasUnansweredSubmission: boolean = false;
  /** Of every job that we have seen, or may have submitted. */
  private readonly jobNames: Set<string> = new Set();
  private readonly userFlag: string = `--user=${process.getuid?.() ?? userInfo().username}`;

  constructor(
    private readonly host: Host,
    readonly setup: QueueSetup,
  ) {}

  get hasHadJobs(): boolean {
    return this.jobNames.size > 0;
  }

  async submit(array: JobArray): Promise<Submission> {
    const { name, logs, sbatchOptions } = this.setup;
    const jobName = `${name}-${array.firstShard}`;
    const ownOptions = [`--job-name=${jobName}`, `--array=${indexList(array)}`, `--output=${logPattern(logs)}`];
    // Ours come first, so that an option of the user's that lacks its value cannot swallow one.
    const words = ['--parsable', '--open-mode=append', ...ownOptions, ...sbatchOptions];
    const submission = submissionOf(await this.host.run('sbatch', words, batchScript(array, this.setup)));
    this.hasUnansweredSubmission ||= submission.outcome === 'unknown';
    if (submission.outcome === 'accepted' || submission.outcome === 'unknown') {
      this.jobNames.add(jobName);
    }
    return submission;
  }

  /** It includes the tasks that have ended, for as long as Slurm remembers them. */
  async list(): Promise<Listing> {
    // Only with its header does squeue say which cluster the lines are of.
    const words = [this.userFlag, '--all', '--array', '--states=all', '--format=%j|%F|%K|%T|%r'];
    const reply = await this.host.run('squeue', words);
    if (reply.status !== 0) {
      return { complaint: complaintOf(reply), isBusy: BUSY.test(reply.stderr) };
    }
    const ownLine = new RegExp(`^(${this.setup.name}-(\\d+))\\|(\\d+)\\|(\\d+)\\|(\\w+)\\|(.*)$`);
    const tasks: ArrayTask[] = [];
    let cluster: string | undefined;
    for (const line of reply.stdout.split('\n')) {
      cluster = /^CLUSTER: ([^\s|]+)$/.exec(line)?.[1] ?? cluster;
      const [, jobName, firstShard, jobId = '', index, state = '', reason = ''] = ownLine.exec(line) ?? [];
      if (jobName !== undefined) {
        const shard = Number(firstShard) + Number(index);
        const hasEnded = END_STATES.test(state);
        tasks.push({ shard, cluster, jobName, jobId, index: Number(index), state, reason, hasEnded });
        this.jobNames.add(jobName);
      }
    }
    return { tasks };
  }

  /**
   * An id may be another job's on another cluster, so each goes with its cluster and its name. Only the next listing
   * tells whether a cancel worked.
   */
  async cancel(tasks: readonly ArrayTask[]): Promise<void> {
    const byJob = new Map<string, ArrayTask[]>();
    for (const task of tasks) {
      append(byJob, `${task.cluster} ${task.jobId}`, task);
    }
    for (const ofOneJob of byJob.values()) {
      const { cluster, jobName } = ofOneJob[0] as ArrayTask;
      const where = cluster === undefined ? [] : [`--clusters=${cluster}`];
      const ids = ofOneJob.map(({ jobId, index }) => `${jobId}_${index}`);
      await this.host.run('scancel', [...where, this.userFlag, `--name=${jobName}`, ...ids]);
    }
  }

  async cancelAll(): Promise<void> {
    for (const jobName of this.jobNames) {
      const { status } = await this.host.run('scancel', [this.userFlag, `--name=${jobName}`]);
      if (status === null) {
        return;
      }
    }
  }
}
