import type { HostId } from '../../src/protocol/ids.js';
import type { ConnectedParts } from '../plugins/connect-parts.js';
import { connectParts } from '../plugins/connect-parts.js';
import type { Scenario } from '../scenario/scenario.js';
import { firstSubmissionUs } from '../scenario/workload/first-submission.js';
import { RecordKind, STOP_REASONS, type StopReason, type TraceNames } from '../trace/record.js';
import type { Trace } from '../trace/trace.js';
import { buildResult } from '../verdict/build-result.js';
import { Judge } from '../verdict/checks/judge.js';
import type { RunFacts } from '../verdict/ledger/facts.js';
import { Ledger } from '../verdict/ledger/ledger.js';
import type { TaskSummary } from '../verdict/ledger/task-summary.js';
import type { RunResult } from '../verdict/result.js';
import { FaultInjector } from '../world/faults/injector.js';
import type { HostPrograms } from '../world/programs/host-programs.js';
import { World } from '../world/world.js';
import { factsOf } from './facts.js';
import { IdleEvents } from './idle-events.js';
import { installPrograms } from './install-programs.js';
import type { ObservedRun } from './observed-run.js';

/** How often the judge is asked whether going on is pointless. */
const EVENTS_PER_REVIEW = 256;

/** One run of a scenario. It is synchronous, and can be stepped. */
export class Simulation implements ObservedRun {
  protected readonly faults: FaultInjector;
  private readonly programs: HostPrograms;
  private readonly ledger: Ledger;
  private readonly judge: Judge;
  readonly idleEvents: IdleEvents;
  private hasStarted: boolean = false;
  private stoppedBy: StopReason | undefined = undefined;
  private finalResult: RunResult | undefined = undefined;

  constructor(
    private readonly scenario: Scenario,
    private readonly world: World = new World(scenario),
    private readonly parts: ConnectedParts = connectParts(scenario, world.trace),
    facts: Partial<RunFacts> = {},
  ) {
    this.world.engine.extendLimits(firstSubmissionUs(scenario.workload), 0);
    this.programs = installPrograms(world, parts.seams);
    this.faults = new FaultInjector({ hasTaskEnded: (task): boolean => this.programs.hasEnded(task), ...world });
    const { declared } = this.programs;
    const waived = declared && new Set(Object.keys(declared.waives));
    this.ledger = new Ledger(this.world.trace, { waived, ...factsOf(world, this.programs), ...facts });
    this.judge = new Judge(this.ledger, this.world.errors.byCode, parts.policy);
    this.idleEvents = new IdleEvents(this.world.engine, this.ledger, scenario.limits.polling ?? 'usual');
  }

  get trace(): Trace {
    return this.world.trace;
  }

  get names(): TraceNames {
    return this.ledger.names;
  }

  get pluginCalls(): ConnectedParts['calls'] {
    return this.parts.calls;
  }

  get declared(): HostPrograms['declared'] {
    return this.programs.declared;
  }

  get taskCount(): number {
    return this.scenario.workload.taskCount;
  }

  get workerCount(): number {
    return this.world.hosts.workers.length;
  }

  get workerCores(): readonly number[] {
    return this.scenario.cluster.workers.map(({ capacity }) => capacity.cores);
  }

  get nowUs(): number {
    return this.world.engine.nowUs;
  }

  /** Infinity if no event is pending. */
  get nextEventUs(): number {
    return this.world.engine.nextTimeUs;
  }

  get eventCount(): number {
    return this.world.engine.eventCount;
  }

  get endedTasks(): number {
    return this.ledger.tasks.endedCount;
  }

  keepLogsIn(folder: string): void {
    this.programs.logFolder = folder;
  }

  advance(maxEvents: number): boolean {
    if (!this.hasStarted) {
      this.hasStarted = true;
      this.programs.start(this.faults.absentWorkers);
      this.faults.start();
      this.world.hosts.client.start();
    }
    const lastEvent = this.eventCount + maxEvents;
    while (this.eventCount < lastEvent && this.stoppedBy === undefined) {
      const stop = this.runStretch(lastEvent - this.eventCount);
      if (stop !== undefined) {
        this.stop(stop);
      }
    }
    return this.stoppedBy === undefined;
  }

  /** Ends a run whose `advance` was cut off in the middle of a user's code. */
  interrupt(host: HostId, cause: unknown): void {
    this.hasStarted = true;
    this.programs.abandon?.();
    this.world.errors.report(host, cause);
    this.stop('scheduler-threw');
  }

  result(): RunResult {
    this.advance(Infinity);
    const stoppedBy = this.stoppedBy as StopReason;
    this.finalResult ??= buildResult({
      scenario: this.scenario,
      ledger: this.ledger,
      stoppedBy,
      faults: this.faults.reports,
      system: this.programs.report?.(),
      findings: this.judge.findings({
        stoppedBy,
        nowUs: this.nowUs,
        expectsEvents: this.expectsEvents || this.programs.isBusy,
      }),
    });
    return this.finalResult;
  }

  taskSummary(task: number): TaskSummary {
    return this.ledger.tasks.summary(task);
  }

  /** Whether something is still to come from outside the scheduler. */
  private get expectsEvents(): boolean {
    return this.world.external.pendingCount > 0 || this.faults.expectsRepair(this.ledger.tasks.lastActivityUs);
  }

  /** Runs up to the next review. The world interrupts when the scheduler throws, or the last task may have ended. */
  private runStretch(maxEvents: number): StopReason | undefined {
    const { engine, errors } = this.world;
    if (errors.hasAny) {
      return 'scheduler-threw';
    }
    if (this.endedTasks === this.taskCount) {
      return this.settle();
    }
    // One event of a hosted system may stand for any number of its timers.
    const eventsPerReview = this.programs.declared === undefined ? EVENTS_PER_REVIEW : 1;
    const sinceReview = engine.eventCount % eventsPerReview;
    if (sinceReview === 0) {
      this.idleEvents.review(this.expectsEvents);
      if (this.judge.isHopeless(engine.nowUs, engine.eventCount, this.expectsEvents)) {
        return 'no-progress';
      }
    }
    return engine.runAtMost(Math.min(maxEvents, eventsPerReview - sinceReview));
  }

  /** After the last task, goes on just long enough to see whether cancelled work really stops. */
  private settle(): StopReason | undefined {
    const engine = this.world.engine;
    const untilUs = this.judge.lastCancelDeadlineUs;
    this.faults.disarm();
    if (engine.nowUs >= untilUs) {
      return 'finished';
    }
    if (engine.nextTimeUs > untilUs) {
      engine.at(untilUs, () => undefined, undefined);
    }
    return engine.step() === undefined ? undefined : 'finished';
  }

  protected stop(reason: StopReason): void {
    this.stoppedBy = reason;
    this.programs.close(reason);
    this.trace.add(RecordKind.End, { code: STOP_REASONS.indexOf(reason) });
  }
}
