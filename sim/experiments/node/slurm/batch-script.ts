import { join } from 'node:path';

/** One job array. Slurm limits the highest index, so each array counts from 0. */
export interface JobArray {
  /** The shard at index 0. */
  readonly firstShard: number;
  readonly tasks: readonly { readonly index: number; readonly command: readonly string[] }[];
}

/** Both are absolute, and the nodes must see them under the same paths. */
export interface Folders {
  readonly working: string;
  readonly logs: string;
}

/** For any sh in any locale, unlike `shellQuote`, which is for people. sbatch refuses a script with CR before LF. */
function literal(word: string): string {
  return `'${word.replaceAll("'", "'\\''").replaceAll('\r', "\r''")}'`;
}

export function logPath(logs: string, jobId: string, index: number | string): string {
  return join(logs, `${jobId}_${index}.log`);
}

/** Where Slurm adds its own words, such as that the time ran out. A pattern has no way to hold a backslash. */
export function logPattern(logs: string): string {
  return logs.includes('\\') ? '/dev/null' : logPath(logs.replaceAll('%', '%%'), '%A', '%a');
}

/** As in `0-3,7`. */
export function indexList({ tasks }: JobArray): string {
  const indexes = new Set(tasks.map(({ index }) => index));
  const firsts = [...indexes].filter((index) => !indexes.has(index - 1));
  const lasts = [...indexes].filter((index) => !indexes.has(index + 1));
  return firsts.map((first, run) => (first === lasts[run] ? first : `${first}-${lasts[run]}`)).join(',');
}

/** It holds the commands itself, so it needs no file that a node might not see yet. */
export function batchScript({ tasks }: JobArray, { working, logs }: Folders): string {
  return [
    '#!/bin/sh',
    // sbatch looks for #SBATCH lines only above the first command.
    `exec >>${literal(logs)}/"$SLURM_ARRAY_JOB_ID"_"$SLURM_ARRAY_TASK_ID".log 2>&1`,
    `cd ${literal(working)} || exit 2`,
    'case "$SLURM_ARRAY_TASK_ID" in',
    ...tasks.map(({ index, command }) => `${index}) ${command.map(literal).join(' ')} ;;`),
    'esac',
    // Status 1 is a finding about the scenario, and no failure of the job.
    'status=$?',
    '[ "$status" -le 1 ] || exit "$status"',
    '',
  ].join('\n');
}
