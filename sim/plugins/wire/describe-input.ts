import type { ManagerSetup } from '../../../src/manager/manager.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { Heartbeat, Result } from '../../../src/protocol/messages.js';
import type { Names } from './names.js';
import { PROTOCOL_VERSION, type SchedulerInput, type SchedulerResult, type SchedulerSetup } from './protocol.js';

const SEED_RANGE = 0x1_0000_0000;

function orNull(amount: number): number | null {
  return amount === Infinity ? null : amount;
}

export function describeSetup({ settings, random }: ManagerSetup): SchedulerSetup {
  return {
    protocol: PROTOCOL_VERSION,
    seed: Math.floor(random() * SEED_RANGE),
    requestTimeoutUs: Math.min(settings.requestTimeoutUs, Number.MAX_SAFE_INTEGER),
    heartbeatIntervalUs: Math.min(settings.heartbeat.intervalUs, Number.MAX_SAFE_INTEGER),
    heartbeatTimeoutUs: Math.min(settings.heartbeat.timeoutUs, Number.MAX_SAFE_INTEGER),
  };
}

function describeResult({ worker, task, attempt, outcome, file }: Result, names: Names): SchedulerResult {
  const result = { worker: names.host(worker), task: names.task(task), attempt, outcome };
  return file === NONE ? result : { ...result, file: names.file(file) };
}

export function describeNewResult(result: Result, names: Names, nowUs: number): SchedulerInput {
  const { worker, task, attempt, outcome, file } = describeResult(result, names);
  return file === undefined
    ? { kind: 'result', worker, task, attempt, outcome, nowUs }
    : { kind: 'result', worker, task, attempt, outcome, file, nowUs };
}

export function describeJoin({ worker, capacity, features }: Heartbeat, names: Names, nowUs: number): SchedulerInput {
  return {
    kind: 'worker-joined',
    worker: names.host(worker),
    cores: capacity.cores,
    memoryBytes: orNull(capacity.memoryBytes),
    diskBytes: orNull(capacity.diskBytes),
    gpus: capacity.gpus,
    features: [...features],
    nowUs,
  };
}

export function describeHeartbeat(heartbeat: Heartbeat, names: Names, nowUs: number): SchedulerInput {
  return {
    kind: 'heartbeat',
    worker: names.host(heartbeat.worker),
    sentAtUs: heartbeat.sentAtUs,
    draining: heartbeat.draining,
    attempts: heartbeat.attempts.map(({ task, attempt }) => ({ task: names.task(task), attempt })),
    results: heartbeat.recentResults.map((result) => describeResult(result, names)),
    files: heartbeat.files.map((file) => names.file(file)),
    awaitedFiles: heartbeat.awaitedFiles.map((file) => names.file(file)),
    transfers: [...heartbeat.transfers],
    nowUs,
  };
}
