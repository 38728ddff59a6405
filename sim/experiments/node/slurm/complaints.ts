import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { InputError } from '../../../input/input-error.js';
import { counted, listSome } from '../../../input/text/quantities.js';
import { type Attempts, MOST_ATTEMPTS } from './attempts.js';
import { logPath } from './batch-script.js';

interface TriedShard {
  readonly number: number;
  readonly attempts: Attempts;
}

const TAIL_BYTES = 2000;
const TAIL_LINES = 8;
const LOGS_SHOWN = 3;
const SHARDS_NAMED = 20;

/** Passes on what a Slurm program said. */
export function complaintError(problem: string, complaint: string, hint: string): InputError {
  return new InputError([`${problem}:`, ...complaint.split('\n')].join('\n    '), hint);
}

function tailOf(path: string): string[] {
  try {
    const descriptor = openSync(path, 'r');
    const bytes = Buffer.alloc(TAIL_BYTES);
    const length = readSync(descriptor, bytes, 0, TAIL_BYTES, Math.max(0, fstatSync(descriptor).size - TAIL_BYTES));
    closeSync(descriptor);
    const text = bytes.toString('utf8', 0, length).trimEnd();
    const lines = text.split('\n').slice(-TAIL_LINES);
    return text === '' ? [`${path} is empty.`] : [`${path} ends:`, ...lines.map((line) => `  ${line}`)];
  } catch {
    return ['It left no log. Do the nodes see this folder, under the same path?'];
  }
}

export function describeLoss({ number, attempts: { latest } }: TriedShard, shardCount: number): string {
  const job = latest?.task === undefined ? 'its job' : `job ${latest.task.jobId}_${latest.task.index}`;
  return `shard ${number}/${shardCount}: ${job} ${latest?.fate}.`;
}

export function lostShardsError(lost: readonly TriedShard[], shardCount: number, logs: string): InputError {
  const details = lost.slice(0, LOGS_SHOWN).flatMap((shard) => {
    const task = shard.attempts.latest?.task;
    const tail = task === undefined ? [] : tailOf(logPath(logs, task.jobId, task.index));
    return [describeLoss(shard, shardCount), ...tail.map((line) => `  ${line}`)];
  });
  const names = listSome(
    lost.map(({ number }) => `${number}/${shardCount}`),
    SHARDS_NAMED,
  );
  const problem = `gave up on ${counted(lost.length, 'shard')} after ${MOST_ATTEMPTS} tries: ${names}`;
  const hint = 'Fix the cause and repeat this command, with other --sbatch options if need be. Finished work is kept.';
  return new InputError([problem, ...details].join('\n  '), hint);
}
