import type { Verdict } from '../../scenario/verdicts.js';

export const VERDICT_MEANINGS: Readonly<Record<Verdict, string>> = {
  ok: 'Every task ended, and no check found anything.',
  violation: 'Something happened that must never happen.',
  livelock: 'The system stays busy, and gets no further.',
  stall: 'Work could run, and nothing will start it.',
  starvation: 'One task waits without end while later ones pass it.',
  decay: 'The manager gets slower as the run goes on.',
  leak: 'Something that the manager holds grows without end.',
  'tasks-failed': 'Tasks failed through no fault of their own.',
  waste: 'Cores stood idle beside work that fits, or work was redone for nothing.',
  blocked: 'Work remains that no scheduler could run.',
  inconclusive: 'A limit cut the run short.',
};

interface Term {
  readonly name: string;
  readonly pattern: RegExp;
  readonly meaning: string;
}

const term = (name: string, pattern: RegExp, meaning: string): Term => ({ name, pattern, meaning });

const TERMS: readonly Term[] = [
  term('descriptor', /\bdescriptor/i, "A process's handle on an open file or connection. It may hold only so many."),
  term('transfer server', /transfer server/i, 'The part of a worker that sends its files to other workers.'),
  term('heartbeat', /\bheartbeat/i, 'A regular message by which a worker shows that it is alive.'),
  term('replica', /\breplica/i, 'A copy of a file on one worker.'),
  term(
    'reduction',
    /\breduction/i,
    'A tree of tasks. Each combines the outputs of those below it, from the leaves up.',
  ),
  term('dispatch', /\bdispatch/i, 'Sending a task to a worker.'),
  term('attempt', /\battempt/i, 'One try at running a task.'),
  term('forsaken', /\bforsaken/i, 'Given back by the worker without being started.'),
  term('backoff', /\bbacks? ?off/i, 'A pause before a task is tried again.'),
  term('recovery', /\brecover(y|ies)/i, 'What a manager does after a failure, such as making a lost file again.'),
  term(
    'WAITING_RETRIEVAL',
    /WAITING_RETRIEVAL/,
    'The worker has reported, and the manager is dealing with the outcome.',
  ),
  term('makespan', /\bmakespan/i, "The time from the first task's submission to the last one's end."),
  term('wait', /\bwait\b.*\bmean|\bmean wait/i, 'The time from when a task could start to when it does.'),
  term('slowdown', /\bslowdown\b.*\bmean/i, "A task's wait and run together, as a multiple of its run."),
  term('response', /\bresponse\b.*\bmean/i, 'The time from when a task could start to its end.'),
  term('utilization', /\butilization/i, 'The share of the cores that is busy, over the whole run.'),
  term('percentile', /\bpercentile/i, 'The 95th is the value that 95 in 100 do not exceed.'),
  term('digest', /\bdigest/i, 'A fingerprint of all that happened. The same scenario and seed always give the same.'),
  term('95% interval', /95% interval/, 'How far the mean over all possible seeds is likely to lie from this one.'),
  term('throughput', /\bthroughput/i, 'How many tasks finish in a second.'),
  term('backfilling', /\bbackfill/i, 'Starting a later job in a gap, if that does not delay the first in the queue.'),
  term('fifo', /\bfifo\b/i, 'First in, first out: tasks start in the order in which they came.'),
  term('sbatch', /\bsbatch/, "Slurm's command to submit a job. It answers with the job's id."),
  term('executor', /\bexecutor/i, "Spark's word for a worker."),
  term('peer', /\bpeers?\b/i, 'Another worker, with which a worker exchanges files.'),
  term('shuffle', /\bshuffle/i, 'An exchange in which each task of a stage reads from every task of the one before.'),
  term('stage', /\bstage\b/i, 'A group of tasks that do the same work on different data.'),
  term('straggler', /\bstraggler/i, 'A task that runs far longer than others of its kind.'),
  term('speculative copy', /\bspeculative/i, 'A second attempt at a slow task. The first to finish counts.'),
  term(
    'pool',
    /\bpools?\b/i,
    'A group of workers that grows and shrinks, or of tasks that gets a fair share of cores.',
  ),
  term('poll', /\bpolls?\b/i, 'Asking at regular times whether something has changed.'),
  term('release', /worker's release/i, 'The message that says a worker is free again.'),
  term('ready list', /ready list/i, 'The queue of tasks that could start now.'),
  term('workload', /\bworkload/i, 'All the tasks of a run.'),
  term('bag', /\bbag\b/i, 'Many tasks that are alike, and do not depend on each other.'),
];

/** For each text, the terms that it has and no text before it had. */
export function firstTerms(texts: readonly string[]): Term[][] {
  const left = new Set(TERMS);
  return texts.map((text) => [...left].filter((one) => one.pattern.test(text) && left.delete(one)));
}
