import type { FileId, TransferId, WorkerId } from '../../../../src/protocol/ids.js';
import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import type { ReplicaBelief, WorkerBelief } from '../../../../src/protocol/manager-io.js';
import { recordBelief } from '../../../trace/recorders.js';
import type { RecordFields } from '../../../trace/trace.js';
import type { ConnectionInput } from '../../../world/connections.js';
import type { Uses } from '../../../world/services.js';
import { addressOf, fileOfModificationTime, fileOfUrl, hostOfUrl } from '../names.js';
import type { Delivery } from '../real-manager.js';
import type { MessageType, WireOrder, WireReport } from '../wire/messages.js';
import type { Order } from '../wire/orders.js';
import { OrderReader } from '../wire/orders.js';
import type { ReplicaBeliefs } from './replica-beliefs.js';
import type { TaskBeliefs } from './task-beliefs.js';

/** One of the manager's connections. */
interface Socket {
  /** As the manager's process numbers them. */
  readonly number: number;
  /** As the world does. */
  readonly connection: number;
  readonly worker: WorkerId;
  readonly reader: OrderReader;
  hasGreeted: boolean;
  /** The stream of the last `get`. */
  upload: TransferId;
}

interface SocketSurroundings extends Uses<'trace' | 'scenario' | 'hosts' | 'connections'> {
  readonly tasks: TaskBeliefs;
  readonly replicas: ReplicaBeliefs;
}

const TYPES: Readonly<Record<Order['kind'], MessageType>> = {
  task: 'dispatch',
  kill: 'kill',
  put: 'fetch',
  puturl: 'fetch',
  unlink: 'evict',
  get: 'upload',
  check: 'ping',
  send_results: 'send-results',
  exit: 'exit',
  release: 'exit',
};

const ABOUT_NOTHING = { task: NONE, program: NONE, attempt: NONE, file: NONE, transfer: NONE };

/** Joins the sockets of the manager's process to the world's connections. */
export class Sockets {
  /** What the process has not been given yet. */
  readonly deliveries: Delivery[] = [];
  private readonly byNumber: Map<number, Socket> = new Map();
  private readonly byConnection: Map<number, Socket> = new Map();
  /** For each worker, the last on which it has greeted. */
  private readonly current: Map<WorkerId, Socket> = new Map();
  private socketCount: number = 0;
  private transferCount: number = 0;

  constructor(private readonly world: SocketSurroundings) {}

  receive(input: ConnectionInput): void {
    const socket = this.byConnection.get(input.connection);
    if (input.kind === 'connection') {
      this.accept(input.connection, input.from);
    } else if (socket !== undefined && input.kind === 'data') {
      this.take(socket, input.data as WireReport);
    } else if (socket !== undefined) {
      this.breakOff(socket);
    }
  }

  /** A file that does not get through takes its connection with it. */
  uploadFailed(transfer: TransferId): void {
    const socket = [...this.byConnection.values()].find(({ upload }) => upload === transfer);
    if (socket !== undefined) {
      this.breakOff(socket);
    }
  }

  /** The process has written to a socket. Returns whether that was more than a keepalive. */
  written(number: number, text: string): boolean {
    const socket = this.byNumber.get(number) as Socket;
    const orders = socket.reader.read(text);
    for (const order of orders) {
      this.send(socket, order);
    }
    return orders.some(({ kind }) => kind !== 'check');
  }

  /** The process has closed a socket. */
  closed(number: number): void {
    const socket = this.byNumber.get(number) as Socket;
    const { worker, connection } = socket;
    this.byNumber.delete(number);
    this.byConnection.delete(connection);
    this.world.connections.close(this.world.hosts.manager, connection);
    this.world.replicas.forget(worker, number);
    if (this.current.get(worker) === socket) {
      this.current.delete(worker);
      this.believe(worker, 'closed');
    }
  }

  private accept(connection: number, worker: WorkerId): void {
    const number = ++this.socketCount;
    const socket = { number, connection, worker, reader: new OrderReader(), hasGreeted: false, upload: NONE };
    this.byNumber.set(number, socket);
    this.byConnection.set(connection, socket);
    this.deliveries.push({ kind: 'open', socket: number, value: addressOf(worker) });
  }

  private breakOff({ number, connection }: Socket): void {
    this.byConnection.delete(connection);
    this.world.connections.close(this.world.hosts.manager, connection);
    this.deliveries.push({ kind: 'close', socket: number, value: '' });
  }

  private take(socket: Socket, { text, zeros, acknowledged, result, replica }: WireReport): void {
    const { number, worker } = socket;
    if (!socket.hasGreeted) {
      this.greeted(socket);
    }
    for (const [kind, value] of [
      ['text', text],
      ['zeros', zeros],
      ['acknowledge', acknowledged],
    ] as const) {
      if (value) {
        this.deliveries.push({ kind, socket: number, value });
      }
    }
    if (result !== undefined) {
      this.world.tasks.reported(result.vineId, worker, result.outcome);
    }
    if (replica !== undefined) {
      this.world.replicas.set(worker, number, replica.file, replica.belief);
    }
  }

  private greeted(socket: Socket): void {
    socket.hasGreeted = true;
    if (this.current.has(socket.worker)) {
      this.believe(socket.worker, 'closed');
    }
    this.current.set(socket.worker, socket);
    this.believe(socket.worker, 'joined');
  }

  private send(socket: Socket, order: Order): void {
    const { connections, hosts, scenario, tasks } = this.world;
    const message: WireOrder = { order, ...ABOUT_NOTHING, ...this.identify(socket, order) };
    const { task, attempt, file, transfer } = message;
    const about: RecordFields = {
      file,
      id: attempt === NONE ? transfer : attempt,
      ...(order.kind === 'task' && { value: scenario.workload.spec(message.program).cores }),
      ...(order.kind === 'put' && { detail: MANAGER }),
      ...(order.kind === 'puturl' && { detail: hostOfUrl(order.url) }),
    };
    // A `kill` follows every result.
    const isCleanUp = order.kind === 'kill' && tasks.find(order.vineId)?.outcome !== undefined;
    const type = isCleanUp ? 'clean-up' : TYPES[order.kind];
    const isStale = this.current.get(socket.worker) !== socket;
    connections.write(hosts.manager, socket.connection, isStale ? 'stale' : type, message, task, about);
  }

  /** Finds what an order is about, and notes what the manager believes by giving it. */
  private identify(socket: Socket, order: Order): Partial<WireOrder> {
    const { tasks, replicas } = this.world;
    const { worker, number } = socket;
    const believe = (file: FileId, belief: ReplicaBelief['belief']): FileId => {
      replicas.set(worker, number, file, belief);
      return file;
    };
    switch (order.kind) {
      case 'task': {
        for (const { name, sandboxName } of [...order.inputs, ...order.outputs]) {
          replicas.learn(name, Number(sandboxName));
        }
        const { task, program, attempt } = tasks.dispatched(order.vineId, worker);
        return { task, program, attempt };
      }
      case 'kill': {
        const { task = NONE, attempt = NONE } = tasks.find(order.vineId) ?? {};
        return { task, attempt };
      }
      case 'put': {
        const file = replicas.learn(order.name, fileOfModificationTime(order.modifiedAt));
        return { file: believe(file, 'ready'), transfer: this.transferCount++ };
      }
      case 'puturl': {
        const file = replicas.learn(order.name, fileOfUrl(order.url));
        return { file: believe(file, 'pending'), transfer: this.transferCount++ };
      }
      case 'unlink':
        return { file: believe(replicas.fileNamed(order.name), 'gone') };
      case 'get':
        socket.upload = this.transferCount++;
        return { file: replicas.fileNamed(order.name), transfer: socket.upload };
      default:
        return {};
    }
  }

  private believe(worker: WorkerId, belief: WorkerBelief['belief']): void {
    recordBelief(this.world.trace, { kind: 'worker-belief', worker, belief });
  }
}
