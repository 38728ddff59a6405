import { NONE } from '../../../src/protocol/ids.js';
import type { ProgramError } from '../../scenario/part-error.js';
import type { SchedulerPolicy } from '../../scenario/policy.js';
import type { FindingKind } from '../../scenario/verdicts.js';
import { FINDING_KINDS } from '../../scenario/verdicts.js';
import { RecordKind } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { CancelRule } from './cancel-rule.js';
import { CapacityRules } from './capacity-rules.js';
import { findDecay } from './decay.js';
import { DiskRule } from './disk-rule.js';
import { FailedTasksCheck } from './failed-tasks.js';
import type { Ending } from './finding.js';
import { findLeaks } from './leak.js';
import { LivelockCheck } from './livelock.js';
import { LogDecayCheck } from './log-decay.js';
import { LogStandstillCheck } from './log-standstill.js';
import { OnceRule } from './once-rule.js';
import { OrderRules, reportEndedTwice } from './order-rules.js';
import { OutcomeChecks } from './outcome-checks.js';
import { OwnerRule } from './owner-rule.js';
import { SentAttempts } from './sent-attempts.js';
import { SiteRules } from './site-rules.js';
import { StandstillCheck } from './standstill.js';
import { findStarvation } from './starvation.js';
import { Violations } from './violations.js';

const STUCK_KINDS: readonly FindingKind[] = ['livelock', 'stall', 'starvation'];

/** Runs every check over a run's trace. It never looks inside the scheduler. */
export class Judge {
  private readonly violations: Violations;
  private readonly cancels: CancelRule | undefined;
  private readonly outcomes: OutcomeChecks | undefined;
  private readonly livelock: LivelockCheck;
  private readonly standstill: StandstillCheck;
  private readonly failedTasks: FailedTasksCheck | undefined;
  /** A log has no truth and no counted work, so these stand in for the checks that need them. */
  private readonly forLog: { readonly standstill: LogStandstillCheck; readonly decay: LogDecayCheck } | undefined;

  constructor(
    private readonly ledger: Ledger,
    errors?: ReadonlyMap<number, ProgramError>,
    policy: SchedulerPolicy = {},
  ) {
    const violations = new Violations(ledger);
    this.violations = violations;
    if (ledger.facts.isFromLog) {
      ledger.tasks.onMoveAfterEnd = (record): void => reportEndedTwice(ledger, violations, record);
      this.forLog = { standstill: new LogStandstillCheck(ledger), decay: new LogDecayCheck(ledger) };
    } else {
      const attempts = new SentAttempts(ledger);
      new CapacityRules(ledger, violations, attempts);
      for (const Rule of [DiskRule, OrderRules, OnceRule, OwnerRule]) {
        new Rule(ledger, violations);
      }
      this.cancels = new CancelRule(ledger, violations);
      if (ledger.facts.site !== undefined) {
        new SiteRules(ledger, violations, ledger.facts.site);
      }
      this.outcomes = new OutcomeChecks(ledger, violations, attempts, policy);
    }
    this.livelock = new LivelockCheck(ledger);
    this.standstill = new StandstillCheck(ledger, this.outcomes?.attempts);
    this.failedTasks = ledger.facts.declared && new FailedTasksCheck(ledger, ledger.facts.declared);

    ledger.trace.on(RecordKind.Threw, ({ host, code, timeUs }) => {
      const { names } = ledger;
      const message = `The scheduler threw on ${names.host(host)}: ${names.label(code)}`;
      const error = errors?.get(code);
      violations.report('scheduler-threw', NONE, timeUs, message, { host: names.host(host), error }, error?.traceback);
    });
  }

  /** The run must last until this time for its cancels to be judged. */
  get lastCancelDeadlineUs(): number {
    return this.cancels?.lastDeadlineUs ?? NONE;
  }

  /** Whether the run is going nowhere, though it still has events. */
  isHopeless(nowUs: number, eventCount: number, expectsEvents: boolean): boolean {
    return (
      this.livelock.isHopeless(nowUs, expectsEvents) || this.standstill.isHopeless(nowUs, eventCount, expectsEvents)
    );
  }

  /** The gravest first. */
  findings(ending: Ending): Finding[] {
    const unfinished = this.unfinishedWork(ending);
    const isStuck = unfinished.some((finding) => finding !== undefined && STUCK_KINDS.includes(finding.kind));
    const findings = [
      ...this.violations.findings(),
      ...unfinished,
      ...(this.outcomes?.wasteFindings(isStuck) ?? []),
      this.forLog === undefined ? findDecay(this.ledger) : this.forLog.decay.finding(),
      ...findLeaks(this.ledger),
      this.failedTasks?.finding(),
    ];
    return findings
      .filter((finding) => finding !== undefined)
      .sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
  }

  private unfinishedWork(ending: Ending): (Finding | undefined)[] {
    if (ending.stoppedBy === 'finished' || ending.stoppedBy === 'scheduler-threw') {
      return [];
    }
    if (this.forLog !== undefined) {
      return [this.livelock.finding(ending) ?? this.forLog.standstill.finding(ending)];
    }
    const finding = this.livelock.finding(ending) ?? this.standstill.finding(ending);
    return finding.kind === 'inconclusive' ? [finding, findStarvation(this.ledger, ending.nowUs)] : [finding];
  }
}
