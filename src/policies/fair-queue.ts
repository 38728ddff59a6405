import { NONE, type TaskId } from '../protocol/ids.js';
import type { HeldSize } from '../protocol/machine.js';
import type { TaskSpec } from '../protocol/task.js';
import type { SeamContext } from '../seams/context.js';
import type { Offer, Queue, StartOutcome } from '../seams/queue.js';
import type { PoolSettings } from '../settings.js';
import { assert } from '../support/assert.js';
import type { Search } from './contest.js';
import { FitScreen } from './fit-screen.js';
import { demandOf, type LeastDemand, leastOfBoth, NO_DEMAND } from './least-demand.js';
import { addRunning, type Contender, Pool, reseat, TaskSet } from './pool-tree.js';

function isPowerOfTwo(count: number): boolean {
  return (count & (count - 1)) === 0;
}

/** Finds the first task set that one offer has still to try. */
class TaskSetSearch implements Search<Contender, TaskSet> {
  /** Until then large tasks are tried too, since only a try reveals one that no worker could ever run. */
  hasMetNoRoom: boolean = false;

  constructor(
    private readonly offer: Offer,
    readonly offerNumber: number,
  ) {}

  mayFit(demand: LeastDemand): boolean {
    const { offer } = this;
    return demand.some(
      (need) => need.askedCores <= offer.freeCores && (!this.hasMetNoRoom || (offer.hasRoomFor?.(need) ?? true)),
    );
  }

  lookInto(contender: Contender): TaskSet | undefined {
    if (contender instanceof Pool) {
      return contender.contenders.find(this);
    }
    return contender.endedInOffer !== this.offerNumber && this.mayFit(contender.demand) ? contender : undefined;
  }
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
    const demand = leastOfBoth(taskSet.demand, demandOf(spec));
    if (demand !== taskSet.demand || !taskSet.isEntered) {
      taskSet.demand = demand;
      reseat(taskSet);
    }
  }

  remove(_task: TaskId, spec: TaskSpec, order: number): void {
    const taskSet = this.taskSetOf(spec);
    taskSet.lanes.remove(spec, order);
    this.dequeued(taskSet, spec, order);
  }

  schedule(offer: Offer): void {
    const search = new TaskSetSearch(offer, ++this.offerCount);
    this.screen.beginOffer();
    let triedInFull = 0;
    while (offer.freeCores > 0) {
      const taskSet = this.root.contenders.find(search);
      if (taskSet === undefined) {
        return;
      }
      this.context.countWork('pool-pick', taskSet.parent.depth + 1);
      if (taskSet.begunInOffer !== this.offerCount) {
        taskSet.begunInOffer = this.offerCount;
        taskSet.lanes.rewind(offer.freeCores);
      }
      if (taskSet.lanes.task !== NONE) {
        search.hasMetNoRoom = this.tryNextTask(taskSet, offer) === 'no-room' || search.hasMetNoRoom;
        continue;
      }
      taskSet.endedInOffer = this.offerCount;
      this.raiseDemand(taskSet);
      // Asking ever less often keeps the screen cheap when the answer stays yes.
      if (isPowerOfTwo(++triedInFull) && !this.screen.mayAnyFit(offer.freeCores)) {
        return;
      }
    }
  }

  adopt(_task: TaskId, spec: TaskSpec, order: number): void {
    const taskSet = this.taskSetFor(spec, order);
    reseat(taskSet);
    addRunning(taskSet, 1);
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
      pool.contenders.withdraw(taskSet);
      taskSet.rank = order;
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

  private raiseDemand(taskSet: TaskSet): void {
    if (taskSet.hasLostTasks) {
      taskSet.hasLostTasks = false;
      taskSet.demand = taskSet.lanes.leastDemands.map(demandOf).reduce(leastOfBoth, NO_DEMAND);
      reseat(taskSet);
    }
  }

  private tryNextTask(taskSet: TaskSet, offer: Offer): StartOutcome {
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
    return outcome;
  }

  private dequeued(taskSet: TaskSet, spec: TaskSpec, order: number): void {
    this.screen.remove(spec, order);
    taskSet.queued -= 1;
    taskSet.hasLostTasks = true;
    if (taskSet.queued === 0) {
      reseat(taskSet);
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
