import type { HostId, TaskId } from '../../../src/protocol/ids.js';
import { MANAGER, NONE } from '../../../src/protocol/ids.js';
import { isFinal } from '../../../src/protocol/task-state.js';
import { formatDuration } from '../../input/text/quantities.js';
import type { TraceRecord } from '../../trace/record.js';
import { MANAGER_EVENTS, OWNER_EVENTS, RecordKind, WORKER_EVENTS } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Violations } from './violations.js';

interface Claim {
  readonly manager: HostId;
  readonly sinceUs: number;
  /** The end of its lease. */
  readonly untilUs: number;
  readonly life: number;
}

/** No manager claims or moves a task that another owns. A claim ends with its lease, its manager or its task. */
export class OwnerRule {
  private readonly claims: Map<TaskId, Claim> = new Map();
  /** How often each manager has ended. */
  private readonly lives: Map<HostId, number> = new Map();

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    const { trace } = ledger;
    trace.on(RecordKind.Owner, (record) => this.check(record));
    trace.on(RecordKind.Manager, ({ code }) => this.hostChanged(MANAGER, MANAGER_EVENTS[code]));
    trace.on(RecordKind.Worker, ({ host, code }) => this.hostChanged(host, WORKER_EVENTS[code]));
  }

  private hostChanged(host: HostId, event: string | undefined): void {
    if (event === 'crashed' || event === 'exited') {
      this.lives.set(host, this.lifeOf(host) + 1);
    }
  }

  private lifeOf(host: HostId): number {
    return this.lives.get(host) ?? 0;
  }

  private check(record: TraceRecord): void {
    const { task, host, code, timeUs, value: untilUs } = record;
    const event = OWNER_EVENTS[code];
    const claim = this.claims.get(task);
    if (event === 'disclaimed') {
      if (claim?.manager === host) {
        this.claims.delete(task);
      }
      return;
    }
    const holds = claim !== undefined && timeUs < claim.untilUs && claim.life === this.lifeOf(claim.manager);
    if (holds && claim.manager !== host && !isFinal(this.ledger.tasks.state(task))) {
      this.report(record, claim);
    }
    if (event === 'claimed') {
      const life = this.lifeOf(host);
      this.claims.set(task, { manager: host, sinceUs: timeUs, untilUs: untilUs === NONE ? Infinity : untilUs, life });
    }
  }

  private report({ task, host, code, timeUs }: TraceRecord, { manager, sinceUs, untilUs }: Claim): void {
    const { names } = this.ledger;
    const [intruder, owner] = [names.host(host), names.host(manager)];
    const lease = untilUs === Infinity ? 'with no end' : `until ${formatDuration(untilUs)}`;
    this.violations.report(
      'two-owners',
      task,
      timeUs,
      `${intruder} ${OWNER_EVENTS[code]} ${names.task(task)}, which ${owner} owned.`,
      { manager: intruder, owner },
      [`${owner} had claimed it at ${formatDuration(sinceUs)}, ${lease}.`],
    );
  }
}
