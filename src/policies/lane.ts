import { NONE, type TaskId } from '../protocol/ids.js';
import { plannedUs, type TaskSpec } from '../protocol/task.js';
import type { Room, Space } from '../seams/queue.js';
import { assert } from '../support/assert.js';
import {
  type Bounds,
  findRun,
  firstRun,
  insertRun,
  newRun,
  type Position,
  type Run,
  removeRun,
  runHolding,
} from './run-tree.js';

/** By `priority` a higher one goes first, and by `shortest` a lower estimate. Ties go by submission. */
export type Ordering = 'submission' | 'priority' | 'shortest';

function dropFirstTask(run: Run): void {
  run.task += 1;
  run.order += 1;
  run.count -= 1;
}

/** Ready tasks in order, with a cursor that can jump over those too large to fit. */
export class Lane implements Position {
  /** The task under the cursor, or `NONE` past the end. */
  task: TaskId = NONE;
  priority: number = 0;
  order: number = NONE;
  private root: Run | undefined = undefined;
  private current: Run | undefined = undefined;
  private newest: Run | undefined = undefined;
  private readonly bounds: Bounds = {
    space: undefined,
    tooLarge: undefined,
    tooLong: undefined,
    spaceIfLong: undefined,
    gapUs: 0,
    footprintBytes: Infinity,
  };

  constructor(private readonly ordering: Ordering = 'submission') {}

  get isEmpty(): boolean {
    return this.root === undefined;
  }

  /** The least memory and the least disk that its tasks need. It must not be empty. */
  get leastSpace(): Space {
    const { leastMemoryBytes, leastDiskBytes } = this.root as Run;
    return { memoryBytes: leastMemoryBytes, diskBytes: leastDiskBytes };
  }

  /** Of the task under the cursor. */
  get spec(): TaskSpec {
    assert(this.current !== undefined, 'the cursor is past the end of the lane');
    return this.current.spec;
  }

  add(task: TaskId, spec: TaskSpec, order: number, footprintBytes: number = 0): void {
    const run = this.newest;
    if (run?.spec === spec && run.task + run.count === task && run.order + run.count === order) {
      run.count += 1;
      return;
    }
    this.newest = newRun(task, spec, this.priorityOf(spec), order, 1, footprintBytes);
    this.root = insertRun(this.root, this.newest);
  }

  holds(spec: TaskSpec, order: number): boolean {
    return runHolding(this.root, { priority: this.priorityOf(spec), order }) !== undefined;
  }

  remove(spec: TaskSpec, order: number): void {
    const run = runHolding(this.root, { priority: this.priorityOf(spec), order });
    assert(run !== undefined, 'a task was removed from a queue that does not hold it');
    this.removeFrom(run, order);
  }

  rewind(): void {
    const { bounds } = this;
    bounds.space = undefined;
    bounds.tooLarge = undefined;
    bounds.tooLong = undefined;
    bounds.spaceIfLong = undefined;
    bounds.footprintBytes = Infinity;
    const run = firstRun(this.root);
    this.current = run;
    if (run === undefined) {
      this.task = NONE;
    } else {
      this.task = run.task;
      this.priority = run.priority;
      this.order = run.order;
    }
  }

  /** Removes the task under the cursor and moves on. */
  take(): void {
    const run = this.current;
    assert(run !== undefined, 'the cursor is past the end of the lane');
    if (run.order === this.order && run.count > 1) {
      dropFirstTask(run);
      this.task = run.task;
      this.order = run.order;
    } else {
      this.removeFrom(run, this.order);
      this.skip();
    }
  }

  skip(): void {
    this.order += 1;
    this.seek();
  }

  /** Moves on, and from now on also past tasks that need as much memory and disk as this one. */
  skipAllAsLarge(): void {
    this.bounds.tooLarge = this.current?.spec;
    this.skip();
  }

  /** From now on passes over tasks that need more than this, the one under the cursor included. */
  skipAllBeyond(space: Space): void {
    this.bounds.space = space;
    this.seek();
  }

  /** Moves on, and from now on also past tasks for which this is not enough. */
  skipAllWithout(room: Room): void {
    this.bounds.space = room;
    this.bounds.footprintBytes = room.footprintBytes;
    this.skip();
  }

  /** As `skipAllAsLarge`, but it still stops at tasks whose limit is within the gap. */
  skipAllLongerThan(gapUs: number): void {
    this.bounds.tooLong = this.current?.spec;
    this.bounds.gapUs = gapUs;
    this.skip();
  }

  /** As `skipAllBeyond`, but it still stops at tasks whose limit is within the gap last given. */
  skipAllLongBeyond(space: Space): void {
    this.bounds.spaceIfLong = space;
    this.seek();
  }

  private priorityOf(spec: TaskSpec): number {
    if (this.ordering === 'shortest') {
      return -plannedUs(spec);
    }
    return this.ordering === 'priority' ? spec.priority : 0;
  }

  /** Puts the cursor on the first task from its position on. */
  private seek(): void {
    const run = findRun(this.root, this, this.bounds);
    this.current = run;
    if (run === undefined) {
      this.task = NONE;
      return;
    }
    this.order = run.priority === this.priority ? Math.max(run.order, this.order) : run.order;
    this.priority = run.priority;
    this.task = run.task + (this.order - run.order);
  }

  private removeFrom(run: Run, order: number): void {
    const before = order - run.order;
    const after = run.count - before - 1;
    if (run.count === 1) {
      this.root = removeRun(this.root, run);
      this.newest = this.newest === run ? undefined : this.newest;
    } else if (before === 0) {
      dropFirstTask(run);
    } else {
      run.count = before;
      if (after > 0) {
        this.root = insertRun(
          this.root,
          newRun(run.task + before + 1, run.spec, run.priority, order + 1, after, run.footprintBytes),
        );
      }
    }
  }
}
