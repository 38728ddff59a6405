import type { PoolInput, PoolMachine, PoolOrder } from '../../../src/elastic/io.js';
import { ElasticPool } from '../../../src/elastic/pool.js';
import type { WorkerId } from '../../../src/protocol/ids.js';
import type { Uses } from '../services.js';
import { TimerTable } from '../timer-table.js';
import type { WorkerHost } from '../worker-host.js';
import { reportToPool } from './pool-reports.js';

/** A machine that is started this often while no task moves gives no more hope that the run will go on. */
const HOPEFUL_STARTS = 3;

const REVIEW: PoolInput = { kind: 'review' };

/** Runs the elastic pool beside the manager, and plays the provider that starts and stops its machines. */
export class PoolProgram {
  private readonly machine: PoolMachine;
  private readonly timers: TimerTable;
  /** A release withdraws the machine's ticket, so that a start that was under way comes to nothing. */
  private readonly tickets: Map<WorkerId, object> = new Map();
  private readonly startsSinceLastMove: Map<WorkerId, number> = new Map();
  private isReviewDue: boolean = false;

  constructor(private readonly world: Uses<'engine' | 'trace' | 'scenario' | 'external' | 'hosts' | 'topology'>) {
    const { cluster, scheduler } = world.scenario;
    // Long enough for the next heartbeat to make up for a hello that was lost.
    const graceUs = scheduler.heartbeat.intervalUs + scheduler.heartbeat.timeoutUs + 2 * world.topology.maxLatencyUs;
    this.machine = new ElasticPool({ workers: cluster.workers, graceUs });
    this.timers = new TimerTable(world.engine, this.receive);
  }

  /** Call it before the workers start, so that those of each group's minimum start with them. */
  start(): void {
    this.step(REVIEW);
    reportToPool(this.world.trace, this.world.scenario.workload, this.receive);
  }

  /** Only timers come of it at once, so a listener to the trace may call it. */
  private readonly receive = (input: PoolInput): void => {
    if (input.kind === 'moved' && this.startsSinceLastMove.size > 0) {
      this.startsSinceLastMove.clear();
    }
    this.step(input);
    if (!this.isReviewDue) {
      this.isReviewDue = true;
      this.world.engine.atEndOfInstant(this.review);
    }
  };

  /** It lets the manager's pass, and all that follows from that, go first. */
  private readonly review = (): void => {
    const { engine } = this.world;
    if (engine.nextTimeUs === engine.nowUs) {
      engine.atEndOfInstant(this.review);
    } else {
      this.isReviewDue = false;
      this.step(REVIEW);
    }
  };

  private step(input: PoolInput): void {
    for (const output of this.machine.step(input, this.world.engine.nowUs)) {
      if ('timer' in output) {
        this.timers.apply(output);
      } else {
        this.obey(output);
      }
    }
  }

  private obey({ kind, worker }: PoolOrder): void {
    const host = this.world.hosts.worker(worker);
    if (kind === 'adopt') {
      host.isProvided = true;
    } else if (kind === 'request') {
      this.request(host);
    } else if (kind === 'release') {
      this.release(host);
    } else if (host.isUp && !host.isDraining) {
      host.drain();
    }
  }

  private request(host: WorkerHost): void {
    const { engine } = this.world;
    const ticket = {};
    const comeUp = (): void => {
      if (this.tickets.get(host.id) === ticket) {
        host.isProvided = true;
        host.start();
      }
    };
    const upUs = engine.nowUs + (host.config.elasticity?.startUpUs ?? 0);
    const starts = (this.startsSinceLastMove.get(host.id) ?? 0) + 1;
    this.startsSinceLastMove.set(host.id, starts);
    this.tickets.set(host.id, ticket);
    host.record('requested');
    if (starts <= HOPEFUL_STARTS) {
      this.world.external.at(upUs, comeUp);
    } else {
      engine.at(upUs, comeUp, undefined);
    }
  }

  private release(host: WorkerHost): void {
    this.tickets.delete(host.id);
    host.isProvided = false;
    if (host.isUp) {
      host.end('exited', false);
    }
    host.record('released');
  }
}
