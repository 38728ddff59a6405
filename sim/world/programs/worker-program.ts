import type { Sink } from '../../../src/protocol/machine.js';
import type { Heartbeat } from '../../../src/protocol/messages.js';
import type { WorkerInput, WorkerOutput } from '../../../src/protocol/worker-io.js';
import { WorkerAgent } from '../../../src/worker/agent.js';
import type { WorkerSetup } from '../../../src/worker/state.js';
import type { Seams } from '../../scenario/part.js';
import type { Program } from '../host.js';
import type { Services, Uses } from '../services.js';
import type { WorkerHost } from '../worker-host.js';
import type { Messages } from './messages.js';
import type { Stepper } from './stepper.js';
import { stepperOf } from './stepper.js';

/** What the programs of all workers share. */
export interface WorkerSurroundings extends Uses<'engine' | 'scenario' | 'errors' | 'streams'> {
  readonly processes: Pick<Services['processes'], 'start' | 'kill'>;
  readonly seams: Seams;
  readonly messages: Pick<Messages, 'toManager' | 'toPeer'>;
  /** Takes the hello of a worker that was there before the run began. Returns false once it has begun. */
  introduce(hello: Heartbeat): boolean;
}

/** Runs a worker agent on its host, and carries out what it asks for. */
export class WorkerProgram implements Program, Sink<WorkerOutput> {
  private agent: Stepper<WorkerInput, Sink<WorkerOutput>> | undefined = undefined;
  /** Still set after an exception if it came from the world, and so is no fault of the agent. */
  private isApplying: boolean = false;

  constructor(
    private readonly world: WorkerSurroundings,
    private readonly host: WorkerHost,
  ) {}

  get nowUs(): number {
    return this.world.engine.nowUs;
  }

  start(): void {
    const { scenario, errors } = this.world;
    const { id, incarnation, config } = this.host;
    const setup: WorkerSetup = {
      settings: scenario.scheduler,
      worker: id,
      incarnation,
      capacity: config.capacity,
      features: config.features,
      startupUs: scenario.costs.taskStartUs,
      outputWriteUs: scenario.costs.outputWriteUs,
    };
    this.agent = errors.catching(id, () => this.buildAgent(setup));
    this.receive({ kind: 'heartbeat-due' });
  }

  receive(input: WorkerInput): void {
    try {
      this.agent?.stepInto(this, input);
    } catch (error) {
      if (this.isApplying) {
        throw error;
      }
      this.world.errors.report(this.host.id, error);
    }
  }

  emit(output: WorkerOutput): void {
    if (this.agent !== undefined) {
      this.isApplying = true;
      this.apply(output);
      this.isApplying = false;
    }
  }

  close(): void {
    this.agent = undefined;
  }

  private buildAgent(setup: WorkerSetup): Stepper<WorkerInput, Sink<WorkerOutput>> {
    const { seams } = this.world;
    const builtin = (): WorkerAgent => new WorkerAgent(setup, seams);
    return seams.worker === undefined ? builtin() : stepperOf(seams.worker(setup, builtin));
  }

  private apply(output: WorkerOutput): void {
    const { world, host } = this;
    switch (output.kind) {
      case 'start-process':
        world.processes.start(host, output.dispatch);
        break;
      case 'result':
      case 'stored':
      case 'fetch-failed':
      case 'download':
        world.messages.toManager(output);
        break;
      case 'heartbeat':
        if (!world.introduce(output)) {
          world.messages.toManager(output);
        }
        break;
      case 'stop-process':
        world.processes.kill(host, output.attempt);
        break;
      case 'set-timer':
      case 'cancel-timer':
        host.timers.apply(output);
        break;
      case 'send-stream':
        world.streams.send(host.id, output);
        break;
      case 'abort-stream':
        world.streams.abort(output.transfer);
        break;
      case 'delete-file':
        host.disk.delete(output.file);
        break;
      case 'exit':
        host.exitUnlessHeld();
        break;
      default:
        world.messages.toPeer(output);
    }
  }
}
