import * as z from 'zod';
import { SWEEP_FORMAT } from '../../input/file-marks.js';
import { pointCount, runCount } from './grid.js';
import { SWEEP_LIMITS } from './limits.js';
import { SWEEP_FORMAT_VERSION } from './report.js';
import { type Shard, sizeOfShard } from './shard.js';
import type { Sweep } from './sweep.js';
import type { View } from './view.js';

/** What `manifest.json` holds. */
export interface Manifest {
  readonly format: typeof SWEEP_FORMAT;
  readonly formatVersion: number;
  /** True only once every run is done and every file is written. */
  readonly complete: boolean;
  readonly shard: Shard;
  readonly view: View;
  /** The SHA-256 of each table and chart that the sweep wrote, by name. */
  readonly files: Readonly<Record<string, string>>;
  readonly sweep: Sweep;
  /** One for each of the shard's runs, in order; for a run with no result, why it has none. Empty until complete. */
  readonly digests: readonly string[];
}

export function newManifest(sweep: Sweep, view: View, shard: Shard): Manifest {
  const format = { format: SWEEP_FORMAT, formatVersion: SWEEP_FORMAT_VERSION } as const;
  return { ...format, complete: false, shard, view, files: {}, sweep, digests: [] };
}

const whole = z.int().min(0);
/** These become the names of files, which must not lead out of the folder. */
const plainName = z.string().regex(/^\w[\w.-]*$/);
const path = z.array(z.string());

const sweepSchema = z.object({
  id: z.string(),
  version: z.string(),
  name: z.string(),
  axes: z.array(z.object({ path: z.string(), values: z.array(z.unknown()).min(1) })),
  seeds: z.object({ first: whole, last: whole }),
  metrics: z.array(plainName),
  inputs: z.array(z.object({ path: z.string(), sha256: z.string() })),
  commandSha256: z.string().nullable(),
  scenario: z.record(z.string(), z.unknown()),
  changes: z.array(z.array(z.union([z.tuple([path]), z.tuple([path, z.unknown()])]))),
});

function isConsistent({ sweep, shard, view: { baseline }, complete, digests }: Manifest): boolean {
  const runs = runCount(sweep);
  return (
    runs >= 1 &&
    runs <= SWEEP_LIMITS.runs &&
    shard.index <= shard.count &&
    sweep.changes.length === pointCount(sweep.axes) &&
    (baseline === null || baseline.value < (sweep.axes[baseline.axis]?.values.length ?? 0)) &&
    digests.length === (complete ? sizeOfShard(runs, shard) : 0)
  );
}

export const manifestSchema: z.ZodType<Manifest> = z
  .object({
    format: z.literal(SWEEP_FORMAT),
    formatVersion: z.literal(SWEEP_FORMAT_VERSION),
    complete: z.boolean(),
    shard: z.object({ index: whole.min(1), count: whole.max(SWEEP_LIMITS.shards) }),
    view: z.object({ metrics: z.array(plainName), baseline: z.object({ axis: whole, value: whole }).nullable() }),
    files: z.record(plainName, z.string()),
    sweep: sweepSchema,
    digests: z.array(z.string()),
  })
  .refine(isConsistent, 'its axes, seeds and digests do not agree');
