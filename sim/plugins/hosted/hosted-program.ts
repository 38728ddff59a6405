import type { StreamEnded } from '../../../src/protocol/machine.js';
import type { ProcessExited } from '../../../src/protocol/worker-io.js';
import { Fifo } from '../../../src/support/fifo.js';
import type { EventHandle } from '../../engine/engine.js';
import { NO_EVENT } from '../../engine/engine.js';
import type { ConnectionInput } from '../../world/connections.js';
import type { Host, Program } from '../../world/host.js';
import type { HostedSurroundings } from './program-services.js';
import { ProgramServices } from './program-services.js';
import type { ProgramInput, ProgramOutput } from './protocol.js';

/** What a world's service, or the user, has for a program. */
type Arrival =
  | ConnectionInput
  | ProcessExited
  | StreamEnded
  | { readonly kind: 'drain' }
  | { readonly kind: 'pass-on'; readonly input: ProgramInput }
  | { readonly kind: 'work-paid' };

/** One incarnation's program. It runs in the peer, as one thread: while it pays for counted work, it is frozen. */
export class HostedProgram implements Program {
  isBusy: boolean = false;
  private readonly name: string;
  private readonly services: ProgramServices;
  private readonly heldInputs: ProgramInput[] = [];
  private readonly heldOutputs: Fifo<ProgramOutput> = new Fifo();
  /** As the peer knows it. */
  private isFrozen: boolean = false;
  private isClosed: boolean = false;
  /** Less than a microsecond is carried over. */
  private owedUs: number = 0;
  private paymentEvent: EventHandle = NO_EVENT;

  constructor(
    private readonly world: HostedSurroundings,
    private readonly host: Host,
  ) {
    this.name = world.names.host(host.id);
    this.services = new ProgramServices(world, host);
  }

  start(): void {
    const { incarnation, disk } = this.host;
    const files = disk.listFiles().map((file) => this.world.names.file(file));
    this.post({ kind: 'boot', incarnation, log: structuredClone(disk.readLog()), files });
  }

  receive(arrival: Arrival): void {
    if (arrival.kind === 'work-paid') {
      this.isBusy = false;
      this.carryOn();
      return;
    }
    const input = arrival.kind === 'pass-on' ? arrival.input : this.services.translate(arrival);
    if (input !== undefined && this.isFrozen) {
      this.heldInputs.push(input);
    } else if (input !== undefined) {
      this.post(input);
    }
  }

  pauseChanged(): void {
    this.carryOn();
  }

  give(output: ProgramOutput): void {
    this.heldOutputs.push(output);
    this.carryOn();
  }

  close(): void {
    this.isClosed = true;
    this.isBusy = false;
    this.world.engine.cancel(this.paymentEvent);
    this.services.close();
    if (!this.world.turns.withdraw(this.name)) {
      this.post({ kind: 'halt' });
    }
  }

  private carryOn(): void {
    while (this.heldOutputs.size > 0 && this.mayRun) {
      const output = this.heldOutputs.shift() as ProgramOutput;
      if (output.kind === 'work') {
        this.owe(this.world.meter.charge(output.label, output.steps));
      } else {
        this.services.carryOut(output);
      }
    }
    if (this.isClosed || this.isFrozen !== this.mayRun) {
      return;
    }
    this.isFrozen = !this.isFrozen;
    this.post({ kind: this.isFrozen ? 'pause' : 'resume' });
    for (const input of this.heldInputs.splice(0)) {
      this.post(input);
    }
  }

  private get mayRun(): boolean {
    return !this.isClosed && !this.isBusy && this.host.isActive;
  }

  private owe(timeUs: number): void {
    const wholeUs = Math.floor(this.owedUs + timeUs);
    this.owedUs += timeUs - wholeUs;
    if (wholeUs > 0) {
      this.isBusy = true;
      this.paymentEvent = this.world.engine.after(wholeUs, this.paid, undefined);
    }
  }

  private readonly paid = (): void => {
    this.paymentEvent = NO_EVENT;
    this.host.receive({ kind: 'work-paid' });
  };

  private post(input: ProgramInput): void {
    this.world.turns.post({ ...input, host: this.name });
  }
}
