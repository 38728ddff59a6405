import { append } from '../../../../src/support/maps.js';
import { counted } from '../../../input/text/quantities.js';
import { Attempts, MOST_ATTEMPTS } from './attempts.js';
import { complaintError, describeLoss, lostShardsError } from './complaints.js';
import { Holds, unusualWait } from './holds.js';
import type { Host } from './host.js';
import type { ArrayTask, Queue } from './queue.js';
import { type Sent, Submitter } from './submitter.js';

export interface ShardJob {
  /** A program and its arguments. It must be safe to run again, and exit with 0 or 1 if it completes. */
  readonly command: readonly string[];
  readonly isComplete: () => boolean;
  /** Whether a new run would be turned away, as by a lock that a lost one left and that has yet to lapse. */
  readonly isLocked?: () => boolean;
}

export interface Standing {
  readonly complete: number;
  readonly running: number;
  readonly waiting: number;
}

interface Watcher {
  note(text: string): void;
  progress(standing: Standing): Promise<void>;
}

/** Shards are numbered from 1. */
interface TrackedShard extends ShardJob {
  readonly number: number;
  readonly attempts: Attempts;
}

/** The pause between polls is a tenth of the time so far, within these bounds. */
const SHORTEST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

/** How long squeue may fail. One that has never answered is more likely set up wrongly than busy. */
const FIRST_ANSWER_MS = 5000;
const NEXT_ANSWER_MS = 900_000;

/** Brings every shard to completion: adopts what is in the queue, submits the rest, and resubmits what is lost. */
export class Executor {
  private readonly shards: readonly TrackedShard[];
  /** Those that are not complete. */
  private open: readonly TrackedShard[];
  private readonly submitter: Submitter;
  private readonly holds: Holds = new Holds();
  private readonly noted: Set<string> = new Set();

  constructor(
    private readonly host: Host,
    private readonly queue: Queue,
    jobs: readonly ShardJob[],
    private readonly watcher: Watcher,
  ) {
    this.shards = jobs.map((job, index) => ({ ...job, number: index + 1, attempts: new Attempts() }));
    this.open = this.shards;
    this.submitter = new Submitter(host, queue);
  }

  /** Returns when all are complete, or when the host is asked to stop. */
  async run(): Promise<void> {
    const { host } = this;
    const startMs = host.nowMs();
    let answeredMs: number | undefined;
    while (!host.isStopped) {
      const listing = await this.queue.list();
      // After the listing, so that a shard which ends between the two is not taken for lost.
      this.open = this.open.filter((shard) => !shard.isComplete());
      if (this.open.length === 0 || host.isStopped) {
        return;
      }
      if ('tasks' in listing) {
        await this.observe(listing.tasks);
        await this.submitWhatIsDue(listing.tasks.some(({ hasEnded }) => !hasEnded));
        answeredMs = host.nowMs();
      } else if (listing.isBusy && answeredMs === undefined) {
        answeredMs = host.nowMs();
      } else if (host.nowMs() >= (answeredMs === undefined ? startMs + FIRST_ANSWER_MS : answeredMs + NEXT_ANSWER_MS)) {
        const hint = 'Once Slurm answers, repeat this command. It takes over any jobs that are still there.';
        throw complaintError('squeue keeps failing', listing.complaint, hint);
      }
      if (!host.isStopped) {
        await host.sleep(Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS, (host.nowMs() - startMs) / 10)));
      }
    }
  }

  private noteOnce(text: string): void {
    if (!this.noted.has(text)) {
      this.noted.add(text);
      this.watcher.note(text);
    }
  }

  private async observe(tasks: readonly ArrayTask[]): Promise<void> {
    const hopeless = new Set(this.holds.hopelessAmong(tasks, this.host.nowMs()));
    const byShard = new Map<number, ArrayTask[]>();
    for (const task of tasks) {
      const { jobId, state, reason } = task;
      const wait = unusualWait(task);
      append(byShard, task.shard, task);
      if (hopeless.has(task)) {
        this.noteOnce(`cancelling what would never start of job ${jobId}. Slurm says: ${state} (${reason})`);
      } else if (wait !== undefined) {
        this.noteOnce(`job ${jobId} is waiting. Slurm's reason: ${wait}`);
      }
    }
    await this.queue.cancel([...hopeless]);
    let running = 0;
    for (const { number, attempts } of this.open) {
      const own = byShard.get(number) ?? [];
      const isUntried = attempts.count === 0;
      attempts.observe(own, this.host.nowMs());
      if (isUntried && attempts.count > 0) {
        this.noteOnce(`following job ${attempts.latest?.task?.jobId}, which was already in the queue.`);
      }
      if (attempts.isOverdue(this.host.nowMs())) {
        this.noteOnce(
          'some results are not here, though their jobs are not in the queue. Waiting in case they are late.',
        );
      }
      running += Number(own.some(({ state }) => state === 'RUNNING'));
    }
    const complete = this.shards.length - this.open.length;
    await this.watcher.progress({ complete, running, waiting: this.open.length - running });
  }

  private async submitWhatIsDue(hasJobsInQueue: boolean): Promise<void> {
    const nowMs = this.host.nowMs();
    const idle = this.open.filter(({ attempts, isLocked }) => !attempts.isUnderWay(nowMs) && !isLocked?.());
    const due = idle.filter(({ attempts }) => attempts.count < MOST_ATTEMPTS);
    // The others are left to finish first, so that a repeat of the command has the least to do.
    if (due.length === 0 && idle.length === this.open.length) {
      throw lostShardsError(idle, this.shards.length, this.queue.setup.logs);
    }
    for await (const sent of this.submitter.submit(due, hasJobsInQueue)) {
      this.record(sent);
    }
    if (this.submitter.isWaitingForRoom) {
      this.noteOnce('Slurm takes no more jobs for now. The other shards follow as room comes free.');
    }
  }

  private record({ array, submission }: Sent): void {
    const jobId = submission.outcome === 'accepted' ? submission.jobId : undefined;
    for (const { index } of array.tasks) {
      const shard = this.shards[array.firstShard + index - 1] as TrackedShard;
      if (shard.attempts.count > 0) {
        this.watcher.note(`${describeLoss(shard, this.shards.length)} Trying again.`);
      }
      shard.attempts.submitted(submission, index, this.host.nowMs());
    }
    const shards = counted(array.tasks.length, 'shard');
    this.watcher.note(
      jobId === undefined
        ? `sbatch did not confirm ${shards}. Watching whether the job appears.`
        : `submitted ${shards} as job ${jobId}.`,
    );
  }
}
