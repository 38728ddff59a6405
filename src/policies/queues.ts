import type { SeamContext } from '../seams/context.js';
import type { Queue } from '../seams/queue.js';
import type { SchedulerSettings } from '../settings.js';
import { ConservativeQueue } from './conservative-queue.js';
import { EasyQueue } from './easy-queue.js';
import { FairQueue } from './fair-queue.js';
import { FifoQueue } from './fifo-queue.js';
import { GreedyQueue } from './greedy-queue.js';
import { ReplanningQueue } from './replanning-queue.js';
import { YieldingFifoQueue } from './yielding-fifo-queue.js';

export const QUEUES: Readonly<Record<SchedulerSettings['queue'], (context: SeamContext) => Queue>> = {
  greedy: () => new GreedyQueue(),
  fifo: ({ settings }) => (settings.arraysYield ? new YieldingFifoQueue() : new FifoQueue()),
  easy: () => new EasyQueue(),
  conservative: () => new ConservativeQueue(),
  replanning: ({ settings }) => new ReplanningQueue(settings.backfill.depth),
  priority: ({ settings }) => (settings.strictPriority ? new FifoQueue('priority') : new GreedyQueue('priority')),
  fair: (context) => new FairQueue(context),
};
