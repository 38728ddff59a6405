import { createHash } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { sha256OfFile } from '../../../input/node/file-chunks.js';
import { opensWith } from '../../../input/node/own-files.js';
import { readStoredJson, refuseNewerFormat } from '../../../input/node/stored-json.js';
import { writeWholeFile } from '../../../input/node/write-whole.js';
import { VERSION } from '../../../version.js';
import { checkShards, type Shard, type ShardFolder } from '../../sweep/shard.js';
import { inputsOf, jsonWithPaths } from '../../sweep/sweep.js';
import { causeOf } from '../cause.js';
import type { SearchPlan, SeedRange } from '../explorer.js';
import type { RunFlags } from '../regression-files.js';
import { mergeOutcomes, type SearchOutcome } from '../search-shard.js';
import { inFolder } from './case-folder.js';
import type { SearchRequest } from './open-search.js';

const SHARD_FILE = 'explore-shard.json';
const SHARD_FORMAT = 'clustersim-explore-shard';
const SHARD_FORMAT_VERSION = 1;

interface SearchShard {
  readonly id: string;
  readonly shard: Shard;
  readonly outcome: SearchOutcome;
}

function sha256Of(value: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(value ?? null))
    .digest('hex');
}

/** Equal among the shards of one search. Input files count by their contents, as in a sweep. */
export function searchId(
  plan: Omit<SearchPlan, 'baseline'>,
  seeds: SeedRange,
  request: SearchRequest,
  shrinks: boolean,
): string {
  const { document, kinds, stopsAtFailure, isGuided, varies } = plan;
  const { schedulerCommand, invariants, against, againstCommand } = request;
  const modules = [invariants, against].map((path) =>
    path !== undefined && existsSync(path) ? sha256OfFile(path) : path,
  );
  const how = [isGuided, varies, shrinks, schedulerCommand, againstCommand, modules];
  const hashes = new Map(inputsOf(document).map(({ path, sha256 }) => [path, sha256]));
  const scenario = jsonWithPaths(document, hashes);
  return sha256Of([VERSION, scenario, kinds, stopsAtFailure, seeds.first, seeds.last, how]);
}

export function holdsSearchShard(folder: string): boolean {
  return existsSync(join(folder, SHARD_FILE));
}

function readSearchShard(folder: string): SearchShard {
  const file = join(folder, SHARD_FILE);
  const saved = readStoredJson(file) as { readonly sha256?: unknown; readonly content?: unknown } | undefined;
  refuseNewerFormat(saved, SHARD_FORMAT_VERSION, file);
  if (saved?.content === undefined || saved.sha256 !== sha256Of(saved.content)) {
    const hint = 'Copy it again, or remove it and repeat the command that made it.';
    throw new InputError('this is not a shard as clustersim wrote it', hint, { file });
  }
  const shard = saved.content as SearchShard;
  const { tally } = shard.outcome;
  // Version 0.1.0 counted only the verdicts.
  const absent = { failedTasks: {}, cancelledTasks: {}, inconclusive: tally.verdicts.inconclusive ?? 0 };
  const later = { excused: 0, origins: {}, standings: {} };
  // Nor did it mark a hang, but for the advice that ended its message.
  const failures = tally.failures.map((group) => ({
    ...group,
    hung: group.hung ?? group.message.includes('--scheduler-timeout'),
  }));
  // Up to 0.2.0, a case had no message of its own, and the command was the only flag.
  const cases = shard.outcome.cases.map((found) => ({
    ...found,
    message:
      found.message ??
      found.result?.findings.find((finding) => causeOf(finding) === found.group.cause)?.message ??
      found.group.message,
  }));
  const { schedulerCommand, flags = { schedulerCommand } } = shard.outcome as Partial<SearchOutcome> & RunFlags;
  return { ...shard, outcome: { ...shard.outcome, flags, cases, tally: { ...absent, ...later, ...tally, failures } } };
}

export function searchShardIn(folder: string): (ShardFolder & SearchShard) | undefined {
  return holdsSearchShard(folder) ? { ...readSearchShard(folder), folder, isComplete: true } : undefined;
}

function refuseUnownedShard(file: string): void {
  const status = lstatSync(file, { throwIfNoEntry: false });
  if (status !== undefined && !(status.isFile() && (status.size === 0 || opensWith(file, SHARD_FORMAT)))) {
    throw new InputError('will not overwrite this: clustersim did not write it', 'Move it away.', { file });
  }
}

/** One file, which appears whole. So two runs of the same shard at once do no harm. */
export function writeSearchShard(folder: string, content: SearchShard): void {
  const saved = { format: SHARD_FORMAT, formatVersion: SHARD_FORMAT_VERSION, sha256: sha256Of(content), content };
  inFolder(folder, () => {
    refuseUnownedShard(join(folder, SHARD_FILE));
    writeWholeFile(folder, SHARD_FILE, `${JSON.stringify(saved)}\n`);
  });
}

export function mergeSearch(folders: readonly string[]): SearchOutcome {
  const found = folders.map(searchShardIn);
  const shards = found.filter((shard) => shard !== undefined).sort((a, b) => a.shard.index - b.shard.index);
  const otherFolders = folders.filter((_, position) => found[position] === undefined);
  checkShards(shards, otherFolders, 'search');
  return mergeOutcomes(shards.map(({ outcome }) => outcome));
}
