import { NONE, type TimerId } from '../protocol/ids.js';
import type { Sink, TimerOutput } from '../protocol/machine.js';

/** Passes on a machine's outputs during one step, and remembers what each of its timers is for. */
export class Outbox<Output, OwnSink extends Sink<Output | TimerOutput> = Sink<Output | TimerOutput>> {
  /** Of the present step. */
  sink!: OwnSink;
  private timerActions: Map<TimerId, () => void> | undefined = undefined;
  private nextTimer: TimerId = 0;

  get pendingTimers(): number {
    return this.timerActions?.size ?? 0;
  }

  get nowUs(): number {
    return this.sink.nowUs;
  }

  emit(output: Output): void {
    this.sink.emit(output);
  }

  after(delayUs: number, action: () => void): TimerId {
    const timer = this.nextTimer++;
    this.timerActions ??= new Map();
    this.timerActions.set(timer, action);
    this.sink.emit({ kind: 'set-timer', timer, atUs: this.nowUs + delayUs });
    return timer;
  }

  /** Does nothing for `NONE`, or for a timer that has fired. */
  cancel(timer: TimerId): void {
    if (timer !== NONE && this.timerActions?.delete(timer)) {
      this.sink.emit({ kind: 'cancel-timer', timer });
    }
  }

  /** A timer may fire just as it is cancelled, so an unknown one is no error. */
  fire(timer: TimerId): void {
    const action = this.timerActions?.get(timer);
    this.timerActions?.delete(timer);
    action?.();
  }
}
