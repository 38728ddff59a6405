import type { TaskId } from '../protocol/ids.js';
import { type Dependency, resolveDependency, type TaskSpec } from '../protocol/task.js';
import { isFinal, TaskState } from '../protocol/task-state.js';
import { append, takeAll } from '../support/maps.js';
import type { TaskTable } from './task-table.js';

type DependencyStatus = 'met' | 'waiting' | 'broken';

/** One condition, shared by all who wait for it, so that an array after an array costs their sum. */
interface Gate {
  readonly dependency: Dependency;
  readonly waiters: TaskId[];
  unfinished: number;
  unsuccessful: number;
}

function statusOf({ dependency, unfinished, unsuccessful }: Gate): DependencyStatus {
  if (dependency.on === 'success' && unsuccessful > 0) {
    return 'broken';
  }
  if (unfinished > 0) {
    return 'waiting';
  }
  return dependency.on === 'failure' && unsuccessful === 0 ? 'broken' : 'met';
}

/** Tracks which tasks wait for which. A parent need not have been submitted yet. */
export class Dependencies {
  private readonly gatesByParent: Map<TaskId, Gate[]> = new Map();
  private readonly rangeGates: Map<string, Gate> = new Map();
  private readonly closedGateCounts: Map<TaskId, number> = new Map();

  constructor(
    private readonly tasks: TaskTable,
    private readonly onSettled: (task: TaskId, status: 'met' | 'broken') => void,
  ) {}

  watch(task: TaskId, spec: TaskSpec): DependencyStatus {
    const gates = spec.after.map((dependency) => this.gateFor(resolveDependency(task, spec, dependency)));
    if (gates.some((gate) => statusOf(gate) === 'broken')) {
      return 'broken';
    }
    const closed = gates.filter((gate) => statusOf(gate) === 'waiting');
    if (closed.length === 0) {
      return 'met';
    }
    for (const gate of closed) {
      gate.waiters.push(task);
    }
    this.closedGateCounts.set(task, closed.length);
    return 'waiting';
  }

  taskEnded(task: TaskId, state: TaskState): void {
    if (this.gatesByParent.size > 0) {
      this.parentEnded(task, state);
    }
  }

  private parentEnded(task: TaskId, state: TaskState): void {
    this.closedGateCounts.delete(task);
    for (const gate of takeAll(this.gatesByParent, task)) {
      gate.unfinished -= 1;
      gate.unsuccessful += state === TaskState.DONE ? 0 : 1;
      const status = statusOf(gate);
      if (status !== 'waiting') {
        this.settle(gate.waiters.splice(0), status);
      }
    }
  }

  private settle(waiters: readonly TaskId[], status: 'met' | 'broken'): void {
    for (const waiter of waiters) {
      const closedGates = this.closedGateCounts.get(waiter);
      if (closedGates === undefined) {
        continue;
      }
      if (status === 'met' && closedGates > 1) {
        this.closedGateCounts.set(waiter, closedGates - 1);
      } else {
        this.closedGateCounts.delete(waiter);
        this.onSettled(waiter, status);
      }
    }
  }

  private gateFor(dependency: Dependency): Gate {
    if (dependency.count === 1) {
      return this.newGate(dependency);
    }
    const key = `${dependency.first} ${dependency.count} ${dependency.on}`;
    const gate = this.rangeGates.get(key) ?? this.newGate(dependency);
    this.rangeGates.set(key, gate);
    return gate;
  }

  private newGate(dependency: Dependency): Gate {
    const gate: Gate = { dependency, waiters: [], unfinished: 0, unsuccessful: 0 };
    for (let parent = dependency.first; parent < dependency.first + dependency.count; parent++) {
      const state = this.tasks.state(parent);
      if (!isFinal(state)) {
        gate.unfinished += 1;
        append(this.gatesByParent, parent, gate);
      } else if (state !== TaskState.DONE) {
        gate.unsuccessful += 1;
      }
    }
    return gate;
  }
}
