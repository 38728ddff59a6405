import type { SchedulerPolicy } from '../../scenario/policy.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { OutcomeRules } from './outcome-rules.js';
import { PriorityRule } from './priority-rule.js';
import { RerunCheck } from './rerun-check.js';
import type { SentAttempts } from './sent-attempts.js';
import { ThrottleRule } from './throttle-rule.js';
import { Troubles } from './troubles.js';
import type { Violations } from './violations.js';
import { IdleCheck } from './waste/idle-check.js';
import { RecomputeCheck } from './waste/recompute-check.js';
import { Waste } from './waste/waste.js';

/** The checks that ask whether the work was done as its specs say and without waste, given the scheduler's policy. */
export class OutcomeChecks {
  private readonly waste: Waste;
  private readonly idle: IdleCheck;

  constructor(
    ledger: Ledger,
    violations: Violations,
    readonly attempts: SentAttempts,
    policy: SchedulerPolicy,
  ) {
    const troubles = new Troubles(ledger);
    this.waste = new Waste(ledger);
    this.idle = new IdleCheck(ledger, attempts, troubles, policy);
    new OutcomeRules(ledger, violations);
    new ThrottleRule(ledger, violations, attempts, troubles);
    new PriorityRule(ledger, violations, attempts, policy);
    new RerunCheck(ledger, violations, this.waste, attempts, troubles, policy);
    if (ledger.facts.workload.files.length > 0) {
      new RecomputeCheck(ledger, this.waste, troubles, policy);
    }
  }

  /** Where work is stuck, idle workers are a symptom of that, and no finding of their own. */
  wasteFindings(isStuck: boolean): Finding[] {
    if (!isStuck) {
      this.idle.reportTo(this.waste);
    }
    return this.waste.findings();
  }
}
