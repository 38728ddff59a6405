import type { PoolReport } from '../../../src/elastic/io.js';
import type { TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { ReplicaBelief, WorkerBelief } from '../../../src/protocol/manager-io.js';
import { REPLICA_BELIEFS, WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import type { TaskSpec } from '../../../src/protocol/task.js';
import { Computations } from '../../scenario/workload/computation-jobs.js';
import type { Workload } from '../../scenario/workload/workload.js';
import { messageCode, RecordKind } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';

/** Passes on the manager's outputs, and nothing of the truth. Taken from the trace, they cost other runs nothing. */
export function reportToPool(trace: Trace, workload: Workload, report: (report: PoolReport) => void): void {
  const computations = new Computations(workload.plans);
  const originals = new Map<TaskId, TaskId>();
  const specOf = (task: TaskId): TaskSpec => workload.spec(originals.get(task) ?? task);

  trace.on(RecordKind.Move, ({ task, code: to, host: worker }) => {
    // A batch client's computations need no worker. Their jobs do.
    if (computations.jobsOf(task) === undefined) {
      report({ kind: 'moved', task, spec: specOf(task), to, worker });
    }
  });
  trace.onCode(RecordKind.Message, messageCode('dispatch'), ({ task, peer: worker, value: cores }) => {
    report({ kind: 'dispatched', task, spec: specOf(task), worker, cores });
  });
  trace.on(RecordKind.Held, ({ task, value: untilUs }) => {
    if (untilUs !== NONE) {
      report({ kind: 'backed-off', task, spec: specOf(task), untilUs });
    }
  });
  trace.on(RecordKind.Recovery, ({ task, detail: original }) => {
    originals.set(task, original);
    report({ kind: 'recovery', task, spec: specOf(task) });
  });
  trace.on(RecordKind.WorkerBelief, ({ host: worker, code }) => {
    report({ kind: 'worker-belief', worker, belief: WORKER_BELIEFS[code] as WorkerBelief['belief'] });
  });
  trace.on(RecordKind.ReplicaBelief, ({ file, host, code }) => {
    report({ kind: 'replica-belief', file, host, belief: REPLICA_BELIEFS[code] as ReplicaBelief['belief'] });
  });
}
