import type { TaskId, WorkerId } from '../../../src/protocol/ids.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { SchedulerSettings } from '../../../src/settings.js';
import { InputError } from '../../input/input-error.js';
import { printable, quote } from '../../input/quote.js';
import type { Seams } from '../../scenario/part.js';
import type { SystemReport } from '../../scenario/system.js';
import type { StopReason, TraceRecord } from '../../trace/record.js';
import { RecordKind, WORKER_EVENTS } from '../../trace/record.js';
import { Client } from '../../world/programs/client.js';
import type { HostPrograms } from '../../world/programs/host-programs.js';
import { Messages } from '../../world/programs/messages.js';
import { WorkMeter } from '../../world/programs/work-meter.js';
import type { Services } from '../../world/services.js';
import { Application } from './application/application.js';
import type { DriverSetup } from './driver-commands.js';
import { CpuMeter } from './manager/cpu-meter.js';
import { ManagerHost } from './manager/manager-host.js';
import { ReplicaBeliefs } from './manager/replica-beliefs.js';
import { Sockets } from './manager/sockets.js';
import { TaskBeliefs } from './manager/task-beliefs.js';
import { TaskMoves } from './manager/task-moves.js';
import { hostnameOf, MANAGER_PORT } from './names.js';
import type { RealManager } from './real-manager.js';
import {
  driverSetupOf,
  longestTimeoutUs,
  TCP_TIMEOUT_US,
  transferSettingsOf,
  urlFilesOf,
  vineKeysOf,
} from './settings.js';
import type { VineWorkerSurroundings } from './worker/session.js';
import type { Introduce } from './worker/vine-worker.js';
import { VineWorker } from './worker/vine-worker.js';

/** The application hears of a cancel when the manager's wait returns, which takes up to two polls. */
const APPLICATION_LAG_US = 2_000_000;

const DECLARED = {
  faults: [
    ...['crash', 'pause', 'slow', 'fail-tasks', 'disk-full', 'drain', 'idle-exit', 'join', 'pause-manager'],
    ...['cut', 'partition', 'latency', 'bandwidth', 'reset', 'drop', 'delay', 'repeat', 'reorder', 'cancel'],
  ],
  waives: { 'started-before-done': 'a task may start once its inputs exist, before their producer is counted done' },
} as const;

function checkVersion({ version: wanted }: ReturnType<typeof vineKeysOf>, version: string): void {
  if (wanted !== undefined && ![wanted].flat().includes(version)) {
    const problem = `the scenario is for TaskVine ${[wanted].flat().map(printable).join(' or ')}, and this Python has ${printable(version)}`;
    throw new InputError(problem, 'Give another with --python, or try this one with --set system.version=null.');
  }
}

/** Puts the real manager on the manager's host, and a simulated `vine_worker` on each worker. */
export class TaskVinePrograms implements HostPrograms {
  readonly declared: HostPrograms['declared'] = DECLARED;
  readonly longestTimeoutUs: number;
  readonly cancelLagUs: number = APPLICATION_LAG_US;
  readonly isBusy: boolean = false;
  logFolder: string | undefined = undefined;
  private readonly setup: DriverSetup;
  private readonly meter: WorkMeter;
  private readonly cpu: CpuMeter = new CpuMeter();
  private readonly client: Client;
  private readonly sockets: Sockets;
  private readonly manager: ManagerHost;
  private hasStarted: boolean = false;

  constructor(
    private readonly world: Services,
    seams: Seams,
    private readonly process: RealManager,
  ) {
    const { scenario, trace, hosts } = world;
    const transfers = transferSettingsOf(scenario, process.dialect);
    this.setup = driverSetupOf(scenario);
    this.longestTimeoutUs = longestTimeoutUs(this.setup, transfers);
    this.meter = new WorkMeter(trace, scenario.costs, scenario.workload.taskCount, () => []);

    const moves = new TaskMoves(trace);
    const application = new Application({
      moves,
      maxFailures: scenario.scheduler.retry.maxFailures,
      urls: urlFilesOf(scenario),
      command: (command): void => this.manager.command(command),
      taskEnded: (task, state, reason): void => {
        this.cpu.taskEnded();
        this.client.taskEnded(task, state, reason);
      },
    });
    const replicas = new ReplicaBeliefs(trace);
    const tasks = new TaskBeliefs({ ...world, moves, application, replicas, process });
    this.sockets = new Sockets({ ...world, tasks, replicas });
    this.manager = new ManagerHost({ ...world, process, tasks, sockets: this.sockets, cpu: this.cpu });
    this.client = new Client({ ...world, seams, meter: this.meter }, application);
    hosts.client.install(() => this.client);
    hosts.manager.install(() => this.manager);
    this.installWorkers(seams, transfers);
    trace.on(RecordKind.Worker, (record) => this.workerChanged(record));
  }

  start(absent: ReadonlySet<WorkerId>): void {
    const { hosts, external, connections, scenario } = this.world;
    connections.timeoutUs = TCP_TIMEOUT_US;
    connections.setListening(hosts.manager, MANAGER_PORT, true);
    hosts.manager.start();
    for (const worker of hosts.workers) {
      if (worker.config.joinAtUs > 0) {
        external.at(worker.config.joinAtUs, () => worker.start());
      } else if (!absent.has(worker.id)) {
        worker.start();
      }
    }
    this.hasStarted = true;
    try {
      checkVersion(vineKeysOf(scenario), this.process.dialect.version);
      this.refuseUnknown(this.manager.prepare(this.setup));
    } catch (refusal) {
      this.process.close(undefined);
      throw refusal;
    }
  }

  hasEnded(task: TaskId): boolean {
    return this.client.hasEnded(task);
  }

  close(stoppedBy: StopReason): void {
    if (stoppedBy === 'finished' && this.logFolder !== undefined) {
      this.manager.finish();
    }
    this.manager.close();
    this.meter.sample();
    this.process.close(this.logFolder);
  }

  report(): SystemReport {
    return {
      system: { name: 'taskvine', version: this.process.dialect.version },
      waived: Object.entries(DECLARED.waives).map(([rule, reason]) => ({ rule, reason })),
      managerCpu: this.cpu.report(),
    };
  }

  private refuseUnknown([name]: readonly string[]): void {
    if (name !== undefined) {
      const problem = `TaskVine ${this.process.dialect.version} has no setting ${quote(name)}`;
      throw new InputError(problem, 'Correct it under system.tune. The names are those of Manager.tune().');
    }
  }

  private installWorkers(seams: Seams, transfers: SchedulerSettings['transfers']): void {
    const { scenario, hosts } = this.world;
    let connectionCount = 0;
    // A worker's table of files keeps the limit, since a file from the manager does not count against it.
    const scheduler = { ...scenario.scheduler, transfers: { ...transfers, perDestination: Infinity } };
    const surroundings: VineWorkerSurroundings = {
      ...this.world,
      scenario: { ...scenario, scheduler },
      seams,
      messages: new Messages(this.world),
      dialect: this.process.dialect,
      mostFetches: transfers.perDestination,
      deadUrls: urlFilesOf(scenario, 'down'),
      nextConnection: (): number => ++connectionCount,
    };
    for (const host of hosts.workers) {
      host.install(() => new VineWorker(surroundings, host, this.introduce));
    }
  }

  private readonly introduce: Introduce = (host, connection, greeting): boolean => {
    if (!this.hasStarted) {
      this.world.connections.establish(host, connection, MANAGER);
      this.sockets.receive({ kind: 'connection', connection: -connection, from: host.id, port: MANAGER_PORT });
      this.sockets.receive({ kind: 'data', connection: -connection, type: 'heartbeat', data: greeting });
    }
    return !this.hasStarted;
  };

  private workerChanged({ host, code }: TraceRecord): void {
    this.manager.noteNews();
    if (WORKER_EVENTS[code] === 'draining') {
      this.manager.command({ kind: 'drain', hostname: hostnameOf(this.world.hosts.worker(host)) });
    }
  }
}
