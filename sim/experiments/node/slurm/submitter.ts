import type { JobArray } from './batch-script.js';
import { complaintError } from './complaints.js';
import type { Host } from './host.js';
import type { Queue, Submission } from './queue.js';

interface DueShard {
  readonly number: number;
  readonly command: readonly string[];
}

/** An array that is in the queue, or may be. */
export interface Sent {
  readonly array: JobArray;
  readonly submission: Submission;
}

/** Keeps a script well below Slurm's default limit of 4 MB. */
const MOST_TASKS = 1000;
/** How long to wait for room in the queue when none of the jobs in it are ours. */
const LONGEST_WAIT_FOR_ROOM_MS = 900_000;

function arrayOf(shards: readonly DueShard[], indexes: number): JobArray {
  const firstShard = (shards[0] as DueShard).number;
  const tasks = shards.slice(0, indexes).map(({ number, command }) => ({ index: number - firstShard, command }));
  return { firstShard, tasks: tasks.filter(({ index }) => index < indexes) };
}

/** Halves an array until Slurm takes it. That finds MaxArraySize, max_array_tasks and limits on a user's jobs alike. */
export class Submitter {
  private mostIndexes: number = MOST_TASKS;
  private wasQueueFull: boolean = false;
  private fullSinceMs: number | undefined = undefined;

  constructor(
    private readonly host: Host,
    private readonly queue: Queue,
  ) {}

  get isWaitingForRoom(): boolean {
    return this.fullSinceMs !== undefined;
  }

  /** Sends as many as there is room for now. The shards are in rising order. */
  async *submit(shards: readonly DueShard[], hasJobsInQueue: boolean): AsyncGenerator<Sent> {
    let unsent = shards;
    // After a full queue, start small, so as not to halve anew at each poll.
    let indexes = this.isWaitingForRoom && this.wasQueueFull ? 1 : this.mostIndexes;
    let hasOwnJobs = hasJobsInQueue;
    while (unsent.length > 0 && !this.host.isStopped) {
      const array = arrayOf(unsent, Math.min(indexes, this.mostIndexes));
      const submission = await this.queue.submit(array);
      const { outcome } = submission;
      if (outcome === 'accepted' || outcome === 'unknown') {
        yield { array, submission };
        unsent = outcome === 'accepted' ? unsent.slice(array.tasks.length) : [];
        hasOwnJobs = true;
        indexes *= 2;
      } else if ((outcome === 'too-large' || outcome === 'queue-full') && array.tasks.length > 1) {
        indexes = Math.ceil(((array.tasks.at(-1)?.index ?? 0) + 1) / 2);
        this.mostIndexes = outcome === 'too-large' ? indexes : this.mostIndexes;
      } else if ((outcome === 'queue-full' || outcome === 'busy') && this.mayWaitForRoom(hasOwnJobs)) {
        this.wasQueueFull = outcome === 'queue-full';
        return;
      } else {
        const remark = hasOwnJobs ? ' Shards that were submitted go on, and the next command takes them over.' : '';
        throw complaintError('sbatch refused the job', submission.complaint, `Check --sbatch.${remark}`);
      }
    }
    this.fullSinceMs = undefined;
  }

  private mayWaitForRoom(hasOwnJobs: boolean): boolean {
    const nowMs = this.host.nowMs();
    this.fullSinceMs = hasOwnJobs ? nowMs : (this.fullSinceMs ?? nowMs);
    return nowMs - this.fullSinceMs < LONGEST_WAIT_FOR_ROOM_MS;
  }
}
