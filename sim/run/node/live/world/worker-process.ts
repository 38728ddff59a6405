import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { serialize } from 'node:v8';
import { clearUpWorker } from '../machine/clear-up.js';
import { ProcessGroups, signalProcess } from '../machine/process-groups.js';
import { bundledProgram } from '../machine/working-folder.js';
import { readFrames, writeFrame } from '../net/frames.js';
import type { Address } from '../net/gate.js';
import type { Briefing, Order, Report } from '../protocol.js';

const STANDARD_ERROR = 2;

interface ProcessListener {
  reported(report: Report): void;
  /** Its connection has closed, or it has ended without making one. */
  closed(cause: Error | undefined): void;
}

/** The real process of one incarnation of a worker, and the manager's connection to it. */
export class WorkerProcess {
  readonly incarnation: number;
  /** Known once it has connected. */
  address: Address | undefined = undefined;
  ordersSent: number = 0;
  private readonly child: ChildProcess;
  private readonly folder: string;
  private readonly groups: ProcessGroups;
  private socket: Socket | undefined = undefined;

  constructor(
    briefing: Briefing,
    private readonly listener: ProcessListener,
  ) {
    this.incarnation = briefing.setup.incarnation;
    this.folder = briefing.folder;
    this.groups = new ProcessGroups(briefing.folder);
    this.groups.open();
    // In a session of its own it gets no Ctrl-C, which would look like a crash.
    const child = spawn(process.execPath, [bundledProgram('live-worker')], {
      detached: true,
      stdio: ['pipe', STANDARD_ERROR, STANDARD_ERROR],
    });
    this.child = child;
    child.on('error', (error) => listener.closed(error));
    const { pid } = child;
    if (pid !== undefined) {
      this.groups.add(pid);
      child.on('exit', () => this.exited(pid));
      child.stdin?.on('error', () => undefined).end(serialize(briefing));
    }
  }

  attach(socket: Socket, address: Address): void {
    this.socket = socket;
    this.address = address;
    readFrames<Report>(socket, (report) => this.listener.reported(report));
    socket.on('close', () => this.listener.closed(undefined));
  }

  send(order: Order): void {
    if (this.socket !== undefined) {
      this.ordersSent += 1;
      writeFrame(this.socket, order);
    }
  }

  /** Stops or continues the worker and its tasks. The worker stops first and goes on last. */
  signal(signal: 'SIGSTOP' | 'SIGCONT'): void {
    if (signal === 'SIGSTOP') {
      this.child.kill(signal);
    }
    this.signalTasks(signal);
    this.child.kill(signal);
  }

  /** The system would close a killed process's connections. A machine that loses power closes none. */
  fallSilent(): void {
    this.child.kill('SIGSTOP');
    this.signalTasks('SIGKILL');
    for (const group of this.taskGroups()) {
      this.groups.forget(group);
    }
  }

  kill(): void {
    this.child.kill('SIGKILL');
    clearUpWorker(this.folder);
  }

  private taskGroups(): number[] {
    return this.groups.list().filter((group) => group !== this.child.pid);
  }

  private signalTasks(signal: NodeJS.Signals): void {
    for (const group of this.taskGroups()) {
      signalProcess(-group, signal);
    }
  }

  private exited(pid: number): void {
    this.groups.forget(pid);
    if (this.socket === undefined) {
      this.listener.closed(undefined);
    }
  }
}
