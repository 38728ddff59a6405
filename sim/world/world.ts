import type { HostId, TaskId, WorkerId } from '../../src/protocol/ids.js';
import type { Reason } from '../../src/protocol/reasons.js';
import type { TaskState } from '../../src/protocol/task-state.js';
import { Engine } from '../engine/engine.js';
import { randomStream } from '../engine/random.js';
import { Interference } from '../faults/interference.js';
import { InputError } from '../input/input-error.js';
import { LIMITS } from '../input/limits.js';
import { claimMemory } from '../input/memory.js';
import { FlowNetwork } from '../network/flow-network.js';
import { Topology } from '../network/topology.js';
import type { Scenario } from '../scenario/scenario.js';
import { RecordKind } from '../trace/record.js';
import { TaskRecorder } from '../trace/task-recorder.js';
import { Trace } from '../trace/trace.js';
import { Client } from './client.js';
import { Liveness } from './liveness.js';
import { ManagerHost } from './manager-host.js';
import { Overheads } from './overheads.js';
import { PeerEndpoints } from './peer-endpoints.js';
import { PoolHost } from './pool-host.js';
import { Processes } from './processes.js';
import { describeSchedulerError } from './scheduler-error.js';
import { Streams } from './streams.js';
import { Transport } from './transport.js';
import { WorkerHost } from './worker-host.js';

const PROMISE_BYTES = 150;
const STOPPED_WORKER_BYTES = 350;

/** A class's public members, so that a live run can put the real thing in its place. */
export type Face<Class> = Pick<Class, keyof Class>;

/** What really happens: the hosts, and the network between them. The scheduler meets it only through messages. */
export class World {
  readonly engine: Engine;
  readonly trace: Trace;
  readonly recorder: TaskRecorder;
  readonly network: FlowNetwork;
  readonly topology: Topology;
  readonly transport: Face<Transport> = new Transport(this);
  readonly liveness: Face<Liveness> = new Liveness(this);
  readonly endpoints: PeerEndpoints = new PeerEndpoints(this);
  readonly streams: Face<Streams> = new Streams(this);
  readonly processes: Face<Processes> = new Processes(this);
  readonly overheads: Overheads;
  readonly interference: Interference;
  readonly manager: ManagerHost;
  readonly workers: readonly WorkerHost[];
  readonly client: Client;
  /** Submissions, joins, faults and repairs that are still to come. While any is, quiet is no sign of a stall. */
  promisedEvents: number = 0;
  hasStarted: boolean = false;
  hasSchedulerThrown: boolean = false;

  constructor(readonly scenario: Scenario) {
    const { cluster, workload, limits } = scenario;
    claimMemory(cluster.workers.length * STOPPED_WORKER_BYTES);
    const items = cluster.workers.length + workload.taskCount + workload.files.length;
    this.engine = new Engine({
      ...limits,
      eventsPerInstant: (limits.instantEvents ?? LIMITS.instantEvents) + LIMITS.instantEventsPerItem * items,
    });
    this.trace = new Trace(this.engine);
    this.recorder = new TaskRecorder(this.trace);
    this.network = new FlowNetwork(this.engine);
    this.topology = new Topology(cluster, this.network);
    this.overheads = new Overheads(scenario.costs, randomStream(scenario.seed, 'overheads'));
    this.interference = new Interference(this);
    this.manager = new ManagerHost(this);
    this.workers = cluster.workers.map((config, id) => new WorkerHost(this, id, config));
    this.client = new Client(this);
  }

  /** Brings up the workers that the manager knows from the start, and schedules the later ones. */
  start(absent: ReadonlySet<WorkerId>): void {
    this.manager.start();
    if (this.workers.some((worker) => !worker.isProvided)) {
      new PoolHost(this).start();
    }
    for (const worker of this.workersInOrderOfJoining()) {
      if (worker.config.joinAtUs > 0) {
        this.promise(worker.config.joinAtUs, () => worker.start());
      } else if (!absent.has(worker.id)) {
        worker.start();
      }
    }
    this.hasStarted = true;
  }

  worker(id: number): WorkerHost {
    return this.workers[id] as WorkerHost;
  }

  /** Schedules something that comes from outside the scheduler, and may set a quiet run going again. */
  promise(atUs: number, action: () => void): void {
    claimMemory(PROMISE_BYTES);
    this.promisedEvents += 1;
    this.engine.at(atUs, this.keepPromise, action);
  }

  /** The client, or the manager, has put a task in a final state. */
  readonly taskEnded = (task: TaskId, state: TaskState, reason: Reason): void => {
    const { taskCount } = this.scenario.workload;
    if (task < taskCount) {
      this.engine.noteProgress();
      this.client.taskEnded(task, state, reason);
      this.manager.meter.taskEnded();
      if (this.manager.meter.endedTasks >= taskCount) {
        this.engine.interrupt();
      }
    }
  };

  /** A scheduler's exception is a finding about that scheduler, and ends the run. Its refusal is bad input. */
  schedulerThrew(host: HostId, error: unknown): void {
    if (error instanceof InputError) {
      throw error;
    }
    this.trace.add(RecordKind.Threw, { host, code: this.trace.errorCode(describeSchedulerError(error)) });
    this.hasSchedulerThrown = true;
    this.engine.interrupt();
  }

  private workersInOrderOfJoining(): readonly WorkerHost[] {
    if (this.scenario.scheduler.workerOrder === 'listed') {
      return this.workers;
    }
    const random = randomStream(this.scenario.seed, 'worker order');
    const lots = this.workers.map((worker) => ({ worker, lot: random() }));
    return lots.sort((a, b) => a.lot - b.lot).map(({ worker }) => worker);
  }

  private readonly keepPromise = (action: () => void): void => {
    this.promisedEvents -= 1;
    action();
  };
}
