import { NONE } from '../../../src/protocol/ids.js';
import type { Place } from '../../input/data-document.js';
import type { Catalog } from './catalog.js';
import { resolveLinks } from './links.js';
import { makesDistinctTasks, numberedBlock } from './numbered-block.js';
import type { SourceDraws } from './source-draws.js';
import type { BatchesSource } from './source-schema.js';
import { type LinkSource, NOTHING, type TaskBlock } from './task-block.js';
import type { BatchesPlan } from './workload.js';

export function declareBatches(
  catalog: Catalog,
  batches: BatchesSource,
  name: string,
  draws: SourceDraws,
  place: Place,
): LinkSource {
  const count = batches.count * batches.size;
  const first = catalog.addNumberedTasks(name, count, place);
  if (makesDistinctTasks(batches)) {
    catalog.spend('distinctTasks', count, place.at('count'));
  }
  catalog.addSource(name, { first, count, outputs: NOTHING, outputsOf: () => NOTHING }, place);
  const stage = catalog.nextStage();

  return (): TaskBlock[] => {
    const links = resolveLinks(catalog, batches, count, (key) => place.at(key));
    const block = numberedBlock({ first, count, keys: batches, stage, links, outputs: NOTHING }, draws, place);
    const plan: BatchesPlan = {
      kind: 'batches',
      first,
      taskCount: count,
      size: batches.size,
      count: batches.count,
      atUs: batches.at ?? 0,
    };
    return [{ ...block, submitUs: () => NONE, plan }];
  };
}
