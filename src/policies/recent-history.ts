import type { TaskId } from '../protocol/ids.js';
import type { HeldSize } from '../protocol/machine.js';
import type { SeamContext } from '../seams/context.js';
import type { History } from '../seams/history.js';

/** A ring of the latest tasks. The one that has just ended is the newest, so an insert is one step. */
export class RecentHistory implements History {
  private readonly ring: TaskId[] = [];
  private readonly limit: number;
  private inserted: number = 0;

  constructor(private readonly context: SeamContext) {
    this.limit = context.settings.historyLimit;
  }

  insert(task: TaskId): void {
    this.context.countWork('history-insert', 1);
    this.ring[this.inserted % this.limit] = task;
    this.inserted += 1;
  }

  newestFirst(limit: number): TaskId[] {
    const length = Math.min(limit, this.limit, this.inserted);
    return Array.from({ length }, (_, age) => this.ring[(this.inserted - 1 - age) % this.limit] as TaskId);
  }

  sizes(): readonly HeldSize[] {
    return [{ label: 'history', size: Math.min(this.inserted, this.limit), cap: this.limit }];
  }
}
