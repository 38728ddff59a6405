import { tmpdir } from 'node:os';
import { InputError } from '../../../input/input-error.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { connectParts } from '../../../plugins/connect-parts.js';
import type { Seams } from '../../../scenario/part.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import { FAULT_PHASES, messageCode, RecordKind, type TraceRecord } from '../../../trace/record.js';
import type { RunResult } from '../../../verdict/result.js';
import { Simulation } from '../../simulation.js';
import { RUN_FILES } from '../folder/file-names.js';
import type { StagedFolder } from '../folder/run-writer.js';
import { watchedAdvance } from '../run-to-end.js';
import { liveScenario, workerPartsOf } from './live-scenario.js';
import { monotonicUs } from './machine/clock.js';
import { Recorder } from './recording.js';
import { LiveWorld } from './world/live-world.js';

/** How often silence, the time limit and the end of the run are looked for, when nothing else happens. */
const TICK_US = 25_000;
const EVENTS_PER_CALL = 32;
const START_WAIT_MS = 120_000;
/** A loaded machine may leave a worker waiting for a core, and that is no fault of the scheduler's. */
const CANCEL_GRACE_US = 10_000_000;

const HEARTBEAT = messageCode('heartbeat');
const HIT = FAULT_PHASES.indexOf('hit');

function isRoutine({ kind, code, detail }: TraceRecord): boolean {
  return (kind === RecordKind.Message && code === HEARTBEAT) || (kind === RecordKind.Fault && detail === HIT);
}

/** One run of a scenario under the real clock: the engine runs each event when its time has really come. */
export class LiveRun extends Simulation {
  private readonly live: LiveWorld;
  private readonly recorder: Recorder;
  private lastActivityUs: number = 0;

  /** The scenario must have passed `refuseUnreal`. */
  constructor(loaded: Pick<LoadedScenario, 'scenario' | 'saved'>) {
    const recorder = new Recorder();
    const scenario = liveScenario(loaded.scenario);
    const world = new LiveWorld(scenario, workerPartsOf(loaded));
    const { seams, calls, policy } = connectParts(scenario);
    const liveSeams: Seams = {
      ...seams,
      manager: (setup) => recorder.wrap(setup, seams),
      worker: (setup) => world.worker(setup.worker).buildProxy(),
    };
    super(
      scenario,
      world,
      { seams: liveSeams, calls, policy },
      { cancelGraceUs: CANCEL_GRACE_US, cancelReachesUs: CANCEL_GRACE_US },
    );
    this.live = world;
    this.recorder = recorder;
    this.trace.onEvery((record) => {
      this.lastActivityUs = isRoutine(record) ? this.lastActivityUs : record.timeUs;
    });
  }

  /** Runs it to its end. However that goes, no process or temporary file is left. */
  async play(afterTurn?: () => void | Promise<void>, staged?: StagedFolder): Promise<RunResult> {
    this.recorder.begin(staged?.open(RUN_FILES.recording));
    try {
      await this.live.open(staged?.path);
      await this.launchWorkers();
      await this.keepPace(afterTurn);
    } catch (error) {
      throw explainSystemError(error, 'run live', tmpdir());
    } finally {
      this.live.close();
    }
    this.recorder.end();
    return { ...this.result(), live: true };
  }

  /** Runs only the events that are due. */
  override advance(maxEvents: number): boolean {
    let goesOn = super.advance(0);
    for (let events = 0; goesOn && events < maxEvents && this.isEventDue; events++) {
      goesOn = super.advance(1);
    }
    return goesOn;
  }

  private get isEventDue(): boolean {
    return this.nextEventUs <= this.live.arrivals.horizonUs;
  }

  /** The workers that are there from the start have said hello before the clock starts. */
  private async launchWorkers(): Promise<void> {
    const { workers, arrivals, engine } = this.live;
    const absent = this.faults.absentWorkers;
    const deadlineMs = performance.now() + START_WAIT_MS;
    for (const worker of workers.filter(({ id, config }) => config.joinAtUs === 0 && !absent.has(id))) {
      worker.launch();
    }
    while (workers.some((worker) => worker.isStarting)) {
      if (performance.now() > deadlineMs) {
        throw new InputError(
          `the workers did not start in ${START_WAIT_MS / 1000} s`,
          'Try fewer, or a quieter machine.',
        );
      }
      await arrivals.admitNext(TICK_US);
      engine.run();
    }
    arrivals.epochUs = monotonicUs();
  }

  private async keepPace(afterTurn: (() => void | Promise<void>) | undefined): Promise<void> {
    const { arrivals, liveness } = this.live;
    const advance = watchedAdvance(this);
    const catchUp = (): boolean => {
      let goesOn = true;
      while (goesOn && this.isEventDue) {
        goesOn = advance(EVENTS_PER_CALL);
      }
      return goesOn;
    };
    let goesOn = advance(0);
    while (goesOn) {
      await arrivals.admitNext(Math.min(this.nextEventUs, arrivals.nowUs + TICK_US));
      goesOn = catchUp();
      arrivals.atHorizon(() => liveness.noticeSilences());
      goesOn = goesOn && catchUp() && !this.stopIfOver();
      await afterTurn?.();
    }
  }

  private stopIfOver(): boolean {
    const hasFinished = this.endedTasks === this.taskCount;
    const isOver = hasFinished ? this.areWorkersIdle && !this.mayOrdersBeDelayed : this.isDrained;
    if (isOver) {
      this.stop(hasFinished ? 'finished' : 'drained');
    }
    return isOver;
  }

  private get mayOrdersBeDelayed(): boolean {
    return this.live.interference.isPossible && this.nextEventUs < this.lastActivityUs + CANCEL_GRACE_US;
  }

  /** Then every cancel has taken effect, and the run need not wait out their grace. */
  private get areWorkersIdle(): boolean {
    return this.live.workers.every((worker) => !worker.isActive || (worker.isCaughtUp && worker.processes.size === 0));
  }

  /** Nothing is pending anywhere, and heartbeats have had their chance to correct what a lost message left wrong. */
  private get isDrained(): boolean {
    const { workers, streams, liveness, scenario } = this.live;
    return (
      this.nextEventUs === Infinity &&
      streams.activeCount === 0 &&
      this.areWorkersIdle &&
      workers.every((worker) => !worker.isStarting && (!worker.isActive || worker.timerCount === 0)) &&
      liveness.isSettledSince(this.lastActivityUs + scenario.scheduler.requestTimeoutUs)
    );
  }
}
