import type { WorkerConfig } from '../scenario/scenario.js';
import type { Workload } from '../scenario/workload/workload.js';

/** The tasks, files and workers that exist. What a user's code names is checked against it. */
export interface Roster {
  readonly workload: Pick<Workload, 'taskCount' | 'files' | 'taskName' | 'findTask' | 'fileName'>;
  readonly workers: readonly Pick<WorkerConfig, 'name'>[];
}
