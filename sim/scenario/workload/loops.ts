import { NONE } from '../../../src/protocol/ids.js';
import type { Place } from '../../input/data-document.js';
import type { Catalog } from './catalog.js';
import { resolveLinks } from './links.js';
import { makesDistinctTasks, numberedBlock } from './numbered-block.js';
import type { SourceDraws } from './source-draws.js';
import type { LoopsSource } from './source-schema.js';
import { type LinkSource, NOTHING, type TaskBlock } from './task-block.js';
import type { LoopsPlan } from './workload.js';

export function declareLoops(
  catalog: Catalog,
  loops: LoopsSource,
  name: string,
  draws: SourceDraws,
  place: Place,
): LinkSource {
  const jobCount = loops.count * loops.loopWorkers * loops.jobs;
  const count = jobCount * loops.tasks;
  const first = catalog.addNumberedTasks(name, count, place);
  catalog.spend('loopJobs', jobCount, place.at('count'));
  if (makesDistinctTasks(loops)) {
    catalog.spend('distinctTasks', count, place.at('count'));
  }
  catalog.addClientSource(name, { first, count }, place);
  const stage = catalog.nextStage(jobCount);

  return (): TaskBlock[] => {
    const links = resolveLinks(catalog, loops, count, (key) => place.at(key));
    const block = numberedBlock({ first, count, keys: loops, stage, links, outputs: NOTHING }, draws, place);
    const plan: LoopsPlan = {
      kind: 'loops',
      first,
      taskCount: count,
      atUs: loops.at ?? 0,
      poolPrefix: `${name}-pool`,
      firstStage: stage,
      loops: loops.count,
      workersPerLoop: loops.loopWorkers,
      jobsPerWorker: loops.jobs,
      tasksPerJob: loops.tasks,
    };
    return [{ ...block, submitUs: () => NONE, plan }];
  };
}
