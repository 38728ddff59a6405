import { getOrCreate } from '../../../src/support/maps.js';
import type { TraceEntry } from '../../trace/trace-entry.js';

interface TaskAttempts {
  readonly byId: Map<number, number>;
  count: number;
}

function idOf(entry: TraceEntry): number | undefined {
  return entry.kind === 'message' && entry.task !== undefined ? entry.id : entry.attempt;
}

/** The trace numbers attempts across the run, and each rank apart. A story counts each task's own, from 1. */
export class AttemptNumbers {
  private readonly byTask: Map<string | undefined, TaskAttempts> = new Map();

  constructor(entries: readonly TraceEntry[]) {
    for (const entry of entries) {
      const attempts = getOrCreate(this.byTask, entry.task, () => ({ byId: new Map<number, number>(), count: 0 }));
      const id = idOf(entry);
      attempts.count += entry.kind === 'move' && entry.to === 'RUNNING' ? 1 : 0;
      if (id !== undefined && !attempts.byId.has(id)) {
        attempts.byId.set(id, Math.max(1, attempts.count));
      }
    }
  }

  /** The entry as a story tells it. */
  renumber(entry: TraceEntry): TraceEntry {
    const id = idOf(entry);
    const number = id === undefined ? undefined : this.byTask.get(entry.task)?.byId.get(id);
    return number === undefined ? entry : { ...entry, [entry.kind === 'message' ? 'id' : 'attempt']: number };
  }
}
