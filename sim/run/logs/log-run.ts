import { Engine } from '../../engine/engine.js';
import type { History, LoggedTask } from '../../scenario/logs/history.js';
import { RecordKind, STOP_REASONS, type StopReason, type TraceNames } from '../../trace/record.js';
import { Trace } from '../../trace/trace.js';
import { buildResult } from '../../verdict/build-result.js';
import { Judge } from '../../verdict/checks/judge.js';
import { Ledger } from '../../verdict/ledger/ledger.js';
import type { TaskSummary } from '../../verdict/ledger/task-summary.js';
import type { RunResult } from '../../verdict/result.js';
import type { ObservedRun } from '../observed-run.js';
import { LogFacts } from './log-facts.js';
import { fileThread, TaskTeller, type Thread, type TimedRecord, transferThread, workerThread } from './log-records.js';

/** A thread, and the record of it that is due next. */
interface Cursor {
  readonly thread: Thread;
  next: TimedRecord | undefined;
}

/** A real system's log, played back as trace records through the ledger and the checks of a simulated run. */
export class LogRun implements ObservedRun {
  /** Merges the threads by time. */
  private readonly engine: Engine = new Engine();
  readonly trace: Trace = new Trace(this.engine);
  private readonly facts: LogFacts;
  private readonly ledger: Ledger;
  private readonly judge: Judge;
  private attemptCount: number = 0;
  private stoppedBy: StopReason | undefined = undefined;
  private finalResult: RunResult | undefined = undefined;

  constructor(
    private readonly history: History,
    private readonly name: string,
  ) {
    this.facts = new LogFacts(history);
    this.ledger = new Ledger(this.trace, this.facts);
    this.judge = new Judge(this.ledger);
    for (const [host, worker] of history.workers.entries()) {
      this.schedule(workerThread(worker, host));
    }
    for (const [file, logged] of history.files.entries()) {
      this.schedule(fileThread(logged, file));
    }
    for (const [id, transfer] of history.transfers.entries()) {
      this.schedule(transferThread(transfer, id, this.facts.fileNumber(transfer.file)));
    }
    for (const task of [...history.tasks, ...history.recoveryTasks]) {
      this.engine.at(task.submitUs, this.submit, task);
    }
    this.engine.at(history.endUs, () => undefined, undefined);
  }

  get names(): TraceNames {
    return this.ledger.names;
  }

  get taskCount(): number {
    return this.history.tasks.length;
  }

  get workerCount(): number {
    return this.history.workers.length;
  }

  get nowUs(): number {
    return this.engine.nowUs;
  }

  get endedTasks(): number {
    return this.ledger.tasks.endedCount;
  }

  advance(maxEvents: number): boolean {
    for (let events = 0; events < maxEvents && this.stoppedBy === undefined; events++) {
      if (this.engine.step() !== undefined) {
        this.stop();
      }
    }
    return this.stoppedBy === undefined;
  }

  result(): RunResult {
    this.advance(Infinity);
    const stoppedBy = this.stoppedBy as StopReason;
    this.finalResult ??= buildResult({
      scenario: {
        name: this.name,
        variant: undefined,
        seed: 0,
        expect: { verdict: 'ok', findings: [], bounds: [] },
        faults: [],
      },
      imports: [this.history.report],
      ledger: this.ledger,
      stoppedBy,
      faults: [],
      findings: this.judge.findings({ stoppedBy, nowUs: this.nowUs, expectsEvents: this.history.isCutOff }),
    });
    return this.finalResult;
  }

  taskSummary(task: number): TaskSummary {
    return this.ledger.tasks.summary(task);
  }

  private readonly submit = (task: LoggedTask): void => {
    const thread = new TaskTeller(task, this.facts, this.nextAttemptId).thread();
    this.play({ thread, next: thread.next().value ?? undefined });
  };

  private readonly nextAttemptId = (): number => this.attemptCount++;

  private readonly play = (cursor: Cursor): void => {
    while (cursor.next?.timeUs === this.nowUs) {
      this.trace.add(cursor.next.kind, cursor.next);
      cursor.next = cursor.thread.next().value ?? undefined;
    }
    if (cursor.next !== undefined) {
      this.engine.at(cursor.next.timeUs, this.play, cursor);
    }
  };

  private schedule(thread: Thread): void {
    const next = thread.next().value;
    if (next !== undefined) {
      this.engine.at(next.timeUs, this.play, { thread, next });
    }
  }

  private stop(): void {
    this.stoppedBy = this.endedTasks === this.taskCount && !this.history.isCutOff ? 'finished' : 'log-ended';
    this.trace.add(RecordKind.Sample, { value: this.endedTasks });
    this.trace.add(RecordKind.End, { code: STOP_REASONS.indexOf(this.stoppedBy) });
  }
}
