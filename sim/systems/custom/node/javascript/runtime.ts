import { randomStream } from '../../../../engine/random.js';
import type { Declaration, HostStart, Turn, TurnAnswer, TurnInput } from '../../../../plugins/hosted/protocol.js';
import { HOST_PROTOCOL } from '../../../../plugins/hosted/protocol.js';
import type { System, SystemSetup } from '../../programs.js';
import type { Emit } from './connection.js';
import { type DescribedError, describeError } from './describe-error.js';
import { EventLoop } from './event-loop.js';
import type { Modules } from './modules.js';
import { SimulatedHost, toUs } from './simulated-host.js';
import type { VirtualClock } from './virtual-clock.js';
import type { WorkCounter } from './work-counter.js';

/** A turn ends after so many, so that a fast poll is not taken for a hang. */
const MOST_ROUNDS_PER_TURN = 2000;

/** What lasts from run to run. */
interface Platform {
  readonly file: string;
  readonly modules: Modules;
  readonly clock: VirtualClock;
  readonly counter: WorkCounter | undefined;
}

/** The answer to `start` of a module that does not load. */
export interface LoadFailure extends DescribedError {
  readonly kind: 'error';
}

/** Speaks the host protocol for one run. */
export class Runtime {
  private readonly setup: SystemSetup;
  private readonly described: Map<string, HostStart['hosts'][number]>;
  private readonly hosts: Map<string, { host: SimulatedHost; loop: EventLoop }> = new Map();
  private readonly countedLoops: WeakMap<EventLoop, string> = new WeakMap();
  private readonly runnable: Set<EventLoop> = new Set();
  private outputs: object[] = [];
  private lastNumber: number = 0;
  private hasUncountedWork: boolean = true;

  constructor(
    private readonly platform: Platform,
    { seed, options, retries, hosts }: HostStart,
  ) {
    const namesOf = (wanted: string): string[] => hosts.filter(({ role }) => role === wanted).map(({ name }) => name);
    this.setup = { seed, options, retries, managers: namesOf('manager'), workers: namesOf('worker') };
    this.described = new Map(hosts.map((host) => [host.name, host]));
    platform.clock.reset();
  }

  /** The module is run once for this alone, on a host that then dies. */
  async declare(): Promise<Declaration | LoadFailure> {
    let answer: Declaration | LoadFailure | undefined;
    const loop = new EventLoop(this.runnable, randomStream(this.setup.seed, 'system'), (thrown) => {
      answer = { kind: 'error', ...this.describe(thrown) };
    });
    loop.post(() => {
      const { name, version, faults, waives, client, longestTimeoutMs, connectionTimeoutMs } = this.loadSystem();
      const times = { longestTimeoutUs: toUs(longestTimeoutMs) ?? 0, connectionTimeoutUs: toUs(connectionTimeoutMs) };
      answer ??= { protocol: HOST_PROTOCOL, name, version, faults, waives, hasClient: client !== undefined, ...times };
    });
    await loop.run();
    loop.isDead = true;
    this.platform.clock.reset();
    return answer as Declaration | LoadFailure;
  }

  /** Takes the inputs. Until something comes out, it then runs its timers up to the simulator's next event. */
  async turn({ nowUs, untilUs, inputs }: Turn): Promise<TurnAnswer> {
    const { clock } = this.platform;
    clock.advanceTo(Math.max(clock.nowUs, nowUs));
    for (const input of inputs) {
      this.take(input);
    }
    await this.runLoops();
    for (let round = 0; round < MOST_ROUNDS_PER_TURN; round++) {
      const nextUs = clock.nextTimerUs;
      if (nextUs > clock.nowUs && (nextUs >= untilUs || this.outputs.length > 0)) {
        break;
      }
      clock.advanceTo(nextUs);
      await this.runLoops();
    }
    const { outputs } = this;
    this.outputs = [];
    return { nowUs: clock.nowUs, wakeUs: clock.nextTimerUs === Infinity ? undefined : clock.nextTimerUs, outputs };
  }

  private describe(thrown: unknown): DescribedError {
    return describeError(thrown, (path) => this.platform.modules.has(path));
  }

  private loadSystem(): System {
    const exported = this.platform.modules.instantiate(this.platform.file);
    const system = (typeof exported === 'function' ? exported(this.setup) : exported) as Partial<System> | undefined;
    if (typeof system?.manager !== 'function' || typeof system.worker !== 'function') {
      throw new TypeError('its default export lacks the functions "manager" and "worker"');
    }
    if (!((system.longestTimeoutMs as number) > 0)) {
      throw new TypeError('its default export lacks a "longestTimeoutMs" above 0');
    }
    return system as System;
  }

  private take(input: TurnInput): void {
    if (input.kind === 'end') {
      for (const { host, loop } of this.hosts.values()) {
        for (const check of host.finalChecks) {
          loop.post(() => check(input.stoppedBy));
        }
        loop.setPaused(false);
      }
    } else if (input.kind === 'boot') {
      this.boot(input);
    } else {
      const { host, loop } = this.hosts.get(input.host) as { host: SimulatedHost; loop: EventLoop };
      if (input.kind === 'halt') {
        loop.isDead = true;
      } else if (input.kind === 'pause' || input.kind === 'resume') {
        loop.setPaused(input.kind === 'pause');
      } else {
        loop.post(() => host.take(input));
      }
    }
  }

  private boot(boot: TurnInput & { kind: 'boot' }): void {
    const { host: name, incarnation } = boot;
    const emit: Emit = (kind, fields) => {
      if (!loop.isDead) {
        // Outputs leave at the end of the instant, by when the program may have changed its objects.
        this.outputs.push(JSON.parse(JSON.stringify({ kind, host: name, ...fields })));
        loop.isDead = kind === 'exit' || kind === 'error';
      }
    };
    const random = randomStream(this.setup.seed, `system/${name}/${incarnation}`);
    const loop = new EventLoop(this.runnable, random, (thrown) => emit('error', this.describe(thrown)));
    const described = this.described.get(name) as HostStart['hosts'][number];
    const host = new SimulatedHost(described, boot, this.setup, emit, () => ++this.lastNumber);
    this.hosts.set(name, { host, loop });
    const counter = host.role === 'manager' ? this.platform.counter : undefined;
    if (counter !== undefined) {
      this.countedLoops.set(loop, name);
    }
    loop.post(() => {
      const system = this.loadSystem();
      // Loading is free.
      counter?.take();
      system[host.role]?.(host);
    });
  }

  private async runLoops(): Promise<void> {
    for (const loop of this.runnable) {
      const host = this.countedLoops.get(loop);
      if (host === undefined) {
        this.hasUncountedWork = true;
        await loop.run();
      } else {
        await this.runCounted(loop, host, this.platform.counter as WorkCounter);
      }
    }
  }

  /** The work goes first, since it delays the outputs that it led to. */
  private async runCounted(loop: EventLoop, host: string, counter: WorkCounter): Promise<void> {
    if (this.hasUncountedWork) {
      this.hasUncountedWork = false;
      counter.take();
    }
    const position = this.outputs.length;
    await loop.run();
    const work = [...counter.take()].map(([label, steps]) => ({ kind: 'work', host, label, steps }));
    this.outputs.splice(position, 0, ...work);
  }
}
