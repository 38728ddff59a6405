import { type HostId, MANAGER, NONE, type TaskId, type WorkerId } from '../../../src/protocol/ids.js';
import type { MessageEffect } from '../../scenario/faults/message-faults.js';
import { BATCH_DROPPABLES } from '../../trace/record.js';
import { passes } from './filter.js';
import type { Injection } from './injection.js';

/** A message fault that is in force: it counts the messages that match, and picks those to injection. */
export class MessageFault {
  private matches: number = 0;
  private hits: number = 0;

  constructor(
    readonly effect: MessageEffect,
    readonly injection: Injection,
  ) {}

  get isSpent(): boolean {
    return this.hits >= this.effect.count;
  }

  /** Counts the message, and says whether it is hit. */
  picks(type: string, from: HostId, to: HostId, task: TaskId): boolean {
    const { filter, share } = this.effect;
    if (!this.isAbout(type, from, to, task) || ++this.matches < filter.nth) {
      return false;
    }
    const isHit = share === 1 || this.injection.random() < share;
    this.hits += isHit ? 1 : 0;
    return isHit;
  }

  isAboutHeartbeatsOf(worker: WorkerId): boolean {
    return this.isAbout('heartbeat', worker, MANAGER, NONE);
  }

  /** Whether it lets no heartbeat of this worker through any more. */
  silences(worker: WorkerId): boolean {
    const { kind, count, share } = this.effect;
    return kind === 'drop' && count === Infinity && share === 1 && this.isAboutHeartbeatsOf(worker);
  }

  private isAbout(type: string, from: HostId, to: HostId, task: TaskId): boolean {
    const { types, filter } = this.effect;
    const isOfType = types?.has(type) ?? !BATCH_DROPPABLES.some((batchType) => batchType === type);
    return isOfType && passes(filter, from, to, task);
  }
}
