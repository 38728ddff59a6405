import type { FileId, TaskId } from '../../../src/protocol/ids.js';
import type { FileSpec, TaskSpec } from '../../../src/protocol/task.js';
import type { Place } from '../../input/data-document.js';
import type { Catalog } from './catalog.js';
import { type NameTable, runHolding } from './name-table.js';
import type { TaskBlock } from './task-block.js';
import type { ClientPlan, Workload } from './workload.js';

/** A workload whose tasks lie in consecutive blocks. */
export class BlockWorkload implements Workload {
  readonly taskCount: number;
  readonly files: readonly FileSpec[];
  readonly plans: readonly ClientPlan[];
  readonly cancels: Workload['cancels'];
  readonly histories: Workload['histories'];
  private readonly taskNames: NameTable;
  private readonly fileNames: NameTable;

  constructor(
    readonly blocks: readonly TaskBlock[],
    catalog: Catalog,
    readonly imports: Workload['imports'],
  ) {
    this.taskCount = catalog.taskNames.size;
    this.files = catalog.files;
    this.plans = blocks.flatMap(({ plan }) => plan ?? []);
    this.cancels = blocks.flatMap(({ cancels }) => cancels);
    this.histories = blocks.flatMap(({ history }) => history ?? []);
    this.taskNames = catalog.taskNames;
    this.fileNames = catalog.fileNames;
  }

  spec(task: TaskId): TaskSpec {
    const { first, specs } = runHolding(this.blocks, task);
    return specs[specs.length === 1 ? 0 : task - first] as TaskSpec;
  }

  countAlike(first: TaskId, most: number): number {
    const block = runHolding(this.blocks, first);
    const spec = this.spec(first);
    let count = block.specs.length === 1 ? Math.min(most, block.first + block.count - first) : 1;
    while (count < most && this.spec(first + count) === spec) {
      count += 1;
    }
    return count;
  }

  durationUs(task: TaskId): number {
    const block = runHolding(this.blocks, task);
    return block.durationUs(task - block.first);
  }

  submitUs(task: TaskId): number {
    const block = runHolding(this.blocks, task);
    return block.submitUs(task - block.first);
  }

  failingRuns(task: TaskId): number {
    const block = runHolding(this.blocks, task);
    return block.failingRuns(task - block.first);
  }

  command(task: TaskId): string | undefined {
    const block = runHolding(this.blocks, task);
    return block.command?.(task - block.first);
  }

  taskName(task: TaskId): string {
    return this.taskNames.nameOf(task);
  }

  findTask(name: string): TaskId | undefined {
    return this.taskNames.find(name);
  }

  fileName(file: FileId): string {
    return this.fileNames.nameOf(file);
  }

  placeOf(task: TaskId, key: string): Place {
    const block = runHolding(this.blocks, task);
    return block.placeOf(task - block.first, key);
  }
}
