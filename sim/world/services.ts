import type { Engine } from '../engine/engine.js';
import type { Scenario } from '../scenario/scenario.js';
import type { Trace } from '../trace/trace.js';
import type { Connections } from './connections.js';
import type { ExternalEvents } from './external-events.js';
import type { Interference } from './faults/interference.js';
import type { HostTable } from './host-table.js';
import type { Liveness } from './liveness.js';
import type { FlowNetwork } from './network/flow-network.js';
import type { Topology } from './network/topology.js';
import type { Overheads } from './overheads.js';
import type { PeerEndpoints } from './peer-endpoints.js';
import type { Processes } from './processes.js';
import type { ProgramErrors } from './program-errors.js';
import type { Streams } from './streams.js';
import type { Transport } from './transport.js';

/** A class's public members, so that a live run can put the real thing in its place. */
export type PublicPart<Class> = Pick<Class, keyof Class>;

/** All that the world offers. Each program, fault and service names the few that it needs, with `Uses`. */
export interface Services {
  readonly scenario: Scenario;
  readonly engine: Engine;
  readonly trace: Trace;
  readonly external: ExternalEvents;
  readonly errors: ProgramErrors;
  readonly hosts: HostTable;
  readonly topology: Topology;
  readonly network: FlowNetwork;
  readonly overheads: Overheads;
  readonly interference: Interference;
  readonly transport: Transport;
  readonly connections: Connections;
  readonly endpoints: PeerEndpoints;
  readonly liveness: PublicPart<Liveness>;
  readonly streams: PublicPart<Streams>;
  readonly processes: PublicPart<Processes>;
}

export type Uses<Name extends keyof Services> = Pick<Services, Name>;
