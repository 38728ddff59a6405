import { getOrCreate } from '../../../src/support/maps.js';
import { valueAt } from '../../input/data-document.js';
import { placeOfRun, pointCount, runCount } from './grid.js';
import { figureOf, type RowSource, type RunRow } from './row.js';
import { type Sweep, scenarioAt } from './sweep.js';

/** Each counts one way in which work is left undone. */
export const UNDONE_COUNTS = ['tasksFailed', 'tasksCancelled', 'tasksUnfinished', 'droppedRecords'] as const;
export type UndoneCount = (typeof UNDONE_COUNTS)[number];

/** How far a run falls short of the one that finishes the most of the same work, under the same seed. */
export interface Shortfall {
  readonly tasks: number;
  readonly bestRun: number;
}

/** Which of its files' jobs a point asks for. Those that it leaves out on purpose are not work left undone. */
function selectionAt(sweep: Sweep, point: number): string {
  const files = Object.values(scenarioAt(sweep, point).workload ?? []).filter((source) => valueAt(source, ['file']));
  const choices = [['sha256'], ['window'], ['options', 'cluster']];
  return JSON.stringify(files.map((source) => choices.map((path) => valueAt(source, path))));
}

/**
 * Finds the runs that finish fewer tasks than another that was given the same work: the same seed, the same part of the
 * same files, and as many tasks, with those that an import dropped. So a smaller bag leaves nothing undone.
 */
export class UndoneWork {
  private readonly selections: readonly number[];
  private readonly best: Map<string, { readonly run: number; readonly done: number }> = new Map();

  constructor(
    private readonly sweep: Sweep,
    rowOf: RowSource,
  ) {
    const numbers = new Map<string, number>();
    this.selections = Array.from({ length: pointCount(sweep.axes) }, (_, point) =>
      getOrCreate(numbers, selectionAt(sweep, point), () => numbers.size),
    );
    for (let run = 0; run < runCount(sweep); run++) {
      const row = rowOf(run);
      const [work, done] = [this.workOf(row), this.doneIn(row)];
      if (done !== null && done > (this.best.get(work)?.done ?? -1)) {
        this.best.set(work, { run, done });
      }
    }
  }

  /** Undefined for a run with no result. */
  shortfallOf(row: RunRow): Shortfall | undefined {
    const [best, done] = [this.best.get(this.workOf(row)), this.doneIn(row)];
    return best === undefined || done === null ? undefined : { tasks: best.done - done, bestRun: best.run };
  }

  private doneIn(row: RunRow): number | null {
    return figureOf(this.sweep, row, 'tasksDone');
  }

  private workOf(row: RunRow): string {
    const { point, seed } = placeOfRun(this.sweep, row.run);
    const given = (figureOf(this.sweep, row, 'tasksTotal') ?? 0) + (figureOf(this.sweep, row, 'droppedRecords') ?? 0);
    return `${this.selections[point]} ${seed} ${given}`;
  }
}
