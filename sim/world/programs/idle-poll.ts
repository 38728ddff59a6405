import type { ManagerInput } from '../../../src/protocol/manager-io.js';
import type { RandomStream } from '../../engine/random.js';
import { randomStream } from '../../engine/random.js';
import type { Uses } from '../services.js';

/**
 * A manager that had nothing to do blocks on its workers' connections before it looks at its queue again.
 * So tasks that are submitted to it wait until a worker speaks, or the poll times out.
 */
export class IdlePoll {
  private readonly random: RandomStream;
  private state: 'awake' | 'polling' = 'awake';
  private endsAtUs: number = 0;

  constructor(
    private readonly world: Uses<'engine' | 'scenario' | 'external'>,
    private readonly onTimeout: () => void,
  ) {
    this.random = randomStream(world.scenario.seed, 'idle poll');
  }

  /** Tasks have come to an idle manager. */
  begin(): void {
    const { engine, scenario } = this.world;
    if (this.state !== 'polling' && this.random() < scenario.costs.idlePollChance) {
      this.state = 'polling';
      this.endsAtUs = engine.nowUs + scenario.costs.idlePollUs;
      this.world.external.at(this.endsAtUs, this.timeOut);
    }
  }

  /** Whether a poll goes on after this input. Only the client's own calls leave it undisturbed. */
  outlasts({ kind }: ManagerInput): boolean {
    if (kind !== 'submit' && kind !== 'cancel') {
      this.state = 'awake';
    }
    return this.state === 'polling';
  }

  private readonly timeOut = (): void => {
    if (this.state === 'polling' && this.endsAtUs === this.world.engine.nowUs) {
      this.onTimeout();
    }
  };
}
