import type { SeedRange } from '../../experiments/explore/explorer.js';
import { SWEEP_LIMITS } from '../../experiments/sweep/limits.js';
import type { Shard } from '../../experiments/sweep/shard.js';
import { formatCount } from '../../input/text/quantities.js';
import { nonEmpty, realTimeMs } from './options.js';

export const MOST_SEEDS: number = SWEEP_LIMITS.searchSeeds;

function parseSeeds(text: string): SeedRange {
  const [, from, to = from] = /^(\d+)(?:\.\.(\d+))?$/.exec(text) ?? [];
  const [first, last] = [Number(from), Number(to)];
  if (!Number.isSafeInteger(first) || !Number.isSafeInteger(last + 1)) {
    throw new Error(`--seeds must be a range of whole numbers, such as 1..2000, or one seed, not "${text}"`);
  }
  if (last < first) {
    throw new Error(`--seeds ${text} is empty. Put the lower seed first`);
  }
  if (last - first >= MOST_SEEDS) {
    throw new Error(`--seeds ${text} is more than the limit of ${formatCount(MOST_SEEDS)} seeds`);
  }
  return { first, last };
}

function parseJobs(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 1 || Number(text) > SWEEP_LIMITS.threads) {
    throw new Error(`--jobs must be a whole number from 1 to ${SWEEP_LIMITS.threads}, not "${text}"`);
  }
  return Number(text);
}

function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index < 1 || index > count || count > SWEEP_LIMITS.shards) {
    const rule = `i from 1 to n, and n at most ${formatCount(SWEEP_LIMITS.shards)}`;
    throw new Error(`--shard must be i/n, such as 2/8, with ${rule}, not "${text}"`);
  }
  return { index, count };
}

/** For the commands that make many runs. */
export const SEEDS = { type: 'string', requiresArg: true, coerce: parseSeeds } as const;

export const JOBS = {
  type: 'string',
  requiresArg: true,
  coerce: parseJobs,
  describe: 'How many threads to use (default: one for each core)',
} as const;

export const SHARD = {
  type: 'string',
  requiresArg: true,
  coerce: parseShard,
  describe: 'Do only part i of n, as i/n, for "clustersim merge" to join',
} as const;

export const RUN_TIMEOUT = {
  type: 'string',
  requiresArg: true,
  coerce: realTimeMs('--timeout'),
  describe: 'The real time that one run of a sweep may take (default: 10min)',
} as const;

export const WARM_UP = {
  type: 'string',
  requiresArg: true,
  coerce: nonEmpty('--warm-up'),
  describe: 'Leave this much time, from the first submission, out of the figures',
} as const;
