import type { TaskId } from '../../../../src/protocol/ids.js';
import type { Dependency, DependencyCondition } from '../../../../src/protocol/task.js';
import { append, takeAll } from '../../../../src/support/maps.js';

type OnSettled = (holds: boolean) => void;

interface Watch {
  readonly on: DependencyCondition;
  openCount: number;
  hasFailure: boolean;
  holds: boolean | undefined;
  readonly listeners: OnSettled[];
}

function verdictOf({ on, openCount, hasFailure }: Watch): boolean | undefined {
  if (on === 'success' && hasFailure) {
    return false;
  }
  return openCount > 0 ? undefined : on !== 'failure' || hasFailure;
}

/** Says when a dependency holds, or never can. The tasks of an array share a watch, so they cost their sum. */
export class DependencyWatch {
  private readonly successes: Map<TaskId, boolean> = new Map();
  private readonly watches: WeakMap<Dependency, Watch> = new WeakMap();
  private readonly byParent: Map<TaskId, Watch[]> = new Map();

  /** It calls back at once if that is known already. */
  watch(dependency: Dependency, onSettled: OnSettled): void {
    const watch = this.watches.get(dependency) ?? this.open(dependency);
    if (watch.holds === undefined) {
      watch.listeners.push(onSettled);
    } else {
      onSettled(watch.holds);
    }
  }

  taskEnded(task: TaskId, hasSucceeded: boolean): void {
    this.successes.set(task, hasSucceeded);
    for (const watch of takeAll(this.byParent, task)) {
      watch.openCount -= 1;
      watch.hasFailure ||= !hasSucceeded;
      watch.holds ??= verdictOf(watch);
      for (const listener of watch.holds === undefined ? [] : watch.listeners.splice(0)) {
        listener(watch.holds as boolean);
      }
    }
  }

  private open(dependency: Dependency): Watch {
    const { first, count, on } = dependency;
    const watch: Watch = { on, openCount: 0, hasFailure: false, holds: undefined, listeners: [] };
    for (let parent = first; parent < first + count; parent++) {
      watch.hasFailure ||= this.successes.get(parent) === false;
      if (!this.successes.has(parent)) {
        watch.openCount += 1;
        append(this.byParent, parent, watch);
      }
    }
    watch.holds = verdictOf(watch);
    this.watches.set(dependency, watch);
    return watch;
  }
}
