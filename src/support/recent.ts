import { getOrCreate } from './maps.js';

const MOST_KEPT = 50_000;

/** Shares equal values by a key. It forgets all when it is full, so it suits values that can be made again. */
export class Recent<Value> {
  private readonly byKey: Map<string, Value> = new Map();

  get(key: string, make: () => Value): Value {
    if (this.byKey.size >= MOST_KEPT) {
      this.byKey.clear();
    }
    return getOrCreate(this.byKey, key, make);
  }
}
