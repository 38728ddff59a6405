import type { TaskId } from '../../../src/protocol/ids.js';
import type { Effect, Target } from '../../scenario/faults/fault.js';
import type { Uses } from '../services.js';
import type { ApplyEffect } from './injection.js';
import { prepareLinkEffect } from './link-effects.js';
import { prepareWorkerEffect } from './worker-effects.js';

export interface FaultSurroundings
  extends Uses<
    | 'engine'
    | 'external'
    | 'hosts'
    | 'topology'
    | 'interference'
    | 'liveness'
    | 'endpoints'
    | 'processes'
    | 'connections'
    | 'scenario'
  > {
  hasTaskEnded(task: TaskId): boolean;
}

/** Returns how to apply the effect now, or nothing if the target gives it nothing to act on. */
export function prepareEffect(world: FaultSurroundings, effect: Effect, target: Target): ApplyEffect | undefined {
  switch (effect.kind) {
    case 'drop':
    case 'delay':
    case 'repeat':
    case 'reorder':
      return (injection): void => {
        injection.awaitHits();
        injection.endWith(world.interference.addMessageFault(effect, injection));
      };
    case 'cut':
    case 'partition':
    case 'latency':
    case 'bandwidth':
    case 'reset':
      return prepareLinkEffect(world, effect, target);
    case 'cancel':
    case 'resubmit':
      return world.hasTaskEnded(effect.task) ? undefined : (): void => world.hosts.client.receive(effect);
    case 'shutdown':
      return (): void => world.hosts.client.receive({ kind: 'shut-down' });
    default:
      return prepareWorkerEffect(world, effect, target);
  }
}
