import type { HostId } from '../../src/protocol/ids.js';
import type { Engine } from '../engine/engine.js';
import type { Trace } from '../trace/trace.js';
import { Disk } from './disk.js';
import { TimerTable } from './timer-table.js';

/** Whatever reaches a program: a message, a timer, or news of a process or a stream. */
export interface HostInput {
  readonly kind: string;
}

/** What runs on a host, from one start to the next end. */
export interface Program {
  /** Called once the host counts as up. */
  start?(): void;
  receive(input: HostInput): void;
  /** The host has paused, or is about to hand over the inputs that waited. */
  pauseChanged?(): void;
  close?(): void;
}

export type HostEvent = 'up' | 'crashed' | 'exited' | 'paused' | 'resumed';

export interface HostServices {
  readonly engine: Engine;
  readonly trace: Trace;
  /** Lets the rest of the world follow: processes, streams and connections. */
  hostChanged(host: Host, event: HostEvent): void;
}

/** One machine. It can crash, return and pause, and knows nothing of what its program means. */
export class Host {
  incarnation: number = -1;
  upSinceUs: number = 0;
  /** Whether its last end went unnoticed by the hosts that it was connected to. */
  endedSilently: boolean = false;
  private buildProgram: (() => Program) | undefined = undefined;
  private program: Program | undefined = undefined;
  private pauseCount: number = 0;
  /** The inputs that wait for the end of a pause. */
  private backlog: HostInput[] | undefined = undefined;
  // Most hosts of a large run never store a file or set a timer.
  private lazyDisk: Disk | undefined = undefined;
  private lazyTimers: TimerTable | undefined = undefined;

  constructor(
    protected readonly services: HostServices,
    readonly id: HostId,
  ) {}

  get isUp(): boolean {
    return this.program !== undefined;
  }

  /** Whether it can send and take in data now. */
  get isActive(): boolean {
    return this.isUp && this.pauseCount === 0;
  }

  get disk(): Disk {
    this.lazyDisk ??= new Disk(this.services.trace, this.id);
    return this.lazyDisk;
  }

  get timers(): TimerTable {
    this.lazyTimers ??= new TimerTable(this.services.engine, (input) => this.receive(input));
    return this.lazyTimers;
  }

  /** Each incarnation gets a new program. Only the disk carries over. */
  install(buildProgram: () => Program): void {
    this.buildProgram = buildProgram;
  }

  start(): void {
    if (this.isUp || this.buildProgram === undefined) {
      return;
    }
    this.incarnation += 1;
    this.upSinceUs = this.services.engine.nowUs;
    this.program = this.buildProgram();
    this.changed('up');
    this.program.start?.();
  }

  /** Ends the program and its timers. Unless it is silent, the hosts connected to it notice. */
  end(event: 'crashed' | 'exited', isSilent: boolean): void {
    this.program?.close?.();
    this.program = undefined;
    this.pauseCount = 0;
    this.backlog = undefined;
    this.endedSilently = isSilent;
    this.lazyTimers?.cancelAll();
    this.changed(event);
  }

  /** Freezes this incarnation until the function that it returns is called. */
  pause(): () => void {
    const { incarnation } = this;
    if (this.pauseCount++ === 0) {
      this.backlog = [];
      this.changed('paused');
      this.program?.pauseChanged?.();
    }
    return (): void => {
      if (this.isUp && this.incarnation === incarnation && --this.pauseCount === 0) {
        this.resume();
      }
    };
  }

  /** A host that is down loses the input. */
  receive<Input extends HostInput>(input: Input): void {
    if (this.backlog === undefined) {
      this.program?.receive(input);
    } else {
      this.backlog.push(input);
    }
  }

  protected changed(event: HostEvent): void {
    this.services.hostChanged(this, event);
  }

  protected resume(): void {
    this.changed('resumed');
    const inputs = this.backlog ?? [];
    this.backlog = undefined;
    this.program?.pauseChanged?.();
    for (const input of inputs) {
      this.receive(input);
    }
  }
}
