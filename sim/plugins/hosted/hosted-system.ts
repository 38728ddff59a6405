import type { HostId, TaskId, TransferId, WorkerId } from '../../../src/protocol/ids.js';
import { MANAGER } from '../../../src/protocol/ids.js';
import type { HeldSize } from '../../../src/protocol/machine.js';
import type { DataObject } from '../../input/data-document.js';
import { isDataObject } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { describeThrown, printable } from '../../input/quote.js';
import type { ResubmitEffect } from '../../scenario/faults/client-faults.js';
import type { Seams } from '../../scenario/part.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import type { SystemReport } from '../../scenario/system.js';
import type { StopReason } from '../../trace/record.js';
import type { Host, Program } from '../../world/host.js';
import type { ClientInput } from '../../world/programs/client.js';
import { Client } from '../../world/programs/client.js';
import type { Declared, HostPrograms } from '../../world/programs/host-programs.js';
import { WorkMeter } from '../../world/programs/work-meter.js';
import type { Services } from '../../world/services.js';
import type { OutputContext } from './answer-shapes.js';
import { readProgramOutput } from './answer-shapes.js';
import { Attempts } from './attempts.js';
import type { FullDeclaration } from './declaration.js';
import { checkFaultsAreSupported, readDeclaration } from './declaration.js';
import { HostNames } from './host-names.js';
import { HostedProgram } from './hosted-program.js';
import type { HostedSurroundings } from './program-services.js';
import type { HostPeer, HostStart } from './protocol.js';
import { HOST_PROTOCOL } from './protocol.js';
import { Turns } from './turns.js';
import { UserRequests } from './user-requests.js';

const LONGEST_TEXT = 2000;
const MOST_TRACEBACK_LINES = 40;

function startOf({ scenario, topology }: Services, options: DataObject): HostStart {
  const { seed, cluster, scheduler, costs } = scenario;
  const finite = (amount: number): number | null => (amount === Infinity ? null : amount);
  const others = cluster.workers.map(({ name, isManager, features, capacity }, id) => {
    const host = { name, latencyUs: topology.latencyUs(MANAGER, id) };
    const room = { ...capacity, memoryBytes: finite(capacity.memoryBytes), diskBytes: finite(capacity.diskBytes) };
    return isManager ? { ...host, role: 'manager' as const } : { ...host, role: 'worker' as const, ...room, features };
  });
  return {
    kind: 'start',
    protocol: HOST_PROTOCOL,
    seed,
    options: structuredClone(options),
    retries: Math.min(scheduler.retry.maxFailures, Number.MAX_SAFE_INTEGER),
    countsWork: costs.steps.size > 0,
    hosts: [
      { name: 'manager', role: 'manager', latencyUs: 0 },
      ...structuredClone(others),
      { name: 'client', role: 'client', latencyUs: 0 },
    ],
  };
}

function declarationOf(peer: HostPeer, world: Services, options: DataObject): FullDeclaration {
  try {
    const declaration = readDeclaration(peer.start(startOf(world, options)));
    checkFaultsAreSupported(world.scenario, declaration);
    return declaration;
  } catch (thrown) {
    peer.release();
    // Until it has answered once it is not known to be a system, so a failure is bad input and not a finding.
    throw thrown instanceof InputError
      ? thrown
      : new InputError(
          `the system did not start: ${describeThrown(thrown)}`,
          'It must answer "start" with its declaration.',
        );
  }
}

/** Puts a peer's programs on all the hosts of a run. */
export class HostedSystem implements HostPrograms {
  readonly declared: Declared;
  private readonly declaration: FullDeclaration;
  private readonly surroundings: HostedSurroundings;
  private readonly context: OutputContext;
  private readonly requests: UserRequests;
  private readonly client: Client;
  /** The latest incarnation's. */
  private readonly programs: Map<HostId, HostedProgram> = new Map();
  private isAbandoned: boolean = false;

  constructor(
    private readonly world: Services,
    seams: Seams,
    private readonly peer: HostPeer,
    options: DataObject,
  ) {
    const { scenario, trace, hosts } = world;
    const names = new HostNames(scenario);
    const sizes = new Map<string, HeldSize>();
    const meter = new WorkMeter(trace, scenario.costs, scenario.workload.taskCount, () => [...sizes.values()]);
    const attempts = new Attempts(world, (task, state, reason) => {
      this.requests.ended(task);
      this.client.taskEnded(task, state, reason);
    });
    this.declaration = declarationOf(peer, world, options);
    const { hasClient, faults, waives, longestTimeoutUs, connectionTimeoutUs } = this.declaration;
    this.declared = { faults, waives, timeouts: { longestUs: longestTimeoutUs, connectionUs: connectionTimeoutUs } };
    const turns = new Turns(world, names, peer, longestTimeoutUs, (output) => this.route(output));
    let transferCount = 0;
    const newTransfer = (): TransferId => transferCount++;
    const hasSeveralManagers = hosts.managers.length > 1;
    this.surroundings = {
      ...world,
      names,
      turns,
      attempts,
      meter,
      sizes,
      hasSeveralManagers,
      newTransfer,
      deliveredCounts: new Map(),
    };
    this.context = { names, labels: new Set(), types: new Set() };
    this.requests = new UserRequests(world, names, attempts, hasClient ? [hosts.client] : hosts.managers);
    this.client = new Client({ ...world, seams, meter }, this.requests);
    world.connections.timeoutUs = connectionTimeoutUs;
    for (const host of [hosts.manager, ...hosts.workers]) {
      host.install(() => this.buildProgram(host));
    }
    hosts.client.install(() => this.buildClient());
  }

  get longestTimeoutUs(): number {
    return this.declaration.longestTimeoutUs;
  }

  get isBusy(): boolean {
    return this.world.hosts.managers.some(({ id }) => this.programs.get(id)?.isBusy === true);
  }

  start(absent: ReadonlySet<WorkerId>): void {
    const { hosts, external } = this.world;
    for (const manager of hosts.managers) {
      manager.start();
    }
    for (const worker of hosts.workers) {
      if (worker.config.joinAtUs > 0) {
        external.at(worker.config.joinAtUs, () => worker.start());
      } else if (!absent.has(worker.id)) {
        worker.start();
      }
    }
  }

  hasEnded(task: TaskId): boolean {
    return this.client.hasEnded(task);
  }

  abandon(): void {
    this.isAbandoned = true;
  }

  close(stoppedBy: StopReason): void {
    try {
      if (!this.isAbandoned && !this.world.errors.hasAny) {
        this.surroundings.turns.end(stoppedBy);
      }
      this.surroundings.meter.sample();
    } finally {
      this.peer.release();
    }
  }

  report(): SystemReport {
    const { name, version, waives } = this.declaration;
    return {
      system: { name: printable(name), version: printable(version) },
      waived: Object.entries(waives).map(([rule, reason]) => ({ rule, reason: printable(reason) })),
    };
  }

  private buildProgram(host: Host): HostedProgram {
    const program = new HostedProgram(this.surroundings, host);
    this.programs.set(host.id, program);
    if (host.incarnation > 0) {
      this.world.engine.after(0, () => this.requests.repeatTo(host), undefined);
    }
    return program;
  }

  /** The client's host has the user, who follows the workload, beside the system's own program. */
  private buildClient(): Program {
    const program = this.declaration.hasClient ? this.buildProgram(this.world.hosts.client) : undefined;
    return {
      start: (): void => {
        program?.start();
        this.client.start();
      },
      receive: (input: ClientInput | ResubmitEffect | Parameters<HostedProgram['receive']>[0]): void => {
        if (input.kind === 'resubmit') {
          this.requests.resubmit(input.task, input.gapUs);
        } else if (input.kind === 'cancel' || input.kind === 'shut-down' || input.kind === 'manager-restarted') {
          this.client.receive(input);
        } else {
          program?.receive(input);
        }
      },
    };
  }

  private route(given: unknown): void {
    const { errors } = this.world;
    const { names } = this.context;
    const host = names.hostId(isDataObject(given) ? given.host : undefined) ?? MANAGER;
    const output = errors.catching(host, () => readProgramOutput(given, this.context));
    if (output?.kind === 'refuse') {
      this.peer.release();
      const problem = `the system refuses this scenario: ${printable(output.message.slice(0, LONGEST_TEXT))}`;
      throw new InputError(problem, 'Change the scenario, or extend the system.');
    }
    if (output?.kind === 'error') {
      const { place = null, traceback = [] } = output;
      const text = output.message.slice(0, LONGEST_TEXT);
      const lines = traceback.slice(-MOST_TRACEBACK_LINES).map((line) => printable(line.slice(0, LONGEST_TEXT)));
      const message = place === null ? text : `${text} (at ${place})`;
      errors.report(host, new SchedulerFault(message, { kind: 'threw', text, place, traceback: lines }));
    } else if (output !== undefined) {
      this.programs.get(host)?.give(output);
    }
  }
}
