import type { Manifest } from './manifest.js';
import { describeShard } from './shard.js';

function differ(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

/** How the sweep that was found differs from the one that is wanted. Undefined if they are the same. */
export function describeDifference(found: Manifest, wanted: Manifest): string | undefined {
  const [was, is] = [found.sweep, wanted.sweep];
  if (was.id === is.id) {
    const part = found.shard.count === 1 ? 'the whole sweep' : `shard ${describeShard(found.shard)}`;
    return differ(found.shard, wanted.shard) ? `it is ${part}` : undefined;
  }
  const hashes = [was, is].map(({ inputs }) => inputs.map(({ sha256 }) => sha256));
  const causes: [boolean, string][] = [
    [was.version !== is.version, `clustersim ${was.version} made it`],
    [differ(was.metrics, is.metrics), 'another build of clustersim made it'],
    [differ(was.axes, is.axes), 'it varies other paths or values'],
    [differ(was.seeds, is.seeds), `its seeds are ${was.seeds.first}..${was.seeds.last}`],
    [differ(hashes[0], hashes[1]), 'its workload files or modules had other contents'],
    [was.commandSha256 !== is.commandSha256, 'its --scheduler-command was not the same'],
  ];
  return causes.find(([applies]) => applies)?.[1] ?? 'its scenario is not the same';
}
