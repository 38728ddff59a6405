import type { Transfer } from './records.js';
import type { ManagerState } from './state.js';
import type { WorkerRecord } from './worker-record.js';

/**
 * Asks for a heartbeat from workers whose fetches take long, in case one was dropped without a word. The heartbeat
 * settles it. A fetch is asked about each time its age doubles, so a slow transfer costs few messages.
 */
export class TransferAudit {
  private isArmed: boolean = false;
  private lastAuditUs: number = 0;

  constructor(
    private readonly state: ManagerState,
    private readonly active: () => Iterable<Transfer>,
  ) {}

  transferStarted(): void {
    if (!this.isArmed && !this.state.policy.trustsPendingReplicas) {
      this.isArmed = true;
      this.state.outbox.after(this.state.settings.requestTimeoutUs, () => this.audit());
    }
  }

  private audit(): void {
    const { outbox } = this.state;
    const asked = new Set<WorkerRecord>();
    let isAnyActive = false;
    for (const { target } of this.active()) {
      isAnyActive = true;
      if (this.doublingsAt(outbox.nowUs, target.sinceUs) > this.doublingsAt(this.lastAuditUs, target.sinceUs)) {
        asked.add(target.worker);
      }
    }
    for (const { id: worker, incarnation } of asked) {
      outbox.emit({ kind: 'ping', worker, incarnation });
    }
    this.lastAuditUs = outbox.nowUs;
    this.isArmed = false;
    if (isAnyActive) {
      this.transferStarted();
    }
  }

  /** 0 below the request timeout, 1 from there to twice that, and so on. */
  private doublingsAt(timeUs: number, sinceUs: number): number {
    let doublings = 0;
    for (let ageUs = this.state.settings.requestTimeoutUs; sinceUs + ageUs <= timeUs; ageUs *= 2) {
      doublings += 1;
    }
    return doublings;
  }
}
