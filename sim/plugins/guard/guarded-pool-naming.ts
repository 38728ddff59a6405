import type { PoolNaming } from '../../../src/client/pool-naming.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import { excerpt } from '../excerpt.js';
import { refusePromise } from '../shapes.js';
import { Tallies } from '../tallies.js';
import { checkedSizes } from './sizes.js';

/** The one seam that lies in no guarded machine. */
export class GuardedPoolNaming implements PoolNaming {
  private readonly tallies: Tallies = new Tallies();

  constructor(private readonly inner: PoolNaming) {}

  acquire(): string {
    const name: unknown = this.inner.acquire();
    if (typeof name !== 'string') {
      refusePromise(name, '"acquire"');
      throw new SchedulerFault(`"acquire" must return the name of a pool, not ${excerpt(name)}`);
    }
    return name;
  }

  release(name: string): void {
    this.inner.release(name);
  }

  sizes(): readonly HeldSize[] {
    return checkedSizes(this.inner, this.tallies);
  }
}
