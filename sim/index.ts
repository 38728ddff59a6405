/** biome-ignore-all assist/source/organizeImports: grouped by use. */
// The library. docs/testing.md describes the first group, and docs/schedulers.md and docs/systems.md the others.

// Running a scenario from a test or a script.
export type { Invariant } from './run/api/invariants.js';
export type { ScenarioData } from './run/api/scenario-data.js';
export type { Run, TaskStatus } from './run/api/stepped-run.js';
export type { TraceEntry } from './trace/trace-entry.js';
export { InputError } from './input/input-error.js';
export { simulateFlows } from './world/network/simulate-flows.js';
export { type SimulateOptions, simulate, simulateAsync, startRun } from './run/api/node/simulate.js';
export { type LiveReplay, type ReplayLiveOptions, replayLive } from './run/node/live/replay.js';
export type { Finding, RunResult } from './verdict/result.js';
export type { Verdict } from './scenario/verdicts.js';

// Writing a whole scheduler.
export type { SchedulerPolicy } from './scenario/policy.js';
export type {
  Scheduler,
  SchedulerFactory,
  SchedulerInput,
  SchedulerOutput,
  SchedulerSetup,
  SchedulerTask,
} from './plugins/wire/protocol.js';

// Writing a whole system.
export type { Connection, Host, Message, Submission, System, SystemSetup } from './systems/custom/programs.js';

// Writing a part.
export type { BatchInput, BatchMachine, BatchOutput } from '../src/batch/io.js';
export type { JobMeaning, JobMonitor } from '../src/batch/job-monitor.js';
export type { PoolNaming } from '../src/client/pool-naming.js';
export type { AttemptId, FileId, TaskId, WorkerId } from '../src/protocol/ids.js';
export type { HeldSize } from '../src/protocol/machine.js';
export type { ManagerInput, ManagerMachine, ManagerOutput } from '../src/protocol/manager-io.js';
export type { FileRequest } from '../src/protocol/messages.js';
export type { TaskSpec } from '../src/protocol/task.js';
export type { WorkerInput, WorkerMachine, WorkerOutput } from '../src/protocol/worker-io.js';
export type { History } from '../src/seams/history.js';
export type { Candidates, Placement, WorkerView } from '../src/seams/placement.js';
export type { Offer, Queue, StartOutcome } from '../src/seams/queue.js';
export type { RecoveryPolicy, RetryDecision, Setback, TransferDecision } from '../src/seams/recovery.js';
export type { Admission, CacheStatus, PeerConnections, TransferServer, WorkerCache } from '../src/seams/worker.js';
export type { PoolSettings } from '../src/settings.js';
export type { Part, ReportGauge } from './scenario/part.js';
