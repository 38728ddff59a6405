import { printable } from '../../../input/quote.js';
import type { ArrayTask, Submission } from './queue.js';

export const MOST_ATTEMPTS = 3;

/** NFS may hide a new file for a minute by default. A job whose submission got no answer has as long to turn up. */
const GRACE_MS = 90_000;
const OVERDUE_MS = 10_000;

const VANISHED = 'left the queue with no results';

/** One try at one shard. */
interface Attempt {
  /** The job's id and the task's index, once known. */
  readonly task: Pick<ArrayTask, 'jobId' | 'index'> | undefined;
  /** When it was submitted, or last seen alive. */
  readonly aliveAtMs: number;
  /** What to say if it comes to nothing. */
  readonly fate: string;
  readonly hasFailed: boolean;
}

function fateOf({ state, reason }: ArrayTask): string {
  if (state === 'COMPLETED') {
    return 'ended well, but its results never appeared';
  }
  return `ended as ${state}${reason === 'None' ? '' : ` (${reason})`}`;
}

/**
 * What has been tried for one shard. Its files alone say that it is complete, and the queue alone that it is alive;
 * so neither a job that dies in silence nor one that Slurm has forgotten is waited for without end.
 */
export class Attempts {
  count: number = 0;
  latest: Attempt | undefined = undefined;
  private isAlive: boolean = false;
  /** Undefined until the first look at the queue. */
  private knownJobIds: Set<string> | undefined = undefined;

  submitted(submission: Submission, index: number, nowMs: number): void {
    const isAccepted = submission.outcome === 'accepted';
    const task = isAccepted ? { jobId: submission.jobId, index } : undefined;
    const fate = isAccepted ? VANISHED : `never appeared (${printable(submission.complaint)})`;
    this.count += 1;
    this.latest = { task, aliveAtMs: nowMs, fate, hasFailed: false };
  }

  /** Takes all that the queue holds for this shard. */
  observe(tasks: readonly ArrayTask[], nowMs: number): void {
    const known = this.knownJobIds;
    const alive = tasks.find(({ hasEnded }) => !hasEnded);
    const ownJobId = this.latest?.task?.jobId;
    const ended = tasks.find(({ jobId }) =>
      ownJobId === undefined ? known?.has(jobId) === false : jobId === ownJobId,
    );
    this.knownJobIds = new Set([...(known ?? []), ...tasks.map(({ jobId }) => jobId)]);
    this.isAlive = alive !== undefined;
    if (alive !== undefined) {
      this.count = Math.max(this.count, 1);
      this.latest = { task: alive, aliveAtMs: nowMs, fate: VANISHED, hasFailed: false };
    } else if (ended !== undefined && this.latest !== undefined) {
      this.latest = { ...this.latest, task: ended, fate: fateOf(ended), hasFailed: ended.state !== 'COMPLETED' };
    }
  }

  isOverdue(nowMs: number): boolean {
    return this.isUnderWay(nowMs) && nowMs >= (this.latest?.aliveAtMs ?? nowMs) + OVERDUE_MS;
  }

  /** Whether results may still come without another submission. */
  isUnderWay(nowMs: number): boolean {
    const { latest } = this;
    return this.isAlive || (latest !== undefined && !latest.hasFailed && nowMs < latest.aliveAtMs + GRACE_MS);
  }
}
