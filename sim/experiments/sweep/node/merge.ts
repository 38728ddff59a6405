import { holdsSweep } from '../../../input/node/own-files.js';
import { type Manifest, newManifest } from '../manifest.js';
import type { SweepReport } from '../report.js';
import { checkShards, type ShardFolder, WHOLE } from '../shard.js';
import { withSweepFolder } from './folder.js';
import { readManifest } from './manifest-file.js';
import { rowsOf } from './outputs.js';
import { withRows } from './read-sweep.js';
import type { SweepOptions } from './run-sweep.js';

/** What a folder says of itself, such as whether its shard is complete. Undefined if it holds no sweep. */
export function sweepShardIn(folder: string): ShardFolder | undefined {
  if (!holdsSweep(folder)) {
    return undefined;
  }
  const { sweep, shard, complete } = readManifest(folder);
  return { folder, id: sweep.id, shard, isComplete: complete };
}

/** Joins shards into the folder that the whole sweep would have written. `out` may be one that was prepared for it. */
export async function mergeSweep(
  folders: readonly string[],
  out: string,
  { view: chosenView, drawCharts }: Pick<SweepOptions, 'view' | 'drawCharts'> = {},
): Promise<SweepReport> {
  const found = folders.map(sweepShardIn);
  const shards = found.filter((shard) => shard !== undefined).sort((a, b) => a.shard.index - b.shard.index);
  const otherFolders = folders.filter((_, position) => found[position] === undefined);
  checkShards(shards, otherFolders, 'sweep');
  const { sweep, view } = readManifest((shards[0] as ShardFolder).folder);
  return withSweepFolder(out, newManifest(sweep, chosenView ?? view, WHOLE), (merged) => {
    for (const { folder, shard } of shards) {
      const manifest: Manifest = newManifest(sweep, view, shard);
      withRows(folder, manifest, (rowOf) => {
        for (const row of rowsOf(manifest, rowOf)) {
          if (!merged.journal.has(row.run) || JSON.stringify(merged.journal.rowOf(row.run)) !== JSON.stringify(row)) {
            merged.add(row);
          }
        }
      });
    }
    return merged.finish(drawCharts);
  });
}
