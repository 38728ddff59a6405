import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import type { WorkerInput } from '../../../../src/protocol/worker-io.js';
import type { ConnectionInput } from '../../../world/connections.js';
import type { Program } from '../../../world/host.js';
import type { WorkerHost } from '../../../world/worker-host.js';
import { MANAGER_PORT } from '../names.js';
import { oversleepUs } from '../oversleep.js';
import type { Send, WireOrder, WireReport } from '../wire/messages.js';
import { greetingLines } from '../wire/worker-lines.js';
import type { VineWorkerSurroundings } from './session.js';
import { Session } from './session.js';

const SECOND_US = 1_000_000;
/** A worker sleeps for 5 s after it has lost the manager, and for 1 s more before it connects. */
const RECONNECT_US: Readonly<Record<'failure' | 'release', number>> = { failure: 6 * SECOND_US, release: SECOND_US };

/** A timer of the worker's own. The host's table of timers is the agent's. */
interface Alarm {
  readonly kind: 'alarm';
  readonly ring: () => void;
}

/** Takes the greeting of a worker that was connected before the run began. Returns false once it has begun. */
export type Introduce = (host: WorkerHost, connection: number, greeting: WireReport) => boolean;

/** A simulated `vine_worker`: it stays connected to the manager, with a new session each time. */
export class VineWorker implements Program {
  private session: Session;
  private connection: number = NONE;
  private idleTimeoutUs: number = Infinity;
  private idleSinceUs: number = NONE;
  private idleAlarm: Alarm | undefined = undefined;
  private isClosed: boolean = false;

  constructor(
    private readonly world: VineWorkerSurroundings,
    private readonly host: WorkerHost,
    private readonly introduce: Introduce,
  ) {
    this.session = new Session(world, host, this.send);
  }

  start(): void {
    this.connection = this.world.nextConnection();
    if (!this.introduce(this.host, this.connection, this.greeting)) {
      this.world.connections.open(this.host, this.connection, MANAGER, MANAGER_PORT);
    }
  }

  receive(input: ConnectionInput | WorkerInput | Alarm): void {
    if (input.kind === 'alarm') {
      input.ring();
    } else if ('connection' in input) {
      this.hearOfConnection(input);
    } else if (input.kind === 'exit-when-idle') {
      this.idleTimeoutUs = Math.max(SECOND_US, input.idleUs);
      this.idleSinceUs = NONE;
    } else if (input.kind !== 'drain') {
      // A real worker cannot drain itself: the application asks the manager.
      this.session.takeFromHost(input);
    }
    if (this.session.end === 'exit') {
      this.host.end('exited', false);
    } else if (this.session.end !== undefined) {
      this.reconnect(this.session.end);
    } else {
      this.watchIdleness();
    }
  }

  close(): void {
    this.isClosed = true;
    this.session.close();
  }

  private get greeting(): WireReport {
    return { text: greetingLines(this.host, this.world.dialect) };
  }

  private readonly send: Send<WireReport> = (type, message, about = {}): void => {
    this.world.connections.write(this.host, this.connection, type, message, about.task ?? NONE, about);
  };

  private hearOfConnection(input: ConnectionInput): void {
    if (input.connection !== this.connection) {
      return;
    }
    if (input.kind === 'connected') {
      this.send('heartbeat', this.greeting);
    } else if (input.kind === 'data') {
      this.session.takeOrder(input.data as WireOrder);
    } else {
      this.session.end = 'failure';
    }
  }

  private reconnect(cause: keyof typeof RECONNECT_US): void {
    this.world.connections.close(this.host, this.connection);
    this.connection = NONE;
    this.session.clearUp();
    this.session = new Session(this.world, this.host, this.send);
    this.setAlarm(RECONNECT_US[cause], () => this.start());
  }

  private watchIdleness(): void {
    if (!this.session.isIdle) {
      this.idleSinceUs = NONE;
      this.idleAlarm = undefined;
    } else if (this.idleSinceUs === NONE && this.idleTimeoutUs < Infinity) {
      this.idleSinceUs = this.world.engine.nowUs;
      this.askToLeaveLater();
    }
  }

  /** The manager answers with `exit`, unless it still needs the worker. */
  private askToLeaveLater(): void {
    const delayUs = Math.max(this.idleTimeoutUs, oversleepUs(this.world.engine.nowUs - this.idleSinceUs));
    const alarm = this.setAlarm(delayUs, () => {
      if (this.idleAlarm === alarm) {
        this.askToLeave();
      }
    });
    this.idleAlarm = alarm;
  }

  private askToLeave(): void {
    this.send('info', { text: `info idle-disconnect-request ${Math.floor(this.idleTimeoutUs / SECOND_US)}\n` });
    this.askToLeaveLater();
  }

  private setAlarm(delayUs: number, ring: () => void): Alarm {
    const alarm: Alarm = { kind: 'alarm', ring };
    this.world.engine.after(delayUs, this.deliver, alarm);
    return alarm;
  }

  /** It goes through the host, so that a pause holds it up. */
  private readonly deliver = (alarm: Alarm): void => {
    if (!this.isClosed) {
      this.host.receive(alarm);
    }
  };
}
