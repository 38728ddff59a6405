import { MANAGER } from '../../../src/protocol/ids.js';
import type { EventHandle } from '../../engine/engine.js';
import { NO_EVENT } from '../../engine/engine.js';
import { isDataObject } from '../../input/data-document.js';
import type { StopReason } from '../../trace/record.js';
import type { Uses } from '../../world/services.js';
import { readTurnAnswer } from './answer-shapes.js';
import type { HostNames } from './host-names.js';
import type { HostPeer, Turn, TurnAnswer, TurnInput } from './protocol.js';

/** Hands the peer the inputs of each instant together, and wakes it for its timers. */
export class Turns {
  private inputs: TurnInput[] = [];
  private isDue: boolean = false;
  private wakeEvent: EventHandle = NO_EVENT;
  /** Ahead of the world's clock while the peer has run its timers and the world has not caught up. */
  private peerUs: number = 0;

  /** The peer runs ahead by at most `longestLeapUs`, so that the judge gets to see a quiet run. */
  constructor(
    private readonly world: Uses<'engine' | 'errors' | 'interference'>,
    private readonly names: HostNames,
    private readonly peer: HostPeer,
    private readonly longestLeapUs: number,
    private readonly carryOut: (output: unknown) => void,
  ) {}

  post(input: TurnInput): void {
    this.inputs.push(input);
    this.requestTurn();
  }

  /** A host that ends loses what it has not yet taken in. Returns whether that includes its own boot. */
  withdraw(host: string): boolean {
    const lastBoot = this.inputs.findLastIndex((input) => input.host === host && input.kind === 'boot');
    this.inputs = this.inputs.filter((input, position) => input.host !== host || position < lastBoot);
    return lastBoot >= 0;
  }

  /** The last turn. Only its errors count. */
  end(stoppedBy: StopReason): void {
    const nowUs = Math.max(this.peerUs, this.world.engine.nowUs);
    const answer = this.ask({ nowUs, untilUs: nowUs, inputs: [{ kind: 'end', stoppedBy }] });
    for (const output of answer?.outputs ?? []) {
      if (isDataObject(output) && output.kind === 'error') {
        this.carryOut(output);
      }
    }
  }

  private requestTurn(): void {
    if (!this.isDue) {
      this.isDue = true;
      this.world.engine.atEndOfInstant(this.take);
    }
  }

  private readonly take = (): void => {
    const { engine } = this.world;
    const { inputs } = this;
    this.inputs = [];
    this.isDue = false;
    engine.cancel(this.wakeEvent);
    this.wakeEvent = NO_EVENT;
    const untilUs = Math.min(engine.nextTimeUs, engine.nowUs + this.longestLeapUs);
    const answer = this.ask({ nowUs: engine.nowUs, untilUs, inputs, watched: this.watched() });
    if (answer === undefined) {
      return;
    }
    this.peerUs = answer.nowUs ?? engine.nowUs;
    for (const moment of answer.earlier ?? []) {
      engine.at(moment.nowUs, this.accept, moment);
    }
    if ((this.peerUs > engine.nowUs || answer.earlier !== undefined) && answer.outputs.length > 0) {
      engine.at(this.peerUs, this.accept, answer);
    } else {
      this.accept(answer);
    }
  };

  private watched(): Turn['watched'] {
    const watched = this.world.interference.watchedMessages();
    return watched && { hosts: watched.hosts.map((host) => this.names.host(host)), types: watched.types };
  }

  private ask(turn: Turn): TurnAnswer | undefined {
    return this.world.errors.catching(MANAGER, () => readTurnAnswer(this.peer.turn(turn), turn));
  }

  private readonly accept = ({ outputs, wakeUs }: TurnAnswer): void => {
    const { engine, errors } = this.world;
    if (wakeUs !== undefined) {
      this.wakeEvent = engine.at(wakeUs, this.wake, undefined);
    }
    for (const output of outputs) {
      if (!errors.hasAny) {
        this.carryOut(output);
      }
    }
  };

  private readonly wake = (): void => {
    this.wakeEvent = NO_EVENT;
    this.requestTurn();
  };
}
