import { MANAGER } from '../../../../src/protocol/ids.js';
import type { WatchedRun } from '../../../run/observed-run.js';
import type { Scenario } from '../../../scenario/scenario.js';
import { Occupancy } from '../../../verdict/ledger/occupancy.js';
import { TaskLedger } from '../../../verdict/ledger/task-ledger.js';
import type { RunResult } from '../../../verdict/result.js';
import { PLAYGROUND_LIMITS } from '../limits.js';
import { FileScene } from './file-scene.js';
import type { Film, Frame, Wire, WorkerFrame } from './film.js';
import { momentsInHindsight } from './hindsight.js';
import type { Holdings } from './holdings.js';
import { HostScene } from './host-scene.js';
import { isShown, Narrator } from './narrator.js';
import { TaskScene } from './task-scene.js';

/** What the film dwells on. An earlier run's findings suggest both. */
export interface Focus {
  readonly task: string;
  /** The sizes of the manager's that are shown as gauges. */
  readonly sizeLabels: readonly string[];
}

/** Films a run. Make it before the run starts, and call `finish` once, after its end. */
export class Camera {
  private readonly workers: Film['workers'];
  private readonly tasks: TaskScene;
  private readonly files: FileScene;
  private readonly hosts: HostScene;
  private readonly narrator: Narrator;
  /** The frame of a key moment has the `instant` 0, which every stride divides. */
  private shots: { readonly instant: number; readonly frame: Frame }[] = [];
  private instantsPerFrame = 1;
  private instantCount = 0;
  private nowUs = 0;
  private hasNews = true;

  constructor(
    private readonly run: WatchedRun,
    { cluster, workload }: Scenario,
    private readonly focus: Focus,
  ) {
    const { trace } = run;
    // This listens before all the rest, so that it sees them as the last instant left them.
    trace.onEvery(({ timeUs }) => this.reach(timeUs));
    this.workers = cluster.workers
      .slice(0, PLAYGROUND_LIMITS.drawnWorkers)
      .map(({ name, capacity }) => ({ name, cores: capacity.cores }));
    const drawn = this.workers.length;
    const id = workload.findTask(focus.task);
    const inputs = id === undefined ? [] : workload.spec(id).inputs.map((input) => input.id);
    const ledger = new TaskLedger(trace, run.taskCount, new Occupancy(), 0);
    this.files = new FileScene(run, workload, ledger, drawn, inputs);
    this.tasks = new TaskScene(run, ledger, this.files, { name: focus.task, id });
    this.hosts = new HostScene(run, drawn, focus.sizeLabels);
    this.narrator = new Narrator(run, ledger, () => this.tasks.followedTask, drawn);
    trace.onEvery((record) => {
      if (isShown(record)) {
        this.hasNews = true;
        this.narrator.hear(record);
      }
    });
  }

  finish(result: RunResult): Film {
    this.shots.push({ instant: 0, frame: this.frame() });
    // With no event left, no news is on its way either.
    const endUs = result.stoppedBy === 'drained' ? Infinity : this.nowUs;
    for (const holdings of [...this.tasks.byWorker, ...this.files.byWorker]) {
      holdings.finish(endUs);
    }
    const film = {
      workers: this.workers,
      undrawnWorkers: this.run.workerCount - this.workers.length,
      taskCount: this.run.taskCount,
      followedTask: this.focus.task,
      frames: this.shots.map(({ frame }) => frame),
      instantsPerFrame: this.instantsPerFrame,
    };
    const keyMoments = [...this.narrator.keyMoments, ...momentsInHindsight(film, result)];
    return { ...film, keyMoments: keyMoments.sort((a, b) => a.timeUs - b.timeUs) };
  }

  private reach(timeUs: number): void {
    if (timeUs > this.nowUs && this.hasNews) {
      const instant = this.narrator.isKeyMoment ? 0 : this.instantCount;
      if (instant % this.instantsPerFrame === 0) {
        this.shots.push({ instant, frame: this.frame() });
      }
      if (this.shots.length >= PLAYGROUND_LIMITS.frames) {
        this.instantsPerFrame *= 2;
        this.shots = this.shots.filter((shot) => shot.instant % this.instantsPerFrame === 0);
      }
      this.instantCount += 1;
      this.hasNews = false;
      this.narrator.nextInstant();
    }
    this.nowUs = timeUs;
  }

  private frame(): Frame {
    const { trueStatus: status, gauges } = this.hosts.of(MANAGER);
    return {
      timeUs: this.nowUs,
      manager: { status, gauges, ...this.tasks.summary() },
      workers: this.workers.map((_, worker) => this.workerFrame(worker)),
      wires: this.wires(),
      followed: this.tasks.followed(),
      captions: this.narrator.captions(),
      isNotable: this.narrator.isNotable,
    };
  }

  private workerFrame(worker: number): WorkerFrame {
    const held = this.files.byWorker[worker] as Holdings;
    const files = held.list();
    const tasks = (this.tasks.byWorker[worker] as Holdings).list();
    const now: WorkerFrame = { ...this.hosts.of(worker), tasks, files, undrawnFiles: held.size - files.length };
    const before = this.shots.at(-1)?.frame.workers[worker];
    const keys = Object.keys(now) as (keyof WorkerFrame)[];
    return before !== undefined && keys.every((key) => now[key] === before[key]) ? before : now;
  }

  /** One of each kind between two hosts. */
  private wires(): Wire[] {
    const drawn = [...this.files.wires(), ...this.narrator.messages].filter(({ from }) => from < this.workers.length);
    return [...new Map(drawn.map((wire) => [`${wire.from} ${wire.to} ${wire.kind}`, wire])).values()];
  }
}
