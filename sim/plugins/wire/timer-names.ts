import { NONE, type TimerId } from '../../../src/protocol/ids.js';

/** The ids of the named timers that are pending. */
export class TimerNames {
  private readonly ids: Map<string, TimerId> = new Map();
  private readonly names: Map<TimerId, string> = new Map();
  private nextId: TimerId = 0;

  /** Each setting has an id of its own, so a firing that waits in the inbox cannot pass for a later one. */
  add(name: string): TimerId {
    const id = this.nextId++;
    this.ids.set(name, id);
    this.names.set(id, name);
    return id;
  }

  /** Returns `NONE` if it is not pending. */
  remove(name: string): TimerId {
    const id = this.ids.get(name) ?? NONE;
    this.ids.delete(name);
    this.names.delete(id);
    return id;
  }

  /** Returns undefined if it has been cancelled or set again. */
  fire(id: TimerId): string | undefined {
    const name = this.names.get(id);
    if (name !== undefined) {
      this.remove(name);
    }
    return name;
  }
}
