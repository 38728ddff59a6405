import type { Ledger } from '../ledger/ledger.js';
import type { TraceRecord } from '../trace/record.js';
import { CancelRule } from './cancel-rule.js';
import { CapacityRules } from './capacity-rules.js';
import { OnceRule } from './once-rule.js';
import { OrderRules } from './order-rules.js';
import type { Violations } from './violations.js';

/** The rules that compare what the scheduler did with the truth. */
export class SafetyRules {
  readonly capacity: CapacityRules;
  readonly order: OrderRules;
  readonly cancel: CancelRule;
  private readonly once: OnceRule;

  constructor(
    private readonly ledger: Ledger,
    violations: Violations,
  ) {
    this.capacity = new CapacityRules(ledger, violations);
    this.order = new OrderRules(ledger, violations);
    this.once = new OnceRule(ledger, violations);
    this.cancel = new CancelRule(ledger, violations);
  }

  readonly processStarted = (record: TraceRecord): void => {
    const spec = this.ledger.spec(record.task);
    this.capacity.processStarted(record, spec);
    this.order.processStarted(record, spec);
    this.once.processStarted(record);
  };

  readonly processEnded = (record: TraceRecord): void => {
    this.capacity.processEnded(record);
    this.cancel.processEnded(record);
  };
}
