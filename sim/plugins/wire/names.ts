import { type FileId, type HostId, MANAGER, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import type { Roster } from '../roster.js';

/** Between the world's ids and the names that a user's scheduler goes by. */
export class Names {
  private readonly workerIds: ReadonlyMap<string, WorkerId>;
  /** Of the tasks and files that the scheduler has been told of. */
  private readonly taskIds: Map<string, TaskId> = new Map();
  private readonly fileIds: Map<string, FileId> = new Map();
  /** By id. A name that is made once is also hashed only once. */
  private readonly taskNames: string[] = [];
  private readonly fileNames: string[] = [];
  private copyCount: number = 0;

  constructor(private readonly roster: Roster) {
    this.workerIds = new Map(roster.workers.map(({ name }, id) => [name, id]));
  }

  task(task: TaskId): string {
    return this.taskNames[task] ?? this.roster.workload.taskName(task);
  }

  host(host: HostId): string {
    return host === MANAGER ? 'manager' : (this.roster.workers[host]?.name as string);
  }

  file(file: FileId): string {
    let name = this.fileNames[file];
    if (name === undefined) {
      name = this.roster.workload.fileName(file);
      this.fileNames[file] = name;
      this.fileIds.set(name, file);
    }
    return name;
  }

  introduceTask(task: TaskId): string {
    const name = this.task(task);
    this.taskNames[task] = name;
    this.taskIds.set(name, task);
    return name;
  }

  introduceCopy(name: string): TaskId {
    const task = this.roster.workload.taskCount + this.copyCount++;
    this.taskNames[task] = name;
    this.taskIds.set(name, task);
    return task;
  }

  taskId(name: unknown): TaskId | undefined {
    return this.taskIds.get(name as string);
  }

  workerId(name: unknown): WorkerId | undefined {
    return this.workerIds.get(name as string);
  }

  fileId(name: unknown): FileId | undefined {
    return this.fileIds.get(name as string);
  }
}
