import type { TimerId } from '../../src/protocol/ids.js';
import type { TimerFired, TimerOutput } from '../../src/protocol/machine.js';
import { type Engine, type EventHandle, NO_EVENT } from '../engine/engine.js';

/** Turns one machine's timer outputs into engine events. */
export class TimerTable {
  private readonly events: Map<TimerId, EventHandle> = new Map();

  constructor(
    private readonly engine: Engine,
    private readonly onFired: (input: TimerFired) => void,
  ) {}

  apply(output: TimerOutput): void {
    const engine = this.engine;
    engine.cancel(this.events.get(output.timer) ?? NO_EVENT);
    if (output.kind === 'set-timer') {
      // A busy machine may come to set a timer after its time has passed.
      const atUs = Math.max(engine.nowUs, Math.ceil(output.atUs));
      this.events.set(output.timer, engine.timer(atUs, this.fire, output.timer));
    } else {
      this.events.delete(output.timer);
    }
  }

  cancelAll(): void {
    for (const event of this.events.values()) {
      this.engine.cancel(event);
    }
    this.events.clear();
  }

  private readonly fire = (timer: TimerId): void => {
    this.events.delete(timer);
    this.onFired({ kind: 'timer', timer });
  };
}
