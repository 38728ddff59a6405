import type { ManagerSetup } from '../../../src/manager/manager.js';
import { Manager } from '../../../src/manager/manager.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import type { ManagerInput, ManagerSink } from '../../../src/protocol/manager-io.js';
import { Fifo } from '../../../src/support/fifo.js';
import type { RandomStream } from '../../engine/random.js';
import { mayCrashManager } from '../../scenario/faults/fault.js';
import type { Seams } from '../../scenario/part.js';
import type { HostInput, Program } from '../host.js';
import type { Uses } from '../services.js';
import type { Allocations } from './allocations.js';
import type { Client } from './client.js';
import { IdlePoll } from './idle-poll.js';
import { ManagerEffects } from './manager-effects.js';
import type { Messages } from './messages.js';
import type { Stepper } from './stepper.js';
import { stepperOf } from './stepper.js';
import type { WorkMeter } from './work-meter.js';
import { RESULT_LABEL } from './work-meter.js';

/** What outlasts one incarnation of the manager. */
export interface ManagerSurroundings
  extends Uses<'engine' | 'trace' | 'scenario' | 'external' | 'errors' | 'hosts' | 'streams'> {
  readonly seams: Seams;
  readonly messages: Messages;
  readonly meter: WorkMeter;
  readonly allocations: Allocations;
  readonly client: Pick<Client, 'taskEnded'>;
  readonly random: RandomStream;
}

const PASS: ManagerInput = { kind: 'pass' };

/** The work that the manager has counted has taken its time. */
const WORK_PAID: HostInput = { kind: 'work-paid' };

/** Runs the manager as one thread: its counted work takes virtual time, and inputs queue while it is busy. */
export class ManagerProgram implements Program {
  isBusy: boolean = false;
  private machine: Stepper<ManagerInput, ManagerSink> | undefined = undefined;
  private readonly effects: ManagerEffects;
  private readonly poll: IdlePoll | undefined;
  private readonly chargesResults: boolean;
  private readonly inbox: Fifo<ManagerInput> = new Fifo();
  private needsPass: boolean = false;
  private isPassOnItsWay: boolean = false;

  constructor(private readonly world: ManagerSurroundings) {
    const { costs } = world.scenario;
    this.effects = new ManagerEffects(world);
    this.poll = costs.idlePollUs > 0 ? new IdlePoll(world, this.deliverPass) : undefined;
    this.chargesResults = costs.perResultUs > 0;
  }

  /** Only a manager that can crash is given its journal, and so only that one keeps a journal. */
  start(): void {
    const { scenario, seams, random, errors, hosts } = this.world;
    const setup: ManagerSetup = {
      settings: scenario.scheduler,
      firstOwnTask: scenario.workload.taskCount,
      site: scenario.site,
      random,
    };
    const builtin = (): Manager => new Manager(setup, seams);
    this.machine = errors.catching(MANAGER, () =>
      seams.manager === undefined ? builtin() : stepperOf(seams.manager(setup, builtin)),
    );
    if (hosts.manager.incarnation > 0) {
      this.receive({ kind: 'boot', journal: hosts.manager.disk.readLog() });
    } else if (mayCrashManager(scenario.faults)) {
      this.prepare({ kind: 'boot', journal: [] });
    }
  }

  /** Gives it an input from before the run began, at no cost. */
  prepare(input: ManagerInput): void {
    this.effects.isFree = true;
    this.step(input);
    this.effects.isFree = false;
  }

  receive(input: ManagerInput): void {
    if (input === WORK_PAID) {
      this.effects.payAndRelease();
    } else if (this.isBusy) {
      this.inbox.push(input);
      return;
    } else {
      if (this.poll !== undefined && input.kind === 'submit' && !this.isPassOnItsWay) {
        this.poll.begin();
      }
      this.isBusy = true;
      this.serve(input);
    }
    this.carryOn();
  }

  sizes(): readonly HeldSize[] {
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
    this.isBusy = false;
  }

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
    world.engine.after(effects.owedWholeUs, this.remind, WORK_PAID);
  }

  /** It goes through the host, so that a pause holds it up. A crash has closed the machine. */
  private readonly remind = (input: HostInput): void => {
    if (this.machine !== undefined) {
      this.world.hosts.manager.receive(input);
    }
  };

  private readonly deliverPass = (): void => this.remind(PASS);

  private step(input: ManagerInput): void {
    try {
      this.machine?.stepInto(this.effects, input);
    } catch (error) {
      if (this.effects.isApplying) {
        throw error;
      }
      this.halt(error);
    }
  }

  private halt(error: unknown): void {
    this.close();
    this.world.errors.report(MANAGER, error);
  }
}
