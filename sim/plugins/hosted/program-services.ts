import type { AttemptId, FileId, HostId, TaskId, TransferId } from '../../../src/protocol/ids.js';
import { NONE } from '../../../src/protocol/ids.js';
import type { HeldSize, StreamEnded } from '../../../src/protocol/machine.js';
import type { Dispatch } from '../../../src/protocol/messages.js';
import type { Reason } from '../../../src/protocol/reasons.js';
import type { ProcessExited } from '../../../src/protocol/worker-io.js';
import { SchedulerFault } from '../../scenario/part-error.js';
import { GaugeRecorder } from '../../trace/gauges.js';
import { OWNER_EVENTS, RecordKind } from '../../trace/record.js';
import type { ConnectionInput } from '../../world/connections.js';
import type { Host } from '../../world/host.js';
import type { WorkMeter } from '../../world/programs/work-meter.js';
import type { Uses } from '../../world/services.js';
import { describeOwn } from '../../world/transport.js';
import type { WorkerHost } from '../../world/worker-host.js';
import { wrongOutput } from '../shapes.js';
import type { Attempts } from './attempts.js';
import type { HostNames } from './host-names.js';
import type { ProgramInput, ProgramOutput } from './protocol.js';
import type { Turns } from './turns.js';

/** What the programs of all hosts share. */
export interface HostedSurroundings
  extends Uses<'engine' | 'trace' | 'errors' | 'hosts' | 'transport' | 'connections' | 'processes' | 'streams'> {
  readonly names: HostNames;
  readonly turns: Turns;
  readonly attempts: Attempts;
  readonly meter: WorkMeter;
  /** The last that was reported of each. */
  readonly sizes: Map<string, HeldSize>;
  /** For each end of a connection: how many of the next messages to arrive the peer has delivered already. */
  readonly deliveredCounts: Map<number, number>;
  readonly hasSeveralManagers: boolean;
  newTransfer(): TransferId;
}

type Output<Kind> = ProgramOutput & { readonly kind: Kind };

/** Carries out one incarnation's outputs, and puts what the world has for it in the protocol's terms. */
export class ProgramServices {
  /** By the program's own numbers, and back. */
  private readonly processes: Map<number, Dispatch> = new Map();
  private readonly processNumbers: Map<AttemptId, number> = new Map();
  private readonly transfers: Map<number, TransferId> = new Map();
  private readonly transferNumbers: Map<TransferId, number> = new Map();
  private gauges: GaugeRecorder | undefined = undefined;

  constructor(
    private readonly world: HostedSurroundings,
    private readonly host: Host,
  ) {}

  /** Nothing for news that is meant for our own scheduler. */
  translate(input: ConnectionInput | ProcessExited | StreamEnded | { kind: 'drain' }): ProgramInput | undefined {
    switch (input.kind) {
      case 'connection':
        return { ...input, from: this.world.names.host(input.from) };
      case 'data':
        return this.countDelivered(input.connection, -1) ? undefined : input;
      case 'connected':
      case 'closed':
      case 'drain':
        return input;
      case 'process-exited': {
        const process = this.processNumbers.get(input.attempt);
        this.forgetProcess(process, input.outcome);
        return process === undefined ? undefined : { kind: 'process-ended', process, outcome: input.outcome };
      }
      case 'stream-ended': {
        const transfer = this.transferNumbers.get(input.transfer);
        this.forgetTransfer(transfer);
        const outcome = input.failure ?? 'success';
        return transfer === undefined ? undefined : { kind: 'fetch-ended', transfer, outcome };
      }
      default:
        return undefined;
    }
  }

  /** The world stops its processes just after this. */
  close(): void {
    for (const process of [...this.processes.keys()]) {
      this.forgetProcess(process, 'worker-lost');
    }
  }

  carryOut(output: ProgramOutput): void {
    try {
      this.apply(output);
    } catch (thrown) {
      if (!(thrown instanceof SchedulerFault)) {
        throw thrown;
      }
      this.world.errors.report(this.host.id, thrown);
    }
  }

  private apply(output: ProgramOutput): void {
    const { host, world } = this;
    const { names, connections } = world;
    switch (output.kind) {
      case 'send':
        this.send(output);
        break;
      case 'listen':
      case 'unlisten':
        connections.setListening(host, output.port, output.kind === 'listen');
        break;
      case 'connect':
        this.checkIsNew(connections.has(output.connection), output);
        connections.open(host, output.connection, names.hostId(output.to) as HostId, output.port);
        break;
      case 'write':
        this.countDelivered(-output.connection, output.delivered ? 1 : 0);
        connections.write(host, output.connection, output.type, output.data, names.taskId(output.task) ?? NONE);
        break;
      case 'close':
        connections.close(host, output.connection);
        break;
      case 'start-process':
        this.startProcess(output);
        break;
      case 'kill-process':
        world.processes.kill(host as WorkerHost, this.processes.get(output.process)?.attempt ?? NONE);
        this.forgetProcess(output.process, 'cancelled');
        break;
      case 'fetch':
        this.fetch(output);
        break;
      case 'abort-fetch':
        world.streams.abort(this.transfers.get(output.transfer) ?? NONE);
        this.forgetTransfer(output.transfer);
        break;
      case 'delete-file':
        host.disk.delete(names.fileId(output.file) as FileId);
        break;
      case 'append':
        host.disk.append(structuredClone(output.entry ?? null));
        break;
      case 'sync':
        host.disk.sync();
        break;
      case 'move':
        this.move(output);
        break;
      case 'claim':
      case 'disclaim':
        this.recordOwner(output.kind === 'claim' ? 'claimed' : 'disclaimed', output.task, output.untilUs);
        break;
      case 'size':
        world.sizes.set(output.label, { label: output.label, size: output.size, cap: output.cap });
        break;
      case 'gauge':
        this.gauges ??= new GaugeRecorder(world.trace);
        this.gauges.record(host.id, output);
        break;
      case 'exit':
        host.end('exited', false);
        if (output.restartAfterUs !== undefined) {
          world.engine.after(Math.ceil(output.restartAfterUs), () => host.start(), undefined);
        }
    }
  }

  /** Returns whether any was counted before. */
  private countDelivered(connection: number, change: number): boolean {
    const { deliveredCounts } = this.world;
    const count = deliveredCounts.get(connection) ?? 0;
    if (count + change > 0) {
      deliveredCounts.set(connection, count + change);
    } else {
      deliveredCounts.delete(connection);
    }
    return count > 0;
  }

  private send({ to, type, data, task }: Output<'send'>): void {
    const { names, hosts, transport } = this.world;
    const receiver = hosts.get(names.hostId(to) as HostId);
    const from = names.host(this.host.id);
    const sent = structuredClone(data);
    const admit = (): boolean => {
      receiver.receive({ kind: 'pass-on', input: { kind: 'message', from, type, data: structuredClone(sent) } });
      return false;
    };
    const message = { kind: type, task: names.taskId(task) ?? NONE };
    transport.send(this.host.id, receiver.id, message, { describe: describeOwn(this.world.trace), admit });
  }

  private startProcess(output: Output<'start-process'>): void {
    const { names, attempts, processes } = this.world;
    this.checkIsNew(this.processes.has(output.process), output);
    const dispatch = attempts.begin(names.taskId(output.task) as TaskId, this.host);
    this.processes.set(output.process, dispatch);
    this.processNumbers.set(dispatch.attempt, output.process);
    processes.start(this.host as WorkerHost, dispatch);
  }

  private forgetProcess(process: number = NONE, outcome: Reason): void {
    const dispatch = this.processes.get(process);
    if (dispatch !== undefined) {
      this.processes.delete(process);
      this.processNumbers.delete(dispatch.attempt);
      this.world.attempts.end(dispatch, outcome);
    }
  }

  private fetch(output: Output<'fetch'>): void {
    const { names, streams } = this.world;
    this.checkIsNew(this.transfers.has(output.transfer), output);
    if (output.source === output.host) {
      throw wrongOutput(output, 'a host cannot fetch from itself');
    }
    const transfer = this.world.newTransfer();
    this.transfers.set(output.transfer, transfer);
    this.transferNumbers.set(transfer, output.transfer);
    const file = names.fileId(output.file) as FileId;
    streams.send(names.hostId(output.source) as HostId, { kind: 'send-stream', transfer, file, to: this.host.id });
  }

  private forgetTransfer(number: number = NONE): void {
    this.transferNumbers.delete(this.transfers.get(number) ?? NONE);
    this.transfers.delete(number);
  }

  private move(output: Output<'move'>): void {
    const { names, attempts, hasSeveralManagers } = this.world;
    if (hasSeveralManagers && names.roleOf(output.host) === 'manager') {
      this.recordOwner('moved', output.task);
    }
    attempts.report(names.taskId(output.task) as TaskId, output);
  }

  private recordOwner(event: (typeof OWNER_EVENTS)[number], name: string, untilUs: number = NONE): void {
    const { trace, names } = this.world;
    const fields = { task: names.taskId(name) as TaskId, host: this.host.id, value: Math.round(untilUs) };
    trace.add(RecordKind.Owner, { ...fields, code: OWNER_EVENTS.indexOf(event) });
  }

  private checkIsNew(isInUse: boolean, output: ProgramOutput): void {
    if (isInUse) {
      throw wrongOutput(output, 'its number is still in use');
    }
  }
}
