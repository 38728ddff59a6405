import { NONE } from '../../../src/protocol/ids.js';
import { DEFAULT_POOL, type FileSpec, type TaskSpec } from '../../../src/protocol/task.js';
import { type History, type LoggedFile, type LoggedTask, needOf } from '../../scenario/logs/history.js';
import type { RunFacts } from '../../verdict/ledger/facts.js';

function positionsOf<Item>(items: readonly Item[]): (item: Item | undefined) => number {
  const positions = new Map<Item | undefined, number>(items.map((item, position) => [item, position]));
  return (item): number => positions.get(item) ?? NONE;
}

/** A history as the ledger and the stories know a run: with dense numbers, and recovery tasks numbered last. */
export class LogFacts implements RunFacts {
  readonly isFromLog: true = true;
  // A log does not show its scheduler's timeouts, and no rule for logs needs them.
  readonly stallThresholdUs: number = Infinity;
  readonly healingUs: number = Infinity;
  readonly harmlessDelayUs: number = 0;
  readonly idleThresholdUs: number = Infinity;
  readonly cancelReachesUs: number = Infinity;
  readonly managerLagUs: number = Infinity;
  readonly cancelGraceUs: number = Infinity;
  readonly workload: RunFacts['workload'] & { findTask(name: string): number | undefined };
  readonly workers: RunFacts['workers'];
  readonly taskNumber: (task: LoggedTask | undefined) => number;
  readonly fileNumber: (file: LoggedFile | undefined) => number;

  constructor({ tasks, recoveryTasks, files, workers }: History) {
    this.taskNumber = positionsOf([...tasks, ...recoveryTasks]);
    this.fileNumber = positionsOf(files);
    this.workers = workers.map(({ name, capacity }) => ({ name, capacity, features: [] }));
    this.workload = {
      taskCount: tasks.length,
      files: files.map(({ bytes, producer, isReturned }, id) => {
        return { id, bytes, producer: this.taskNumber(producer), readers: 0, returned: isReturned };
      }),
      plans: [],
      spec: (task): TaskSpec => this.specOf(tasks[task] as LoggedTask),
      taskName: (task): string => tasks[task]?.id ?? '',
      fileName: (file): string => files[file]?.name ?? '',
      findTask: (name): number | undefined => {
        const task = tasks.findIndex(({ id }) => id === name);
        return task < 0 ? undefined : task;
      },
    };
  }

  private specOf(task: LoggedTask): TaskSpec {
    const fileSpecOf = (file: LoggedFile): FileSpec => this.workload.files[this.fileNumber(file)] as FileSpec;
    const inputs = task.inputs.map(fileSpecOf);
    const producers = new Set(inputs.map(({ producer }) => producer).filter((producer) => producer !== NONE));
    const { cores, memoryBytes, diskBytes, gpus } = needOf(task);
    return {
      cores,
      memoryBytes,
      diskBytes,
      gpus,
      workers: 1,
      features: [],
      limitUs: Infinity,
      inputs,
      outputs: task.outputs.map(fileSpecOf),
      after: [...producers].map((first) => ({ first, count: 1, on: 'success', paired: false })),
      array: undefined,
      priority: 0,
      stage: 0,
      pool: task.user ?? DEFAULT_POOL,
    };
  }
}
