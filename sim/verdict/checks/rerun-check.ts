import type { AttemptId, TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { formatDuration } from '../../input/text/quantities.js';
import type { SchedulerPolicy } from '../../scenario/policy.js';
import type { TraceRecord } from '../../trace/record.js';
import { RecordKind, reasonCode, SUCCESS_CODE } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { SentAttempts } from './sent-attempts.js';
import { Mark } from './sent-attempts.js';
import type { LastTimes, Troubles } from './troubles.js';
import type { Violations } from './violations.js';
import type { Waste } from './waste/waste.js';

/** The reasons for which a scheduler may give an attempt up by its own judgement, and has then said so. */
const STRAGGLER = reasonCode('straggler');
const UNANSWERED = reasonCode('unanswered');

/** An attempt that was given up though nothing was wrong with it. */
interface Abandoned {
  readonly attempt: AttemptId;
  readonly atUs: number;
  /** The worker on which a later attempt has succeeded. */
  laterSuccessOn: WorkerId;
}

/**
 * Judges each task that is sent again: a failure, a loss or a declared speculation must account for it. Otherwise an
 * attempt that was killed or had succeeded is waste, and one that was left to succeed beside its successor breaks a
 * safety rule, unless anything at all was lost.
 */
export class RerunCheck {
  private readonly lastReasons: Map<TaskId, number> = new Map();
  private readonly abandoned: Map<TaskId, Abandoned> = new Map();
  /** Killed for no reason, with their processes still to end, or to start if the dispatch is late. */
  private readonly dying: Set<AttemptId> = new Set();

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
    private readonly waste: Waste,
    private readonly attempts: SentAttempts,
    private readonly troubles: Troubles,
    private readonly policy: SchedulerPolicy,
  ) {
    const { trace } = ledger;
    trace.onCode(RecordKind.Move, TaskState.READY, ({ task, reason, detail: from }) => {
      if (from >= TaskState.RUNNING) {
        this.lastReasons.set(task, reason);
      }
    });
    trace.onCode(RecordKind.Move, TaskState.RUNNING, (record) => {
      if (record.detail === TaskState.READY && attempts.wasSent(record.task)) {
        this.sentAgain(record);
      }
    });
    trace.on(RecordKind.ProcessEnded, (record) => {
      if (this.abandoned.size + this.dying.size > 0) {
        this.processEnded(record);
      }
    });
  }

  private sentAgain({ task, timeUs, reason }: TraceRecord): void {
    const { attempts } = this;
    const round = attempts.roundOf(task);
    const lead = round.at(-1) as AttemptId;
    const reasons = [reason, this.lastReasons.get(task)];
    this.lastReasons.delete(task);
    // A busy manager may start its timeout long before the dispatch leaves it.
    const isByJudgement =
      reasons.includes(STRAGGLER) || (reasons.includes(UNANSWERED) && this.ledger.facts.managerLagUs > 0);
    if (isByJudgement || round.some((attempt) => attempts.has(attempt, Mark.Failed))) {
      return;
    }
    if (!attempts.has(lead, Mark.Killed) && !this.followsLoss(task, round, this.troubles.losses)) {
      this.abandoned.set(task, { attempt: lead, atUs: timeUs, laterSuccessOn: NONE });
    } else if (this.policy.preempts === true || this.mayBeUnhealthy(task, round, timeUs)) {
      return;
    } else if (round.every((attempt) => attempts.has(attempt, Mark.Succeeded))) {
      this.reportRerun(lead, timeUs);
    } else if (attempts.has(lead, Mark.Killed)) {
      this.killed(task, round, timeUs);
    }
  }

  /** News takes this long to reach the scheduler, so what came shortly before a dispatch may still undo it. */
  private since(round: readonly AttemptId[]): number {
    const { cancelGraceUs, managerLagUs } = this.ledger.facts;
    return this.attempts.sentUs.get(round.at(-1) as AttemptId) - cancelGraceUs - managerLagUs;
  }

  private followsLoss(task: TaskId, round: readonly AttemptId[], losses: LastTimes): boolean {
    const { troubles } = this;
    const workers = round.map((attempt) => this.attempts.workers.get(attempt));
    const sinceUs = this.since(round);
    // Its inputs may have been on any worker.
    return (
      (this.ledger.spec(task).inputs.length > 0 && losses.anyUs >= sinceUs) ||
      workers.some((worker) => !troubles.isSound(worker) || losses.of(worker) >= sinceUs)
    );
  }

  /** It may have been out of touch, lost a file, outlasted what it asked for, or been on a worker that fails or is slow. */
  private mayBeUnhealthy(task: TaskId, round: readonly AttemptId[], nowUs: number): boolean {
    const { troubles, attempts } = this;
    const { limitUs, estimateUs = Infinity, inputs, outputs } = this.ledger.spec(task);
    const isSuspect = (worker: WorkerId): boolean =>
      troubles.isSlowed(worker) || troubles.failures.of(worker) >= this.since(round);
    return (
      this.followsLoss(task, round, troubles.contactLosses) ||
      (inputs.length + outputs.length > 0 && troubles.fileLosses.anyUs >= this.since(round)) ||
      (inputs.length > 0 && this.mayAwaitLostFetch(round)) ||
      nowUs - attempts.sentUs.get(round.at(-1) as AttemptId) >= Math.min(limitUs, estimateUs) ||
      round.some((attempt) => isSuspect(attempts.workers.get(attempt)))
    );
  }

  /** A rank that never started may have shared a fetch that was lost before it was sent. */
  private mayAwaitLostFetch(round: readonly AttemptId[]): boolean {
    const sinceUs = this.since(round) - this.ledger.facts.stallThresholdUs;
    return this.troubles.fileLosses.anyUs >= sinceUs && round.some((attempt) => !this.attempts.has(attempt, Mark.Ran));
  }

  private killed(task: TaskId, round: readonly AttemptId[], nowUs: number): void {
    for (const attempt of round) {
      if (this.attempts.has(attempt, Mark.Runs) || !this.attempts.has(attempt, Mark.Ran)) {
        this.dying.add(attempt);
      } else {
        this.reportKill(attempt, this.ledger.tasks.ranUs.get(task), nowUs);
      }
    }
  }

  private reportRerun(attempt: AttemptId, timeUs: number): void {
    const { names, tasks } = this.ledger;
    const task = this.attempts.tasks.get(attempt);
    const worker = names.host(this.attempts.workers.get(attempt));
    this.waste.report('needless-rerun', {
      task,
      timeUs,
      lostCoreUs: tasks.ranUs.get(task) * this.attempts.cores.get(attempt),
      message: `${names.task(task)} was sent again, though it had succeeded on ${worker}.`,
      evidence: [`${worker} had stayed in touch. Even if the result was lost, each of its heartbeats repeated it.`],
      details: { worker },
    });
  }

  private reportKill(attempt: AttemptId, ranUs: number, timeUs: number): void {
    const { names } = this.ledger;
    const task = this.attempts.tasks.get(attempt);
    const worker = names.host(this.attempts.workers.get(attempt));
    this.waste.report('needless-kill', {
      task,
      timeUs,
      lostCoreUs: ranUs * this.attempts.cores.get(attempt),
      message: `${names.task(task)} was killed on ${worker} after running for ${formatDuration(ranUs)}, and sent again.`,
      evidence: [`Since it was sent, ${worker} had stayed in touch, and no attempt there had failed.`],
      details: { worker },
    });
  }

  private processEnded({ task, id, host, detail: rank, reason, value: ranUs, timeUs }: TraceRecord): void {
    if (this.dying.delete(id)) {
      this.reportKill(id, ranUs, timeUs);
    }
    const abandoned = this.abandoned.get(task);
    if (abandoned === undefined || reason !== SUCCESS_CODE || rank > 0) {
      return;
    }
    abandoned.laterSuccessOn = id === abandoned.attempt ? abandoned.laterSuccessOn : host;
    if (abandoned.laterSuccessOn !== NONE && this.attempts.has(abandoned.attempt, Mark.Succeeded)) {
      const { names } = this.ledger;
      const workers = [this.attempts.workers.get(abandoned.attempt), abandoned.laterSuccessOn].map(names.host);
      const message = `${names.task(task)} succeeded twice: on ${workers[0]}, and on ${workers[1]}.`;
      this.abandoned.delete(task);
      this.violations.report('succeeded-twice', task, timeUs, message, { workers }, [
        `It was sent again at ${formatDuration(abandoned.atUs)}, though nothing had failed or been lost, and not as a speculative copy.`,
      ]);
    }
  }
}
