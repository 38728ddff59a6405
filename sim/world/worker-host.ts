import type { WorkerId } from '../../src/protocol/ids.js';
import { AttemptList } from '../../src/support/attempt-list.js';
import type { WorkerConfig } from '../scenario/scenario.js';
import type { WorkerEvent } from '../trace/record.js';
import { RecordKind, WORKER_EVENTS } from '../trace/record.js';
import type { HostEvent, HostServices } from './host.js';
import { Host } from './host.js';
import { MachineFaults } from './machine-faults.js';
import type { Process } from './process.js';

type EndListener = (event: 'crashed' | 'exited', wasDraining: boolean) => void;

/** A host that runs tasks, with the controls that its operator has. */
export class WorkerHost extends Host {
  readonly processes: AttemptList<Process> = new AttemptList();
  /** Absent until a fault needs it. */
  faults: MachineFaults | undefined = undefined;
  speed: number;
  isDraining: boolean = false;
  /** False for an elastic worker while the pool has no machine for it. Nothing can start it then. */
  isProvided: boolean;
  private isReachable: boolean = true;
  private maxIdleUs: number | undefined = undefined;
  /** The running tasks that span it and other workers. While there are any, it does not exit of its own accord. */
  private holdCount: number = 0;
  private endListeners: EndListener[] | undefined = undefined;

  constructor(
    services: HostServices,
    id: WorkerId,
    readonly config: WorkerConfig,
  ) {
    super(services, id);
    this.speed = config.speed;
    this.isProvided = config.elasticity === undefined;
  }

  override start(): void {
    if (!this.isUp && this.isProvided) {
      super.start();
      this.passOnIdleLimit();
    }
  }

  override end(event: 'crashed' | 'exited', isSilent: boolean): void {
    const { isDraining: wasDraining, endListeners = [] } = this;
    this.isDraining = false;
    this.endListeners = undefined;
    super.end(event, isSilent);
    for (const listener of endListeners) {
      listener(event, wasDraining);
    }
  }

  onNextEnd(listener: EndListener): void {
    this.endListeners = [...(this.endListeners ?? []), listener];
  }

  /** The faults in force on it, for one more to be added. */
  openFaults(): MachineFaults {
    this.faults ??= new MachineFaults();
    return this.faults;
  }

  drain(): void {
    this.isDraining = true;
    this.record('draining');
    this.receive({ kind: 'drain' });
  }

  /** Holds for later incarnations too. Returns whether it is the first such order. */
  exitWhenIdle(idleUs: number): boolean {
    const isFirst = this.maxIdleUs === undefined;
    this.maxIdleUs = Math.min(idleUs, this.maxIdleUs ?? Infinity);
    this.passOnIdleLimit();
    return isFirst;
  }

  allocate(): void {
    this.holdCount += 1;
  }

  /** Its idle time counts from here. */
  deallocate(): void {
    if (--this.holdCount === 0) {
      this.passOnIdleLimit();
    }
  }

  exitUnlessHeld(): void {
    if (this.holdCount === 0) {
      this.end('exited', false);
    }
  }

  setReachable(isReachable: boolean): void {
    if (isReachable !== this.isReachable) {
      this.isReachable = isReachable;
      this.record(isReachable ? 'reachable' : 'unreachable');
    }
  }

  record(event: WorkerEvent): void {
    this.services.trace.add(RecordKind.Worker, { host: this.id, code: WORKER_EVENTS.indexOf(event) });
  }

  protected override changed(event: HostEvent): void {
    this.record(event);
    super.changed(event);
  }

  private passOnIdleLimit(): void {
    const idleUs = this.isDraining ? 0 : this.maxIdleUs;
    if (idleUs !== undefined) {
      this.receive({ kind: 'exit-when-idle', idleUs });
    }
  }
}
