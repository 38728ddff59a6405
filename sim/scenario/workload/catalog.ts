import type { TaskId } from '../../../src/protocol/ids.js';
import type { FileSpec } from '../../../src/protocol/task.js';
import type { Place } from '../../input/data-document.js';
import { LIMITS } from '../../input/limits.js';
import { checkFitsInHeap } from '../../input/memory.js';
import { quote } from '../../input/quote.js';
import { formatCount } from '../../input/text/quantities.js';
import { NameTable } from './name-table.js';

/** A file whose readers are still being counted. */
export type OpenFile = Omit<FileSpec, 'readers'> & { readers: number };

export interface TaskRange {
  readonly first: TaskId;
  readonly count: number;
}

/** A source that other tasks can name as a whole. */
export interface NamedSource extends TaskRange {
  /** Of all its tasks. */
  readonly outputs: readonly OpenFile[];
  outputsOf(index: number): readonly OpenFile[];
}

const BUDGETS = {
  tasks: { noun: 'tasks', hint: 'Simulate a part of the work.' },
  distinctTasks: {
    noun: 'tasks that are listed or have their own files, sizes or cancel',
    hint: 'Use a plain bag for some of them, or simulate a part of the work.',
  },
  computationsAndSteps: { noun: 'computations and steps in all', hint: 'Use fewer and larger ones.' },
  loopJobs: { noun: 'jobs in loops', hint: 'Use fewer and larger jobs.' },
  files: { noun: 'files', hint: 'Leave out the outputs that no task reads.' },
  inputsAndDependencies: {
    noun: 'inputs and dependencies in all',
    hint: 'Use "inputEach" or "afterEach" where a task needs only its counterpart.',
  },
} as const;
type Budget = keyof typeof BUDGETS;

/** Every task, file and source that a workload declares. Names may be used before their declaration, so it comes first. */
export class Catalog {
  readonly taskNames: NameTable = new NameTable('');
  readonly fileNames: NameTable = new NameTable('.out');
  readonly files: OpenFile[] = [];
  readonly sources: Map<string, NamedSource> = new Map();
  private readonly spent: Record<Budget | 'workers', number> = {
    workers: 0,
    tasks: 0,
    distinctTasks: 0,
    computationsAndSteps: 0,
    loopJobs: 0,
    files: 0,
    inputsAndDependencies: 0,
  };
  private readonly prefixes: Set<string> = new Set();
  private readonly clientSources: TaskRange[] = [];
  private stageCount = 0;

  constructor(workerCount: number) {
    this.spent.workers = workerCount;
  }

  /** To be called before the memory is taken. */
  spend(budget: Budget, amount: number, place: Place): void {
    this.spent[budget] += amount;
    if (this.spent[budget] > LIMITS[budget]) {
      const { noun, hint } = BUDGETS[budget];
      throw place.error(`the workload has more than the limit of ${formatCount(LIMITS[budget])} ${noun}`, hint);
    }
    checkFitsInHeap(this.spent);
  }

  /** Returns the first of `count` new stages. */
  nextStage(count: number = 1): number {
    this.stageCount += count;
    return this.stageCount - count;
  }

  addSource(name: string, source: NamedSource, place: Place): void {
    if (this.sources.has(name)) {
      throw place.at('name').error(`two sources are named ${quote(name)}`, 'Give each its own name.');
    }
    this.sources.set(name, source);
  }

  /** Adds a source whose client may end a task without telling the manager. */
  addClientSource(name: string, tasks: TaskRange, place: Place): void {
    this.addSource(name, { ...tasks, outputs: [], outputsOf: () => [] }, place);
    this.clientSources.push(tasks);
  }

  checkCanBeAwaited(task: TaskId, name: string, place: Place): void {
    if (this.clientSources.some(({ first, count }) => first <= task && task < first + count)) {
      const problem = `no task can wait for ${quote(name)}: the manager may never hear of a loop's or a computation's tasks`;
      throw place.error(problem, 'Use "at" to start later, or make this task a step of the computation.');
    }
  }

  /** Declares the tasks PREFIX-0, PREFIX-1 and so on, and returns the first. */
  addNumberedTasks(prefix: string, count: number, place: Place): TaskId {
    if (this.prefixes.has(prefix)) {
      const problem = `two sources both have a task ${quote(`${prefix}-0`)}`;
      throw place.at('name').error(problem, 'Give each source its own name.');
    }
    this.prefixes.add(prefix);
    this.spend('tasks', count, place);
    return this.taskNames.addNumbered(prefix, count);
  }

  /** Declares one output for each of the numbered tasks. */
  addNumberedOutputs(
    prefix: string,
    tasks: TaskRange,
    bytes: (index: number) => number,
    returned: boolean,
  ): OpenFile[] {
    const firstFile = this.fileNames.addNumbered(prefix, tasks.count);
    for (let index = 0; index < tasks.count; index++) {
      const producer = tasks.first + index;
      this.files.push({ id: firstFile + index, bytes: bytes(index), producer, readers: 0, returned });
    }
    return this.files.slice(firstFile);
  }

  addFile(name: string, bytes: number, producer: TaskId, returned: boolean): OpenFile {
    const file = { id: this.fileNames.add(name), bytes, producer, readers: 0, returned };
    this.files.push(file);
    return file;
  }

  findFile(name: string): OpenFile | undefined {
    const id = this.fileNames.find(name);
    return id === undefined ? undefined : this.files[id];
  }
}
