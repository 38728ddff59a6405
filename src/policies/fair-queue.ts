import { NONE, type TaskId } from '../protocol/ids.js';
import type { HeldSize } from '../protocol/machine.js';
import type { TaskSpec } from '../protocol/task.js';
import type { SeamContext } from '../seams/context.js';
import type { Offer, Queue } from '../seams/queue.js';
import type { PoolSettings } from '../settings.js';
import { assert } from '../support/assert.js';
import { FitScreen } from './fit-screen.js';
import { addRunning, enter, Pool, SAME_KEY, TaskSet, withdraw } from './pool-tree.js';

function isPowerOfTwo(count: number): boolean {
  return (count & (count - 1)) === 0;
}

/** Spark's tree of pools. It picks afresh for each task, and passes over tasks that cannot start now. */
export class FairQueue implements Queue {
  private readonly root: Pool = new Pool(undefined, { name: '', mode: 'fair', minShare: 0, weight: 1 }, 0, false);
  private readonly pools: Map<string, Pool> = new Map();
  private readonly screen: FitScreen = new FitScreen();
  private taskSetCount: number = 0;
  private offerCount: number = 0;

  constructor(private readonly context: SeamContext) {
    this.declare(this.root, context.settings.pools);
  }

  add(task: TaskId, spec: TaskSpec, order: number): void {
    const taskSet = this.taskSetFor(spec, order);
    taskSet.lanes.add(task, spec, order);
    this.screen.add(task, spec, order);
    taskSet.queued += 1;
    enter(taskSet);
  }

  remove(_task: TaskId, spec: TaskSpec, order: number): void {
    const taskSet = this.taskSetOf(spec);
    taskSet.lanes.remove(spec, order);
    this.dequeued(taskSet, spec, order);
  }

  schedule(offer: Offer): void {
    this.offerCount += 1;
    this.screen.beginOffer();
    const triedInFull: TaskSet[] = [];
    while (offer.freeCores > 0 && this.root.contenders.first !== undefined) {
      const taskSet = this.pick();
      if (taskSet.lastOffer !== this.offerCount) {
        taskSet.lastOffer = this.offerCount;
        taskSet.lanes.rewind(offer.freeCores);
      }
      if (taskSet.lanes.task !== NONE) {
        this.tryNextTask(taskSet, offer);
        continue;
      }
      withdraw(taskSet);
      triedInFull.push(taskSet);
      // Asking ever less often keeps the screen cheap when the answer stays yes.
      if (isPowerOfTwo(triedInFull.length) && !this.screen.mayAnyFit(offer.freeCores)) {
        break;
      }
    }
    for (const taskSet of triedInFull) {
      enter(taskSet);
    }
  }

  adopt(_task: TaskId, spec: TaskSpec, order: number): void {
    addRunning(this.taskSetFor(spec, order), 1);
  }

  stopped(_task: TaskId, spec: TaskSpec): void {
    const taskSet = this.taskSetOf(spec);
    addRunning(taskSet, -1);
    this.forgetIfIdle(taskSet);
  }

  sizes(): readonly HeldSize[] {
    return [
      { label: 'pools', size: this.pools.size },
      { label: 'task sets', size: this.taskSetCount },
    ];
  }

  /** Ranks are negative, since Spark puts a FIFO pool's own pools before its task sets. */
  private declare(parent: Pool, children: readonly PoolSettings[]): void {
    for (const [position, settings] of children.entries()) {
      const pool = new Pool(parent, settings, position - children.length, false);
      this.pools.set(pool.name, pool);
      this.declare(pool, settings.pools);
    }
  }

  private taskSetFor(spec: TaskSpec, order: number): TaskSet {
    const pool = this.pools.get(spec.pool) ?? this.openPool(spec.pool);
    const taskSet = pool.taskSets.get(spec.stage) ?? this.openTaskSet(pool, spec.stage, order);
    if (order < taskSet.rank) {
      taskSet.rank = order;
      pool.contenders.update(taskSet, SAME_KEY);
    }
    return taskSet;
  }

  private openPool(name: string): Pool {
    const pool = new Pool(this.root, { name, mode: 'fifo', minShare: 0, weight: 1 }, 0, true);
    this.pools.set(name, pool);
    return pool;
  }

  private openTaskSet(pool: Pool, stage: number, order: number): TaskSet {
    const taskSet = new TaskSet(pool, stage, order);
    pool.taskSets.set(stage, taskSet);
    this.taskSetCount += 1;
    return taskSet;
  }

  private taskSetOf(spec: TaskSpec): TaskSet {
    const taskSet = this.pools.get(spec.pool)?.taskSets.get(spec.stage);
    assert(taskSet !== undefined, 'the fair queue was told of a task that it neither holds nor started');
    return taskSet;
  }

  private pick(): TaskSet {
    let node: Pool | TaskSet = this.root;
    let levels = 0;
    while (node instanceof Pool) {
      node = node.contenders.first as Pool | TaskSet;
      levels += 1;
    }
    this.context.countWork('pool-pick', levels);
    return node;
  }

  private tryNextTask(taskSet: TaskSet, offer: Offer): void {
    const { task, spec, order } = taskSet.lanes;
    const outcome = offer.tryStart(task);
    taskSet.lanes.advance(outcome, offer);
    if (outcome === 'started') {
      addRunning(taskSet, 1);
    }
    if (outcome === 'started' || outcome === 'held') {
      this.dequeued(taskSet, spec, order);
    } else if (outcome === 'no-room') {
      this.screen.noteNoRoom(spec);
    }
  }

  private dequeued(taskSet: TaskSet, spec: TaskSpec, order: number): void {
    this.screen.remove(spec, order);
    taskSet.queued -= 1;
    if (taskSet.queued === 0) {
      withdraw(taskSet);
      this.forgetIfIdle(taskSet);
    }
  }

  private forgetIfIdle({ queued, running, parent: pool, stage }: TaskSet): void {
    if (queued > 0 || running > 0) {
      return;
    }
    pool.taskSets.delete(stage);
    this.taskSetCount -= 1;
    if (pool.isOnDemand && pool.taskSets.size === 0) {
      this.pools.delete(pool.name);
    }
  }
}
