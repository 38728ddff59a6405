import type { Argv } from 'yargs';
import { SWEEP_LIMITS } from '../../experiments/sweep/limits.js';
import { InputError } from '../../input/input-error.js';
import { formatCount } from '../../input/text/quantities.js';

export interface ExecutorArguments {
  readonly executor: 'slurm' | undefined;
  readonly shards: number | undefined;
  readonly sbatch: string[] | undefined;
  readonly out: string | undefined;
}

type ExecutorFlags = Omit<ExecutorArguments, 'out'>;

function parseExecutor(text: string): 'slurm' {
  if (text !== 'slurm') {
    throw new Error(`--executor must be slurm, not "${text}". Under any other launcher, use --shard`);
  }
  return text;
}

function parseShardCount(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 1 || Number(text) > SWEEP_LIMITS.shards) {
    throw new Error(`--shards must be a whole number from 1 to ${formatCount(SWEEP_LIMITS.shards)}, not "${text}"`);
  }
  return Number(text);
}

function checkTogether({ executor, shards, sbatch, shard, retry, out }: Readonly<Record<string, unknown>>): true {
  if (shard !== undefined && out === undefined) {
    throw new InputError('--shard needs --out', 'Add --out DIR, for "clustersim merge" to read.');
  }
  if (executor === undefined && (shards !== undefined || sbatch !== undefined)) {
    throw new InputError(
      `${shards === undefined ? '--sbatch' : '--shards'} needs --executor slurm`,
      'Add it. To run one shard here, give --shard, as in --shard 2/8.',
    );
  }
  if (executor !== undefined && shard !== undefined) {
    throw new InputError('--executor runs all the shards, and --shard runs one', 'Give their number with --shards.');
  }
  if (executor !== undefined && retry === true) {
    throw new InputError('--retry repeats runs on this machine', 'Leave out --executor.');
  }
  return true;
}

export function withExecutor<Given>(yargs: Argv<Given>): Argv<Given & ExecutorFlags> {
  return yargs
    .option('executor', {
      type: 'string',
      requiresArg: true,
      coerce: parseExecutor,
      describe: 'With "slurm": submit the shards as a job array, follow it and merge',
    })
    .option('shards', {
      type: 'string',
      requiresArg: true,
      coerce: parseShardCount,
      describe: 'How many shards to submit (default: 16)',
    })
    .option('sbatch', {
      type: 'string',
      array: true,
      requiresArg: true,
      describe: "Options for sbatch, as in '--partition=short --time=30'. May be repeated",
    })
    .check(checkTogether) as Argv<Given & ExecutorFlags>;
}
