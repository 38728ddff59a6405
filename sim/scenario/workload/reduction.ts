import type { Place } from '../../input/data-document.js';
import type { Catalog, OpenFile, TaskRange } from './catalog.js';
import { type Links, resolveLinks } from './links.js';
import { numberedBlock } from './numbered-block.js';
import type { SourceDraws } from './source-draws.js';
import type { ReductionSource } from './source-schema.js';
import type { LinkSource, TaskBlock } from './task-block.js';

interface Level extends TaskRange {
  readonly stage: number;
  readonly outputs: readonly OpenFile[];
}

/** From the leaves to the root. */
function levelWidths({ leaves, fanIn }: ReductionSource): number[] {
  const widths = [leaves];
  let width = leaves;
  while (width > 1) {
    width = Math.ceil(width / fanIn);
    widths.push(width);
  }
  return widths;
}

function mergeLinks(below: Level, fanIn: number, index: number): Links {
  const start = index * fanIn;
  const inputs = below.outputs.slice(start, start + fanIn);
  for (const file of inputs) {
    file.readers += 1;
  }
  return { inputs, after: [{ first: below.first + start, count: inputs.length, on: 'success', paired: false }] };
}

export function declareReduction(
  catalog: Catalog,
  reduction: ReductionSource,
  name: string,
  draws: SourceDraws,
  place: Place,
): LinkSource {
  const widths = levelWidths(reduction);
  const total = widths.reduce((sum, width) => sum + width);
  catalog.spend('distinctTasks', total, place.at('leaves'));
  catalog.spend('files', total, place.at('leaves'));

  const firstLeaf = catalog.taskNames.size;
  const levels = widths.map((count, height): Level => {
    const prefix = `${name}-${height}`;
    const first = catalog.addNumberedTasks(prefix, count, place);
    const bytes = draws.series('outputSize', reduction.outputSize, count);
    const outputs = catalog.addNumberedOutputs(prefix, { first, count }, bytes, false);
    return { first, count, outputs, stage: catalog.nextStage() };
  });
  const outputs = levels.flatMap((level) => level.outputs);
  catalog.addSource(
    name,
    { first: firstLeaf, count: total, outputs, outputsOf: (index) => outputs.slice(index, index + 1) },
    place,
  );

  const mergeKeys = { ...reduction, duration: reduction.mergeDuration ?? reduction.duration };
  return (): TaskBlock[] =>
    levels.map((level, height) => {
      const below = levels[height - 1];
      if (below === undefined) {
        const links = resolveLinks(catalog, reduction, level.count, (key) => place.at(key));
        return numberedBlock({ keys: reduction, links, ...level }, draws, place);
      }
      const links = (index: number): Links => mergeLinks(below, reduction.fanIn, index);
      return numberedBlock({ keys: mergeKeys, links, ...level }, draws, place);
    });
}
