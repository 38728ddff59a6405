import type { TaskId } from '../protocol/ids.js';
import { plannedUs, type TaskSpec } from '../protocol/task.js';
import type { Space } from '../seams/queue.js';

export interface Position {
  priority: number;
  order: number;
}

export function precedes(left: Position, right: Position): boolean {
  return left.priority === right.priority ? left.order < right.order : left.priority > right.priority;
}

/**
 * Consecutive tasks with one spec, as a node of a treap ordered by priority and then by submission. A bag of a million
 * tasks is one node. Each node knows the least demands below it, so that a search can pass over whole subtrees.
 */
export interface Run extends Position {
  task: TaskId;
  count: number;
  readonly spec: TaskSpec;
  /** `Obstacle.footprintBytes`, or 0 for tasks that have met no obstacle. */
  readonly footprintBytes: number;
  readonly heapWeight: number;
  left: Run | undefined;
  right: Run | undefined;
  leastMemoryBytes: number;
  leastDiskBytes: number;
  leastLimitUs: number;
  leastFootprintBytes: number;
}

/** Balances the treap as a random draw would, without using one. */
export function scatter(order: number): number {
  const mixed = Math.imul(order ^ (order >>> 16), 0x45d9f3b);
  return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 2;
}

export function newRun(
  task: TaskId,
  spec: TaskSpec,
  priority: number,
  order: number,
  count: number,
  footprintBytes: number,
): Run {
  return {
    task,
    priority,
    order,
    count,
    spec,
    footprintBytes,
    heapWeight: scatter(order),
    left: undefined,
    right: undefined,
    leastMemoryBytes: spec.memoryBytes,
    leastDiskBytes: spec.diskBytes,
    leastLimitUs: plannedUs(spec),
    leastFootprintBytes: footprintBytes,
  };
}

function link(run: Run, left: Run | undefined, right: Run | undefined): Run {
  run.left = left;
  run.right = right;
  run.leastMemoryBytes = run.spec.memoryBytes;
  run.leastDiskBytes = run.spec.diskBytes;
  run.leastLimitUs = plannedUs(run.spec);
  run.leastFootprintBytes = run.footprintBytes;
  absorbLeast(run, left);
  absorbLeast(run, right);
  return run;
}

function absorbLeast(run: Run, child: Run | undefined): void {
  if (child !== undefined) {
    run.leastMemoryBytes = Math.min(run.leastMemoryBytes, child.leastMemoryBytes);
    run.leastDiskBytes = Math.min(run.leastDiskBytes, child.leastDiskBytes);
    run.leastLimitUs = Math.min(run.leastLimitUs, child.leastLimitUs);
    run.leastFootprintBytes = Math.min(run.leastFootprintBytes, child.leastFootprintBytes);
  }
}

export function insertRun(root: Run | undefined, run: Run): Run {
  if (root === undefined) {
    return run;
  }
  if (precedes(run, root)) {
    const child = insertRun(root.left, run);
    return child.heapWeight > root.heapWeight
      ? link(child, child.left, link(root, child.right, root.right))
      : link(root, child, root.right);
  }
  const child = insertRun(root.right, run);
  return child.heapWeight > root.heapWeight
    ? link(child, link(root, root.left, child.left), child.right)
    : link(root, root.left, child);
}

function join(earlier: Run | undefined, later: Run | undefined): Run | undefined {
  if (earlier === undefined || later === undefined) {
    return earlier ?? later;
  }
  return earlier.heapWeight > later.heapWeight
    ? link(earlier, earlier.left, join(earlier.right, later))
    : link(later, join(earlier, later.left), later.right);
}

export function removeRun(root: Run | undefined, run: Run): Run | undefined {
  if (root === undefined || root === run) {
    return join(run.left, run.right);
  }
  return precedes(run, root)
    ? link(root, removeRun(root.left, run), root.right)
    : link(root, root.left, removeRun(root.right, run));
}

function reaches(run: Run, { priority, order }: Position): boolean {
  return run.priority === priority ? order < run.order + run.count : run.priority < priority;
}

export function runHolding(root: Run | undefined, position: Position): Run | undefined {
  let run = root;
  while (run !== undefined && (precedes(position, run) || !reaches(run, position))) {
    run = precedes(position, run) ? run.left : run.right;
  }
  return run;
}

export function firstRun(root: Run | undefined): Run | undefined {
  let run = root;
  while (run?.left !== undefined) {
    run = run.left;
  }
  return run;
}

/** What a search passes over. */
export interface Bounds {
  /** Tasks that need more memory or more disk than this. */
  space: Space | undefined;
  /** Tasks that need as much memory and disk as this one. */
  tooLarge: TaskSpec | undefined;
  /** Tasks that need as much memory and disk as this one, unless their limit is within `gapUs`. */
  tooLong: TaskSpec | undefined;
  /** Tasks that need more memory or more disk than this, unless their limit is within `gapUs`. */
  spaceIfLong: Space | undefined;
  gapUs: number;
  /** Tasks with a larger footprint than this. */
  footprintBytes: number;
}

function isSmaller(memoryBytes: number, diskBytes: number, than: TaskSpec | undefined): boolean {
  return than === undefined || memoryBytes < than.memoryBytes || diskBytes < than.diskBytes;
}

function fits(memoryBytes: number, diskBytes: number, space: Space | undefined): boolean {
  return space === undefined || (memoryBytes <= space.memoryBytes && diskBytes <= space.diskBytes);
}

function isWithin(bounds: Bounds, memoryBytes: number, diskBytes: number, limitUs: number): boolean {
  return (
    fits(memoryBytes, diskBytes, bounds.space) &&
    isSmaller(memoryBytes, diskBytes, bounds.tooLarge) &&
    (limitUs <= bounds.gapUs ||
      (isSmaller(memoryBytes, diskBytes, bounds.tooLong) && fits(memoryBytes, diskBytes, bounds.spaceIfLong)))
  );
}

/** The first run that reaches `from` and is within the bounds. */
export function findRun(root: Run | undefined, from: Position, bounds: Bounds): Run | undefined {
  if (
    root === undefined ||
    root.leastFootprintBytes > bounds.footprintBytes ||
    !isWithin(bounds, root.leastMemoryBytes, root.leastDiskBytes, root.leastLimitUs)
  ) {
    return undefined;
  }
  const earlier = precedes(from, root) ? findRun(root.left, from, bounds) : undefined;
  if (earlier !== undefined) {
    return earlier;
  }
  const spec = root.spec;
  if (
    reaches(root, from) &&
    root.footprintBytes <= bounds.footprintBytes &&
    isWithin(bounds, spec.memoryBytes, spec.diskBytes, plannedUs(spec))
  ) {
    return root;
  }
  return findRun(root.right, from, bounds);
}
