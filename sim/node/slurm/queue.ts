import { userInfo } from 'node:os';
import { batchScript, type Folders, indexList, type JobArray, logPattern } from './batch-script.js';
import type { Host, Reply } from './host.js';

/** A line of squeue: one element of a job array. */
export interface ArrayTask {
  readonly shard: number;
  readonly jobId: string;
  readonly index: number;
  readonly state: string;
  readonly reason: string;
  readonly hasEnded: boolean;
}

export type Submission =
  | { readonly outcome: 'accepted'; readonly jobId: string }
  /** `unknown`: no answer came, and the array may be in the queue all the same. */
  | { readonly outcome: 'unknown' | 'too-large' | 'queue-full' | 'refused'; readonly complaint: string };

type Listing = { readonly tasks: readonly ArrayTask[] } | { readonly complaint: string };

interface QueueSetup extends Folders {
  /** Starts the name of every job, and is the same for every process that works on the same folder. */
  readonly name: string;
  readonly sbatchOptions: readonly string[];
}

/** Any other state, and any that a later Slurm adds, counts as alive. */
const END_STATES = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)$/;

const TOO_LARGE = /Invalid job array specification/;
/** A limit on a user's or an account's jobs, such as QOSMaxSubmitJobPerUserLimit, or the controller's MaxJobCount. */
const QUEUE_FULL = /Submit\w*Limit|temporarily un/;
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
  return { outcome: QUEUE_FULL.test(complaint) ? 'queue-full' : 'refused', complaint };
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
    const words = [this.userFlag, '--all', '--array', '--states=all', '--noheader', '--format=%j|%F|%K|%T|%r'];
    const reply = await this.host.run('squeue', words);
    if (reply.status !== 0) {
      return { complaint: complaintOf(reply) };
    }
    const line = new RegExp(`^(${this.setup.name}-(\\d+))\\|(\\d+)\\|(\\d+)\\|(\\w+)\\|(.*)$`, 'gm');
    const tasks: ArrayTask[] = [];
    for (const [, jobName = '', firstShard, jobId = '', index, state = '', reason = ''] of reply.stdout.matchAll(
      line,
    )) {
      const shard = Number(firstShard) + Number(index);
      tasks.push({ shard, jobId, index: Number(index), state, reason, hasEnded: END_STATES.test(state) });
      this.jobNames.add(jobName);
    }
    return { tasks };
  }

  /** Only the next listing tells whether a cancel worked. */
  async cancel({ jobId, index }: ArrayTask): Promise<void> {
    await this.host.run('scancel', [`${jobId}_${index}`]);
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
