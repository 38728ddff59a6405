import type { AttemptId, TaskId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { counted, formatCount } from '../../input/text/quantities.js';
import type { TraceRecord } from '../../trace/record.js';
import { RecordKind } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { SentAttempts } from './sent-attempts.js';
import { Mark } from './sent-attempts.js';
import type { Troubles } from './troubles.js';
import type { Violations } from './violations.js';

/** No more tasks of an array run at once than its throttle allows. */
export class ThrottleRule {
  /** By array, the attempts whose processes run. */
  private readonly running: Map<TaskId, Set<AttemptId>> = new Map();
  /** Each is reported once, since a count at every start would cost the square of its size. */
  private readonly broken: Set<TaskId> = new Set();

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
    private readonly attempts: SentAttempts,
    private readonly troubles: Troubles,
  ) {
    ledger.trace.on(RecordKind.ProcessStarted, (record) => this.processStarted(record));
    ledger.trace.on(RecordKind.ProcessEnded, ({ task, id }) => {
      if (this.running.size > 0) {
        this.running.get(ledger.spec(task).array?.first ?? NONE)?.delete(id);
      }
    });
  }

  private processStarted({ task, id, detail: rank, timeUs }: TraceRecord): void {
    const { array } = this.ledger.spec(task);
    if (array === undefined || array.throttle === Infinity || rank > 0 || task >= this.ledger.tasks.count) {
      return;
    }
    const running = getOrCreate(this.running, array.first, () => new Set<AttemptId>()).add(id);
    if (running.size <= array.throttle || this.broken.has(array.first)) {
      return;
    }
    const tasks = new Set([...running].filter(this.counts).map((attempt) => this.attempts.tasks.get(attempt)));
    if (tasks.size > array.throttle) {
      const message = `With ${this.ledger.names.task(task)}, ${counted(tasks.size, 'task')} of its array run at once, but its throttle is ${formatCount(array.throttle)}.`;
      this.broken.add(array.first);
      this.violations.report('throttle-exceeded', task, timeUs, message, {
        running: tasks.size,
        limit: array.throttle,
      });
    }
  }

  /** A scheduler cannot stop a process that it has lost touch with, and need not say that it has given it up. */
  private readonly counts = (attempt: AttemptId): boolean => {
    const { attempts, troubles } = this;
    return (
      attempts.has(attempt, Mark.Wanted) &&
      troubles.losses.of(attempts.workers.get(attempt)) < attempts.sentUs.get(attempt)
    );
  };
}
