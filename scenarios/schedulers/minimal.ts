// A small, correct scheduler for tasks that need only cores and one another. minimal.py is the same in Python.
import type { Scheduler, SchedulerInput, SchedulerOutput, SchedulerSetup, SchedulerTask } from 'clustersim';

const SUPPORTED = ['cores', 'stage', 'after', 'limitUs', 'estimateUs', 'priority', 'pool'];
const MAX_TRIES = 20;
const REST_US = 10_000_000;

type Reason = NonNullable<Extract<SchedulerOutput, { kind: 'move' }>['reason']>;

export default function minimal(setup: SchedulerSetup): Scheduler {
  const waiting = new Map<string, SchedulerTask>();
  const ready = new Map<string, { cores: number; triesLeft: number }>();
  const attempts = new Map<number, { task: string; worker: string; cores: number; triesLeft: number; atUs: number }>();
  const succeeded = new Map<string, boolean>();
  const freeCores = new Map<string, number>();
  const resting = new Set<string>();
  let lastAttempt = 0;
  let out: SchedulerOutput[] = [];

  function end(task: string, to: 'DONE' | 'FAILED' | 'CANCELLED', reason?: Reason): void {
    succeeded.set(task, to === 'DONE');
    out.push({ kind: 'move', task, to, reason });
  }

  function finish(attempt: number, outcome: Reason, nowUs: number): void {
    const running = attempts.get(attempt);
    if (running === undefined) {
      return; // A repeated result, or a late one of an attempt that was given up.
    }
    const { task, worker, cores, triesLeft } = running;
    attempts.delete(attempt);
    freeCores.set(worker, (freeCores.get(worker) as number) + cores);
    if (outcome === 'success') {
      end(task, 'DONE');
    } else if (outcome === 'cancelled') {
      end(task, 'CANCELLED', outcome);
    } else if (outcome === 'time-limit' || triesLeft === 0) {
      end(task, 'FAILED', outcome);
    } else {
      ready.set(task, { cores, triesLeft: triesLeft - 1 });
      out.push({ kind: 'move', task, to: 'READY', reason: outcome, triesLeft });
      // Or a broken worker would use up the task's tries in no time.
      resting.add(worker);
      out.push({ kind: 'set-timer', timer: worker, atUs: nowUs + REST_US });
    }
  }

  function giveUp(attempt: number, task: string, worker: string, reason: Reason, nowUs: number): void {
    out.push({ kind: 'kill', attempt, task, worker });
    finish(attempt, reason, nowUs);
  }

  /** A task that this fails may settle another, hence the repeat. */
  function release(): void {
    const endedBefore = succeeded.size;
    for (const [task, { cores, after = [] }] of waiting) {
      if (after.every(({ tasks }) => tasks.every((parent) => succeeded.has(parent)))) {
        waiting.delete(task);
        if (
          after.every(({ on, tasks }) => on === 'end' || tasks.every((t) => succeeded.get(t)) === (on === 'success'))
        ) {
          ready.set(task, { cores, triesLeft: MAX_TRIES - 1 });
          out.push({ kind: 'move', task, to: 'READY' });
        } else {
          end(task, 'FAILED', 'dependency-failed');
        }
      }
    }
    if (succeeded.size > endedBefore) {
      release();
    }
  }

  function dispatch(nowUs: number): void {
    for (const worker of freeCores.keys()) {
      for (const [task, { cores, triesLeft }] of ready) {
        const free = resting.has(worker) ? 0 : (freeCores.get(worker) as number);
        if (free === 0) {
          break;
        }
        if (cores <= free) {
          ready.delete(task);
          freeCores.set(worker, free - cores);
          attempts.set(++lastAttempt, { task, worker, cores, triesLeft, atUs: nowUs });
          out.push({ kind: 'dispatch', task, worker, attempt: lastAttempt });
        }
      }
    }
  }

  function handle(input: SchedulerInput): void {
    const { nowUs } = input;
    if (input.kind === 'submit') {
      const lacking = Object.keys(input.spec).filter((key) => !SUPPORTED.includes(key));
      if (lacking.length > 0) {
        out.push({ kind: 'refuse', message: `it does not support the ${lacking.join(', ')} of ${input.tasks[0]}` });
      }
      for (const task of input.tasks) {
        waiting.set(task, input.spec);
      }
    } else if (input.kind === 'cancel') {
      if (waiting.delete(input.task) || ready.delete(input.task)) {
        end(input.task, 'CANCELLED', 'cancelled');
      }
      for (const [attempt, { task, worker }] of attempts) {
        if (task === input.task) {
          giveUp(attempt, task, worker, 'cancelled', nowUs);
        }
      }
    } else if (input.kind === 'worker-joined') {
      freeCores.set(input.worker, input.cores);
    } else if (input.kind === 'worker-lost') {
      for (const [attempt, { task, worker }] of attempts) {
        if (worker === input.worker) {
          giveUp(attempt, task, worker, 'worker-lost', nowUs);
        }
      }
      freeCores.delete(input.worker);
    } else if (input.kind === 'result') {
      finish(input.attempt, input.outcome, nowUs);
    } else if (input.kind === 'heartbeat') {
      // It repairs what lost messages left wrong: a lost result, a lost kill, and a lost dispatch.
      for (const { attempt, outcome } of input.results) {
        finish(attempt, outcome, nowUs);
      }
      for (const { attempt, task } of input.attempts.filter((held) => !attempts.has(held.attempt))) {
        out.push({ kind: 'kill', attempt, task, worker: input.worker });
      }
      for (const [attempt, { task, worker, atUs }] of attempts) {
        const isOverdue = worker === input.worker && atUs + setup.requestTimeoutUs <= input.sentAtUs;
        if (isOverdue && !input.attempts.some((held) => held.attempt === attempt)) {
          giveUp(attempt, task, worker, 'unanswered', nowUs);
        }
      }
      if (input.draining) {
        freeCores.set(input.worker, -Infinity);
      }
    } else if (input.kind === 'timer') {
      resting.delete(input.timer);
    } else if (input.kind === 'pass') {
      out.push({ kind: 'work', label: 'dependency-scan', steps: waiting.size });
      release();
      dispatch(nowUs);
      out.push({ kind: 'size', label: 'live attempts', size: attempts.size });
    }
  }

  return {
    protocol: 1,
    batchesResults: true,
    step(input: SchedulerInput): SchedulerOutput[] {
      out = [];
      handle(input);
      return out;
    },
  };
}
