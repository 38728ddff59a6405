import { totalCores } from '../../protocol/capacity.js';
import type { AttemptId, TaskId } from '../../protocol/ids.js';
import type { ManagerSink } from '../../protocol/manager-io.js';
import { TaskState } from '../../protocol/task-state.js';
import type { Attempt } from '../records.js';
import { blankAttempt } from '../records.js';
import { exists } from '../replica-table.js';
import type { WorkerRecord } from '../worker-record.js';
import type { JournalEntry } from './entries.js';
import { Journal } from './journal.js';
import type { LastAttempt, RestartParts } from './replay.js';
import { Replay } from './replay.js';

/** Takes the outputs of a replay, which the world has seen already. */
function discarding(nowUs: number): ManagerSink {
  const ignore = (): void => undefined;
  return { nowUs, emit: ignore, move: ignore, work: ignore };
}

/** The old transfers' ids mean nothing to this manager, so it orders each pending copy again. */
function resumeTransfers({ state, transfers }: RestartParts): void {
  for (const replica of state.workers.all.flatMap((worker) => [...worker.replicas.values()])) {
    if (replica.isReady) {
      continue;
    }
    if (exists(replica.file)) {
      transfers.supply(replica);
    } else {
      transfers.discard(replica);
    }
  }
}

/** An attempt of which some parts were never sent, or have ended, cannot succeed. */
function adoptAttempts({ state, outcomes, speculation }: RestartParts, task: TaskId): void {
  const parts = state.attempts.allOf(task);
  const coresOf = (leadId: AttemptId): number =>
    parts.reduce((sum, part) => sum + (part.leadId === leadId ? part.cores : 0), 0);
  const [first] = parts as [Attempt];
  state.ready.adopt(task);
  if (coresOf(first.leadId) < totalCores(first.spec)) {
    outcomes.lose(first, 'unanswered');
  } else if (parts.length === 1) {
    speculation?.launched(first);
  }
}

/** Carries on with a task that had been sent to a worker. */
function resumeAttempt(
  parts: RestartParts,
  task: TaskId,
  { attempt: id, worker: workerId, reason }: LastAttempt,
): void {
  const { state, outcomes, lifecycle } = parts;
  const taskState = state.tasks.state(task);
  const worker = state.workers.get(workerId) as WorkerRecord;
  const ended: Attempt = { ...blankAttempt(state.tasks.spec(task), worker), id, leadId: id, task };
  const hasFailed = reason !== 'none' && reason !== 'straggler';
  if (state.attempts.firstOf(task) !== undefined) {
    adoptAttempts(parts, task);
  } else if (taskState === TaskState.RETRIEVED) {
    lifecycle.end(task, TaskState.DONE, 'none', ended);
  } else if (taskState === TaskState.WAITING_RETRIEVAL && !hasFailed && worker.isConnected) {
    outcomes.collectOutputs(ended);
  } else {
    outcomes.retry(ended, hasFailed ? reason : 'worker-lost');
  }
}

function resumeTasks(parts: RestartParts, { unfinished, successes }: Replay): void {
  const { state, lifecycle, outcomes } = parts;
  const unadmitted: TaskId[] = [];
  for (const [task, lastAttempt] of unfinished) {
    const taskState = state.tasks.state(task);
    if (taskState < TaskState.READY) {
      unadmitted.push(task);
      continue;
    }
    lifecycle.keepThrottleSlot(task);
    if (taskState === TaskState.READY) {
      state.ready.enqueue(task);
    } else {
      resumeAttempt(parts, task, lastAttempt as LastAttempt);
    }
  }
  for (const result of successes.values()) {
    outcomes.result(result);
  }
  lifecycle.readmit(unadmitted);
}

/**
 * Replays the journal, takes the next epoch, and picks up whatever was under way. The manager then believes what it
 * did before the crash, and the workers' heartbeats put that right as they do after any fault.
 */
export function boot(parts: RestartParts, entries: readonly JournalEntry[], sink: ManagerSink): void {
  const { state } = parts;
  const replay = new Replay(parts);
  sink.work('journal-replay', entries.length);
  state.outbox.sink = discarding(sink.nowUs);
  for (const entry of entries) {
    replay.apply(entry);
  }

  const journal = new Journal(replay.lastEpoch + 1);
  journal.target = sink;
  journal.write({ kind: 'epoch', epoch: journal.epoch });
  state.journal = journal;
  state.outbox.sink = journal;
  for (const worker of replay.excluded) {
    journal.emit({ kind: 'worker-belief', worker, belief: 'readmitted' });
  }
  parts.membership.awaitReports();
  resumeTransfers(parts);
  resumeTasks(parts, replay);
}
