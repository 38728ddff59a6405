import { Manager, type ManagerSetup } from '../../src/manager/manager.js';
import { MANAGER } from '../../src/protocol/ids.js';
import type { HeldSize } from '../../src/protocol/machine.js';
import type { ManagerInput, ManagerMachine } from '../../src/protocol/manager-io.js';
import type { Heartbeat } from '../../src/protocol/messages.js';
import { buildSeam } from '../../src/seams/context.js';
import { Fifo } from '../../src/support/fifo.js';
import { emitAll } from '../../src/support/output-list.js';
import { randomStream } from '../engine/random.js';
import { IdlePoll } from './idle-poll.js';
import { ManagerEffects } from './manager-effects.js';
import { RESULT_LABEL, WorkMeter } from './work-meter.js';
import type { World } from './world.js';

const PASS: ManagerInput = { kind: 'pass' };

/** Runs the manager as one thread: its counted work takes virtual time, and inputs queue while it is busy. */
export class ManagerHost {
  readonly meter: WorkMeter;
  isBusy: boolean = false;
  private machine: ManagerMachine | undefined = undefined;
  private readonly effects: ManagerEffects;
  private readonly poll: IdlePoll | undefined;
  private readonly chargesResults: boolean;
  private readonly inbox: Fifo<ManagerInput> = new Fifo();
  private needsPass: boolean = false;
  private isPassOnItsWay: boolean = false;

  constructor(private readonly world: World) {
    const { costs, workload } = world.scenario;
    this.meter = new WorkMeter(world.trace, costs, workload.taskCount, () => [
      ...this.sizes(),
      ...world.client.sizes(),
    ]);
    this.effects = new ManagerEffects(world, this.meter);
    this.poll = costs.idlePollUs > 0 ? new IdlePoll(world, this.deliverPass) : undefined;
    this.chargesResults = costs.perResultUs > 0;
  }

  start(): void {
    const { scheduler, workload, seed, seams } = this.world.scenario;
    const setup: ManagerSetup = {
      settings: scheduler,
      firstOwnTask: workload.taskCount,
      random: randomStream(seed, 'manager'),
    };
    try {
      this.machine = buildSeam(seams.manager, setup, () => new Manager(setup, seams));
    } catch (error) {
      this.halt(error);
    }
  }

  /** Tells the manager of a worker that was there before the run began, at no cost. */
  introduce(hello: Heartbeat): void {
    this.effects.isFree = true;
    this.step(hello);
    this.effects.isFree = false;
  }

  readonly receive = (input: ManagerInput): void => {
    if (this.isBusy) {
      this.inbox.push(input);
      return;
    }
    if (this.poll !== undefined && input.kind === 'submit' && !this.isPassOnItsWay) {
      this.poll.begin();
    }
    this.isBusy = true;
    this.serve(input);
    this.carryOn();
  };

  private serve(input: ManagerInput): void {
    if (input === PASS) {
      this.isPassOnItsWay = false;
    } else {
      this.effects.chargeInput();
    }
    if (this.chargesResults && input.kind === 'result') {
      this.effects.work(RESULT_LABEL, 1);
    }
    this.needsPass = this.poll?.outlasts(input) !== true && input !== PASS;
    this.step(input);
  }

  private carryOn(): void {
    const { effects, world } = this;
    while (!effects.owesTime) {
      if (this.needsPass && !this.isPassOnItsWay) {
        this.isPassOnItsWay = true;
        world.engine.atEndOfInstant(this.deliverPass);
      }
      if (this.inbox.size === 0) {
        this.isBusy = false;
        return;
      }
      this.serve(this.inbox.shift() as ManagerInput);
    }
    world.engine.after(effects.owedWholeUs, this.timePassed, undefined);
  }

  private readonly timePassed = (): void => {
    this.effects.payAndRelease();
    this.carryOn();
  };

  private readonly deliverPass = (): void => this.receive(PASS);

  private step(input: ManagerInput): void {
    const { machine, effects } = this;
    try {
      if (machine?.stepInto !== undefined) {
        machine.stepInto(effects, input);
      } else {
        emitAll(effects, machine?.step(input, effects.nowUs) ?? []);
      }
    } catch (error) {
      if (effects.isApplying) {
        throw error;
      }
      this.halt(error);
    }
  }

  private sizes(): readonly HeldSize[] {
    try {
      return this.machine?.sizes?.() ?? [];
    } catch (error) {
      this.halt(error);
      return [];
    }
  }

  /** The machine gets no more inputs. */
  close(): void {
    this.machine?.close?.();
    this.machine = undefined;
  }

  private halt(error: unknown): void {
    this.close();
    this.world.schedulerThrew(MANAGER, error);
  }
}
