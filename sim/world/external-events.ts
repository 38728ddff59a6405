import type { Engine } from '../engine/engine.js';

/** Submissions, joins, faults and repairs that are still to come. While any is, quiet is no sign of a stall. */
export class ExternalEvents {
  pendingCount: number = 0;

  constructor(private readonly engine: Engine) {}

  at(timeUs: number, action: () => void): void {
    this.pendingCount += 1;
    this.engine.at(timeUs, this.run, action);
  }

  private readonly run = (action: () => void): void => {
    this.pendingCount -= 1;
    action();
  };
}
