import type { SeamContext } from '../seams/context.js';
import type { Queue } from '../seams/queue.js';
import type { SchedulerSettings } from '../settings.js';
import { ConservativeQueue } from './conservative-queue.js';
import { EasyQueue } from './easy-queue.js';
import { FairQueue } from './fair-queue.js';
import { FifoQueue } from './fifo-queue.js';
import { GreedyQueue } from './greedy-queue.js';
import type { Ordering } from './lane.js';
import { ReplanningQueue } from './replanning-queue.js';
import { YieldingFifoQueue } from './yielding-fifo-queue.js';

function strictQueue({ arraysYield }: SchedulerSettings, ordering: Ordering): Queue {
  return arraysYield ? new YieldingFifoQueue(ordering) : new FifoQueue(ordering);
}

export const QUEUES: Readonly<Record<SchedulerSettings['queue'], (context: SeamContext) => Queue>> = {
  greedy: () => new GreedyQueue(),
  fifo: ({ settings }) => strictQueue(settings, 'submission'),
  easy: () => new EasyQueue(),
  sjbf: () => new EasyQueue('shortest'),
  conservative: () => new ConservativeQueue(),
  replanning: ({ settings }) => new ReplanningQueue(settings.backfill.depth),
  priority: ({ settings }) =>
    settings.strictPriority ? strictQueue(settings, 'priority') : new GreedyQueue('priority'),
  fair: (context) => new FairQueue(context),
};
