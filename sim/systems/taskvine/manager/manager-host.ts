import { MANAGER } from '../../../../src/protocol/ids.js';
import type { StreamEnded, StreamStarted } from '../../../../src/protocol/machine.js';
import { Fifo } from '../../../../src/support/fifo.js';
import type { EventHandle } from '../../../engine/engine.js';
import { NO_EVENT } from '../../../engine/engine.js';
import { SchedulerFault } from '../../../scenario/part-error.js';
import { RecordKind } from '../../../trace/record.js';
import type { ConnectionInput } from '../../../world/connections.js';
import type { Program } from '../../../world/host.js';
import type { Uses } from '../../../world/services.js';
import type { DriverCommand, DriverSetup } from '../driver-commands.js';
import { oversleepUs } from '../oversleep.js';
import type { Action, RealManager, Resumption, Stretch } from '../real-manager.js';
import type { CpuMeter } from './cpu-meter.js';
import type { Sockets } from './sockets.js';
import type { TaskBeliefs } from './task-beliefs.js';

/** The manager starts so long before the run does, to take in the workers that are there from the start. */
export const START_US = -5_000_000;
const COMMANDS_PER_TURN = 1024;
/** It may sit out its polls by itself for this long after the last news, since none of them would oversleep. */
const EXACT_QUIET_US = 50_000_000;
const LEAST_RECORDED_BLOCK_US = 100_000;

interface ManagerSurroundings extends Uses<'engine' | 'trace' | 'hosts' | 'errors'> {
  readonly process: RealManager;
  readonly sockets: Sockets;
  readonly tasks: TaskBeliefs;
  readonly cpu: CpuMeter;
}

const STEP = { kind: 'step' } as const;
const RESUME = { kind: 'resume' } as const;

/**
 * Keeps the real manager's process in step with the virtual clock. The process runs ahead to its next wait. What it
 * did is then played out at the times when it did so, and it is resumed when something arrives or its wait is over.
 */
export class ManagerHost implements Program {
  private readonly commands: Fifo<DriverCommand> = new Fifo();
  /** Absent before the start, and once the process has failed. */
  private stretch: Stretch | undefined = undefined;
  private playedCount: number = 0;
  private alarm: EventHandle = NO_EVENT;
  private isResumeDue: boolean = false;
  private lastNewsUs: number = 0;
  private blockedUs: number = 0;

  constructor(private readonly world: ManagerSurroundings) {}

  /** Runs it up to time 0. Gives the names in `tune` that it does not know. */
  prepare(setup: DriverSetup): readonly string[] {
    const { process, sockets } = this.world;
    const unknown = this.blamingManager(() => {
      let stretch = process.start(setup);
      const { unknownSettings } = stretch.news;
      do {
        const deliveries = sockets.deliveries.splice(0);
        stretch = process.resume({
          nowUs: stretch.untilUs,
          horizonUs: 0,
          deliveries,
          commands: [],
          hasMoreCommands: false,
        });
        for (const action of stretch.actions) {
          this.play(action);
        }
      } while (stretch.waits !== 'turn');
      this.begin({ ...stretch, actions: [] });
      this.setAlarm(0);
      return unknownSettings;
    });
    return unknown ?? [];
  }

  command(command: DriverCommand): void {
    this.commands.push(command);
    this.noteNews();
  }

  /** Something has happened, so the manager stops oversleeping. */
  noteNews(): void {
    const wasQuiet = this.world.engine.nowUs - this.lastNewsUs > EXACT_QUIET_US;
    this.lastNewsUs = this.world.engine.nowUs;
    if (wasQuiet) {
      this.setAlarm(this.lastNewsUs);
    }
  }

  receive(input: ConnectionInput | StreamStarted | StreamEnded | typeof STEP | typeof RESUME): void {
    if ('connection' in input) {
      this.world.sockets.receive(input);
    } else if (input.kind === 'stream-ended' && input.failure !== undefined) {
      this.world.sockets.uploadFailed(input.transfer);
    }
    this.blamingManager(() => {
      if (input === RESUME) {
        this.resume();
      }
      this.step();
    });
  }

  /** Lets the manager of a finished run release its workers and end its logs. The world hears nothing of it. */
  finish(): void {
    let { stretch } = this;
    try {
      while (stretch !== undefined) {
        const commands = stretch.waits === 'turn' ? [{ kind: 'finish' } as const] : [];
        const nowUs = stretch.untilUs;
        stretch = this.world.process.resume({ nowUs, horizonUs: 0, deliveries: [], commands, hasMoreCommands: true });
      }
    } catch (thrown) {
      if (!(thrown instanceof SchedulerFault)) {
        throw thrown;
      }
    }
  }

  close(): void {
    this.stretch = undefined;
    this.recordBlockedTime();
  }

  /** Any other exception is ours, or bad input. */
  private blamingManager<Result>(call: () => Result): Result | undefined {
    try {
      return call();
    } catch (thrown) {
      if (!(thrown instanceof SchedulerFault)) {
        throw thrown;
      }
      this.stretch = undefined;
      const traceback = this.world.process.lastMessages();
      this.world.errors.report(MANAGER, new SchedulerFault(thrown.message, { ...thrown.facts, traceback }));
      return undefined;
    }
  }

  private begin(stretch: Stretch): void {
    this.stretch = stretch;
    this.playedCount = 0;
    this.world.cpu.add(stretch);
    for (const [task, vineId] of stretch.news.submitted ?? []) {
      this.world.tasks.submitted(task, vineId);
    }
  }

  private step(): void {
    const { engine, sockets } = this.world;
    const { stretch } = this;
    if (stretch === undefined || this.isResumeDue) {
      return;
    }
    let next = stretch.actions[this.playedCount];
    for (; next !== undefined && next.timeUs <= engine.nowUs; next = stretch.actions[++this.playedCount]) {
      this.play(next);
    }
    const wakeUs = next?.timeUs ?? (sockets.deliveries.length > 0 ? stretch.sinceUs : this.endOfWaitUs(stretch));
    if (wakeUs > engine.nowUs) {
      this.setAlarm(wakeUs);
    } else {
      this.isResumeDue = true;
      engine.atEndOfInstant(() => this.world.hosts.manager.receive(RESUME));
    }
  }

  private endOfWaitUs({ waits, sinceUs, untilUs }: Stretch): number {
    const isPoll = waits === 'idle' && untilUs > sinceUs && this.commands.size === 0;
    return isPoll ? Math.max(untilUs, sinceUs + oversleepUs(sinceUs - this.lastNewsUs)) : untilUs;
  }

  private play(action: Action): void {
    const { sockets, tasks, engine } = this.world;
    if (action.kind === 'transaction') {
      tasks.read(action.text);
    } else if (action.kind === 'close') {
      sockets.closed(action.socket);
    } else if (!sockets.written(action.socket, action.text)) {
      return;
    }
    this.lastNewsUs = engine.nowUs;
  }

  private resume(): void {
    const { engine, process, sockets } = this.world;
    const { stretch } = this;
    this.isResumeDue = false;
    if (stretch === undefined) {
      return;
    }
    this.blockedUs += stretch.waits === 'blocked' ? engine.nowUs - stretch.sinceUs : 0;
    if (this.blockedUs >= LEAST_RECORDED_BLOCK_US) {
      this.recordBlockedTime();
    }
    engine.cancel(this.alarm);
    this.alarm = NO_EVENT;
    const length = stretch.waits === 'turn' ? Math.min(this.commands.size, COMMANDS_PER_TURN) : 0;
    const resumption: Resumption = {
      nowUs: engine.nowUs,
      horizonUs: Math.min(engine.nextTimeUs, Math.max(this.lastNewsUs + EXACT_QUIET_US, engine.nowUs + 100_000)),
      deliveries: sockets.deliveries.splice(0),
      commands: Array.from({ length }, () => this.commands.shift() as DriverCommand),
      hasMoreCommands: this.commands.size > 0,
    };
    this.begin(process.resume(resumption));
  }

  /** The time in which it could not see to anything else, as when it sends or receives a file. */
  private recordBlockedTime(): void {
    const { trace } = this.world;
    if (this.blockedUs > 0) {
      trace.add(RecordKind.WorkTime, { code: trace.labelCode('blocked'), value: this.blockedUs });
    }
    this.blockedUs = 0;
  }

  private setAlarm(atUs: number): void {
    this.world.engine.cancel(this.alarm);
    this.alarm = this.world.engine.at(atUs, this.ring, undefined);
  }

  /** It goes through the host, so that a pause holds it up. */
  private readonly ring = (): void => {
    this.alarm = NO_EVENT;
    this.world.hosts.manager.receive(STEP);
  };
}
