import type { Dependency } from '../../../src/protocol/task.js';
import type { Place } from '../../input/data-document.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { counted } from '../../input/text/quantities.js';
import type { Catalog, NamedSource, OpenFile } from './catalog.js';
import { type Links, resolveLinks } from './links.js';
import { makesDistinctTasks, type NumberedTasks, numberedBlock } from './numbered-block.js';
import type { SourceDraws } from './source-draws.js';
import type { BagSource } from './source-schema.js';
import { type LinkSource, NOTHING, type TaskBlock } from './task-block.js';

/** The source whose nth task goes with the bag's nth. */
function counterpart(
  catalog: Catalog,
  bag: BagSource,
  key: 'afterEach' | 'inputEach',
  place: Place,
): NamedSource | undefined {
  const name = bag[key];
  if (name === undefined) {
    return undefined;
  }
  const source = catalog.sources.get(name);
  if (source === undefined) {
    throw place
      .at(key)
      .error(`no source is named ${quote(name)}`, suggest(name, [...catalog.sources.keys()], 'sources'));
  }
  catalog.checkCanBeAwaited(source.first, name, place.at(key));
  if (source.count !== bag.count) {
    const problem = `this bag has ${counted(bag.count, 'task')}, but ${quote(name)} has ${source.count}`;
    throw place.at(key).error(problem, `"${key}" pairs tasks one to one. Make the counts equal.`);
  }
  if (key === 'inputEach' && source.outputs.length === 0) {
    throw place
      .at(key)
      .error(`the source ${quote(name)} has no outputs to read`, 'Give it outputs, or use "afterEach".');
  }
  return source;
}

function isCovered(source: NamedSource, after: readonly Dependency[]): boolean {
  return after.some(
    ({ first, count, on }) => on === 'success' && first <= source.first && source.first + source.count <= first + count,
  );
}

function linkBag(catalog: Catalog, bag: BagSource, place: Place): NumberedTasks['links'] {
  const shared = resolveLinks(catalog, bag, bag.count, (key) => place.at(key));
  const read = counterpart(catalog, bag, 'inputEach', place);
  const after = [...shared.after];
  for (const source of new Set([read, counterpart(catalog, bag, 'afterEach', place)])) {
    if (source !== undefined && !isCovered(source, shared.after)) {
      after.push({ first: source.first, count: source.count, on: 'success', paired: true });
    }
  }
  if (read === undefined) {
    return { inputs: shared.inputs, after };
  }
  catalog.spend('inputsAndDependencies', read.outputs.length, place.at('inputEach'));
  const sharedInputs = new Set(shared.inputs);
  return (index: number): Links => {
    const ownInputs = read.outputsOf(index).filter((file) => !sharedInputs.has(file));
    for (const file of ownInputs) {
      file.readers += 1;
    }
    return { inputs: shared.inputs.concat(ownInputs), after };
  };
}

export function declareBag(
  catalog: Catalog,
  bag: BagSource,
  name: string,
  draws: SourceDraws,
  place: Place,
): LinkSource {
  const { count, output } = bag;
  const first = catalog.addNumberedTasks(name, count, place);
  if (output !== undefined || bag.inputEach !== undefined || makesDistinctTasks(bag)) {
    catalog.spend('distinctTasks', count, place.at('count'));
  }
  let outputs: readonly OpenFile[] = NOTHING;
  if (output !== undefined) {
    catalog.spend('files', count, place.at('output'));
    const bytes = draws.series('output', output.size ?? 0, count);
    outputs = catalog.addNumberedOutputs(name, { first, count }, bytes, output.returned ?? false);
  }
  catalog.addSource(name, { first, count, outputs, outputsOf: (index) => outputs.slice(index, index + 1) }, place);
  const stage = catalog.nextStage();

  return (): TaskBlock[] => {
    const array = { first, throttle: bag.throttle ?? Infinity };
    const links = linkBag(catalog, bag, place);
    const block = numberedBlock({ first, count, keys: bag, stage, array, links, outputs }, draws, place);
    return [{ ...block, submitUs: draws.submitTimes(bag.at ?? 0, bag.arrivals, count) }];
  };
}
