import { NONE, type TaskId } from '../../../src/protocol/ids.js';
import type { Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import type { Catalog, TaskRange } from './catalog.js';
import { type Links, NO_LINKS } from './links.js';
import { makesDistinctTasks, numberedBlock } from './numbered-block.js';
import type { SourceDraws } from './source-draws.js';
import type { ComputationsSource } from './source-schema.js';
import { type LinkSource, NOTHING, type TaskBlock } from './task-block.js';
import type { Computation, ComputationsPlan } from './workload.js';

function linksAfter(before: TaskRange | undefined, step: TaskRange): Links {
  if (before === undefined) {
    return NO_LINKS;
  }
  const { first, count } = before;
  return { inputs: NOTHING, after: [{ first, count, on: 'success', paired: count === step.count }] };
}

function declareWhole(catalog: Catalog, id: string, place: Place): TaskId {
  if (catalog.taskNames.find(id) !== undefined) {
    throw place.at('name').error(`two tasks have the id ${quote(id)}`, 'Give this source another name.');
  }
  catalog.spend('tasks', 1, place);
  return catalog.taskNames.add(id);
}

function makePlan(source: ComputationsSource, tasks: TaskRange, computations: Computation[]): ComputationsPlan {
  return {
    kind: 'computations',
    first: tasks.first,
    taskCount: tasks.count,
    computations,
    client: {
      channels: source.channels,
      channelRetries: source.channelRetries,
      flagPollUs: source.flagPoll,
      statusPollUs: source.statusPoll,
      shutdownWaitUs: source.shutdownWait,
    },
    commandUs: source.commandTime,
    purgeAfterUs: source.purgeAfter,
  };
}

export function declareComputations(
  catalog: Catalog,
  source: ComputationsSource,
  name: string,
  draws: SourceDraws,
  place: Place,
): LinkSource {
  catalog.spend('computationsAndSteps', source.count * (1 + source.steps.length), place.at('count'));
  for (const step of source.steps.filter(makesDistinctTasks)) {
    catalog.spend('distinctTasks', source.count * step.count, place.at('steps'));
  }
  const startUs = draws.submitTimes(source.at ?? 0, { every: source.every }, source.count);
  const first = catalog.taskNames.size;
  const computations = Array.from({ length: source.count }, (_, index): Computation => {
    const id = `${name}-${index}`;
    const task = declareWhole(catalog, id, place);
    const steps = source.steps.map(({ count }, step) => ({
      first: catalog.addNumberedTasks(`${id}-${step}`, count, place),
      count,
    }));
    return { task, atUs: startUs(index), steps };
  });
  const tasks = { first, count: catalog.taskNames.size - first };
  catalog.addClientSource(name, tasks, place);

  const wholeKind = { keys: { duration: 0 }, stage: catalog.nextStage(), links: NO_LINKS, outputs: NOTHING };
  const stepKinds = source.steps.map((keys, step) => {
    const stepPlace = place.at('steps', step);
    return { keys, stage: catalog.nextStage(), stepPlace, stepDraws: draws.forPart(step, stepPlace) };
  });
  const blocksOf = ({ task, steps }: Computation, index: number): TaskBlock[] => [
    numberedBlock({ ...wholeKind, first: task, count: 1 }, draws, place),
    ...stepKinds.map(({ keys, stage, stepPlace, stepDraws }, step) => {
      const range = steps[step] as TaskRange;
      const array = { first: range.first, throttle: Infinity };
      const links = linksAfter(steps[step - 1], range);
      const drawnBefore = index * range.count;
      return numberedBlock(
        { ...range, keys, stage, array, links, outputs: NOTHING, drawnBefore },
        stepDraws,
        stepPlace,
      );
    }),
  ];

  return (): TaskBlock[] => {
    const plan = makePlan(source, tasks, computations);
    const submitUs = (): number => NONE;
    return computations
      .flatMap(blocksOf)
      .map((block) => (block.first === first ? { ...block, submitUs, plan } : { ...block, submitUs }));
  };
}
