import type { WorkerId } from '../../src/protocol/ids.js';
import { MANAGER } from '../../src/protocol/ids.js';
import { Engine } from '../engine/engine.js';
import { randomStream } from '../engine/random.js';
import { LIMITS } from '../input/limits.js';
import type { Scenario, WorkerConfig } from '../scenario/scenario.js';
import { MANAGER_EVENTS, RecordKind } from '../trace/record.js';
import { Trace } from '../trace/trace.js';
import { Connections } from './connections.js';
import { ExternalEvents } from './external-events.js';
import { Interference } from './faults/interference.js';
import type { Host, HostEvent } from './host.js';
import { HostTable } from './host-table.js';
import { Liveness } from './liveness.js';
import { FlowNetwork } from './network/flow-network.js';
import { Topology } from './network/topology.js';
import { Overheads } from './overheads.js';
import { PeerEndpoints } from './peer-endpoints.js';
import { Processes } from './processes.js';
import { ProgramErrors } from './program-errors.js';
import type { Services } from './services.js';
import { Streams } from './streams.js';
import { Transport } from './transport.js';
import { WorkerHost } from './worker-host.js';

/** What really happens: the hosts, and the network between them. It has no programs until they are installed. */
export class World implements Services {
  readonly engine: Engine;
  readonly trace: Trace;
  readonly external: ExternalEvents;
  readonly errors: ProgramErrors;
  readonly hosts: HostTable;
  readonly network: FlowNetwork;
  readonly topology: Topology;
  readonly overheads: Overheads;
  readonly interference: Interference;
  readonly connections: Connections;
  readonly transport: Transport = new Transport(this);
  readonly endpoints: PeerEndpoints = new PeerEndpoints(this);
  readonly liveness: Services['liveness'] = new Liveness(this);
  readonly streams: Services['streams'] = new Streams(this);
  readonly processes: Services['processes'] = new Processes(this);

  constructor(readonly scenario: Scenario) {
    const { cluster, workload, limits } = scenario;
    const items = cluster.workers.length + workload.taskCount + workload.files.length;
    this.engine = new Engine({
      timeUs: limits.timeUs,
      events: limits.events,
      eventsPerInstant: (limits.instantEvents ?? LIMITS.instantEvents) + LIMITS.instantEventsPerItem * items,
    });
    this.trace = new Trace(this.engine);
    this.external = new ExternalEvents(this.engine);
    this.errors = new ProgramErrors(this.engine, this.trace);
    this.network = new FlowNetwork(this.engine);
    this.topology = new Topology(cluster, this.network);
    this.overheads = new Overheads(scenario.costs, randomStream(scenario.seed, 'overheads'));
    this.interference = new Interference(this);
    this.connections = new Connections(this);
    this.hosts = new HostTable(
      this,
      cluster.workers.map((config, id) => this.newWorker(id, config)),
    );
  }

  hostChanged(host: Host, event: HostEvent): void {
    const hasEnded = event === 'crashed' || event === 'exited';
    if (host instanceof WorkerHost) {
      this.liveness.workerChanged(host, event);
      this.processes.workerChanged(host, event);
      if (host.config.isManager) {
        this.interference.managerChanged();
      }
    } else if (host.id === MANAGER && (event !== 'up' || host.incarnation > 0)) {
      this.trace.add(RecordKind.Manager, { code: MANAGER_EVENTS.indexOf(event) });
      this.interference.managerChanged();
    }
    if (hasEnded) {
      host.disk.loseUnsynced();
    }
    this.streams.hostChanged(host.id);
    if (hasEnded) {
      this.endpoints.hostEnded(host);
      this.connections.hostEnded(host);
    } else if (event === 'up' && host.incarnation > 0) {
      this.connections.reviewAll();
    }
  }

  protected newWorker(id: WorkerId, config: WorkerConfig): WorkerHost {
    return new WorkerHost(this, id, config);
  }
}
