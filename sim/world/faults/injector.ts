import { MANAGER, NONE, type WorkerId } from '../../../src/protocol/ids.js';
import { exponential, type RandomStream, randomStream } from '../../engine/random.js';
import type { EventTiming, Fault, RandomTiming, Target } from '../../scenario/faults/fault.js';
import { TRIGGER_EVENTS } from '../../scenario/faults/trigger-events.js';
import { isHosted } from '../../scenario/system.js';
import { FAULT_PHASES, RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Uses } from '../services.js';
import type { FaultSurroundings } from './effects.js';
import { prepareEffect } from './effects.js';
import { passes } from './filter.js';
import type { Hit, Injection } from './injection.js';

interface ArmedFault {
  readonly fault: Fault;
  readonly index: number;
  readonly random: RandomStream;
  fired: number;
}

/** Decides when each of the scenario's faults begins and ends, and on what. */
export class FaultInjector {
  private readonly armed: readonly ArmedFault[];
  /** Repairs of faults that come again and again, oldest first. */
  private readonly recurringRepairs: Set<{ readonly sinceUs: number }> = new Set();
  private isDisarmed: boolean = false;

  constructor(private readonly world: FaultSurroundings & Uses<'scenario' | 'trace'>) {
    const { faults, seed } = world.scenario;
    this.armed = faults.map((fault, index) => ({
      fault,
      index,
      random: randomStream(seed, `fault ${index}`),
      fired: 0,
    }));
  }

  /** The workers that only a `join` fault brings in. */
  get absentWorkers(): ReadonlySet<WorkerId> {
    const joins = this.world.scenario.faults.filter(({ effect }) => effect.kind === 'join');
    return new Set(joins.flatMap(({ targets }) => targets.flatMap(({ hosts }) => hosts)));
  }

  get reports(): { readonly kind: string; readonly fired: number }[] {
    return this.armed.map(({ fault, fired }) => ({ kind: fault.effect.kind, fired }));
  }

  /** Call it before the first submission is scheduled, so that a fault comes first at its instant. */
  start(): void {
    for (const armed of this.armed) {
      const { timing, targets } = armed.fault;
      if (timing.kind === 'at') {
        this.world.external.at(timing.atUs, () => this.fire(armed, NONE));
      } else if (timing.kind === 'event') {
        this.awaitEvent(armed, timing);
      } else {
        targets.forEach((target, position) => {
          const clock = randomStream(this.world.scenario.seed, `fault ${armed.index} target ${position}`);
          this.awaitRandomFailure(armed, timing, target, clock);
        });
      }
    }
  }

  /** No fault begins once the work is over. */
  disarm(): void {
    this.isDisarmed = true;
  }

  /** Whether a recurring fault that may have caused a quiet spell is still to be repaired. Later ones do not count. */
  expectsRepair(quietSinceUs: number): boolean {
    const [oldest] = this.recurringRepairs;
    return oldest !== undefined && oldest.sinceUs <= quietSinceUs;
  }

  private awaitEvent(armed: ArmedFault, { event, filter, delayUs }: EventTiming): void {
    const { trace, engine, liveness, interference } = this.world;
    const trigger = { event };
    interference.triggers.add(trigger);
    const { kind, code } = TRIGGER_EVENTS.get(event) ?? { kind: RecordKind.Message, code: undefined };
    const isOwnType = isHosted(this.world.scenario.system) && kind === RecordKind.Message;
    const release =
      event === 'heartbeat' ? liveness.keepBeating((worker) => passes(filter, worker, MANAGER, NONE)) : undefined;
    let matches = 0;
    trace.on(kind, (record: TraceRecord) => {
      const isEvent = isOwnType ? trace.labels[record.code] === event : code === undefined || record.code === code;
      const isMatch = isEvent && passes(filter, record.host, record.peer, record.task);
      if (isMatch && ++matches === filter.nth) {
        const worker = record.host === MANAGER ? record.peer : record.host;
        release?.();
        interference.triggers.delete(trigger);
        this.world.external.at(engine.nowUs + delayUs, () => this.fire(armed, worker));
      }
    });
  }

  private awaitRandomFailure(armed: ArmedFault, timing: RandomTiming, target: Target, clock: RandomStream): void {
    const engine = this.world.engine;
    const drawUs = (meanUs: number): number => Math.max(1, Math.round(exponential(clock, meanUs)));
    const atUs = Math.max(engine.nowUs, timing.fromUs) + drawUs(timing.meanUpUs);
    const forUs = timing.meanDownUs === undefined ? armed.fault.forUs : drawUs(timing.meanDownUs);
    const again = (): void => this.awaitRandomFailure(armed, timing, target, clock);
    if (atUs <= timing.untilUs) {
      engine.at(atUs, () => this.begin(armed, target, forUs, again), undefined);
    }
  }

  private fire(armed: ArmedFault, triggerWorker: WorkerId): void {
    const { targets, pick, forUs } = armed.fault;
    const picks: Record<Fault['pick'], () => readonly Target[]> = {
      each: () => targets,
      any: () => [targets[Math.floor(armed.random() * targets.length)] as Target],
      trigger: () => targets.filter(({ hosts }) => hosts.includes(triggerWorker)),
    };
    for (const target of picks[pick]()) {
      this.begin(armed, target, forUs, undefined);
    }
  }

  /** `again` is for a fault that recurs, and is called when this occurrence is over. */
  private begin(armed: ArmedFault, target: Target, forUs: number, again: (() => void) | undefined): void {
    if (this.isDisarmed) {
      return;
    }
    const effect = armed.fault.effect;
    const apply = prepareEffect(this.world, effect, target);
    if (apply === undefined) {
      again?.();
      return;
    }
    const end = (): void => {
      this.record(armed, 'ended', target);
      again?.();
    };
    const recurs = again !== undefined || effect.kind === 'idle-exit';
    let firesByHitting = false;
    const injection: Injection = {
      target,
      random: armed.random,
      awaitHits: (): void => {
        firesByHitting = true;
      },
      hit: (hit): void => {
        armed.fired += firesByHitting ? 1 : 0;
        this.recordHit(armed, hit);
      },
      endWith: (repair): void =>
        this.awaitRepair(forUs, recurs, () => {
          end();
          repair();
        }),
      end,
    };

    this.record(armed, 'began', target);
    apply(injection);
    armed.fired += firesByHitting ? 0 : 1;
  }

  private awaitRepair(forUs: number, recurs: boolean, repair: () => void): void {
    const engine = this.world.engine;
    if (forUs === Infinity) {
      return;
    }
    if (!recurs) {
      this.world.external.at(engine.nowUs + forUs, repair);
      return;
    }
    const pending = { sinceUs: engine.nowUs };
    const repairNow = (): void => {
      this.recurringRepairs.delete(pending);
      repair();
    };
    this.recurringRepairs.add(pending);
    engine.after(forUs, repairNow, undefined);
  }

  private record(armed: ArmedFault, phase: 'began' | 'ended', { hosts }: Target): void {
    const effect = armed.fault.effect;
    for (const host of hosts.length === 0 ? [NONE] : hosts) {
      this.addRecord(armed, phase, { host, task: effect.kind === 'cancel' ? effect.task : NONE });
    }
  }

  private recordHit(armed: ArmedFault, { host, peer = NONE, task = NONE, message, arrivesUs = NONE }: Hit): void {
    const type = message === undefined ? NONE : this.world.trace.labelCode(message);
    this.addRecord(armed, 'hit', { host, peer, task, file: type, value: arrivesUs });
  }

  private addRecord({ fault, index }: ArmedFault, phase: (typeof FAULT_PHASES)[number], fields: object): void {
    const trace = this.world.trace;
    const code = trace.labelCode(fault.effect.kind);
    trace.add(RecordKind.Fault, { id: index, code, detail: FAULT_PHASES.indexOf(phase), ...fields });
  }
}
