import { TaskState } from '../../../src/protocol/task-state.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { RecordKind } from '../../trace/record.js';
import { Occupancy } from '../../verdict/ledger/occupancy.js';
import { TaskLedger } from '../../verdict/ledger/task-ledger.js';
import type { RunResult } from '../../verdict/result.js';
import { RunPlotter } from '../charts/run-plotter.js';
import type { MoveCount } from '../charts/state-diagram.js';
import { criticalPath } from './critical-path.js';
import type { ReportFacts } from './facts.js';
import { LinkLoad } from './link-load.js';
import { LiveCores } from './live-cores.js';
import { ManagerLoad } from './manager-load.js';
import { cycleOf, lastCycle } from './retry-cycle.js';
import type { RunData } from './run-data.js';
import { StoryTeller } from './story-teller.js';
import { waitDistribution } from './waits.js';

const STATE_COUNT = TaskState.CANCELLED + 1;
const DEFAULT_ROOM = { attemptsAndTransfers: 80_000, storyCharacters: 2_000_000 };

interface CollectorOptions {
  /** Without them there is no critical path, and stories lack the task's inputs. */
  readonly facts?: ReportFacts | undefined;
  readonly isFromLog?: boolean;
  /** The tasks that the findings will name, if that is known. Even a large run keeps their attempts and stories. */
  readonly featured?: ReadonlySet<number>;
  /** How many runs share the room of one page. */
  readonly runCount?: number;
}

/**
 * Folds a run's records into what a report shows. It listens to a live `Simulation` or to a saved trace alike:
 *
 *     const simulation = new Simulation(scenario);
 *     const collector = new RunCollector(simulation, { facts: factsOfScenario(scenario) });
 *     const data = collector.finish(simulation.result());
 *     const figures = runFigures([data], { widthPx: 660, isTitled: true });
 */
export class RunCollector {
  private readonly plotter: RunPlotter;
  private readonly tasks: TaskLedger;
  private readonly links: LinkLoad;
  private readonly cores: LiveCores;
  private readonly manager: ManagerLoad;
  private readonly teller: StoryTeller;
  private readonly moveCounts: Float64Array = new Float64Array(STATE_COUNT * STATE_COUNT);

  constructor(
    run: WatchedRun,
    private readonly options: CollectorOptions = {},
  ) {
    const { facts, featured = new Set<number>(), runCount = 1, isFromLog = false } = options;
    this.plotter = new RunPlotter(run, { featured, mostKept: DEFAULT_ROOM.attemptsAndTransfers / runCount });
    this.tasks = new TaskLedger(run.trace, run.taskCount, new Occupancy(), facts?.warmUpUs ?? 0);
    this.links = new LinkLoad(run, facts?.cluster);
    this.cores = new LiveCores(run.trace, facts?.workers ?? []);
    this.manager = new ManagerLoad(run);
    this.teller = new StoryTeller(run, facts?.workload, featured, {
      isFromLog,
      isHosted: facts?.hostedSystem !== undefined,
    });
    run.trace.on(RecordKind.Move, ({ detail: from, code: to }) => {
      (this.moveCounts[from * STATE_COUNT + to] as number) += 1;
    });
  }

  /** How many of the workload's tasks the records have shown to end. */
  get endedTasks(): number {
    return this.tasks.endedCount;
  }

  /** Call it once, when the run is over. */
  finish(result: RunResult): RunData {
    const { facts, isFromLog = false, runCount = 1 } = this.options;
    const plotted = this.plotter.finish(result);
    const loop = result.findings.find(({ kind }) => kind === 'livelock');
    const path = facts && criticalPath(this.tasks, facts.workload, plotted.timeline.featured, plotted);
    const first = [...plotted.timeline.featured, ...(path?.rows ?? []).map(({ task }) => task)];
    return {
      ...plotted,
      label: isFromLog ? result.name : plotted.label,
      load: { ...plotted.load, liveCores: this.cores.series(plotted) },
      isFromLog,
      isLive: result.live === true,
      hasLoop: loop !== undefined,
      work: result.work,
      managerLoad: this.manager.series(plotted),
      ...this.links.busiest(plotted),
      waits: waitDistribution(this.tasks),
      path,
      moves: this.moves(),
      cycle: cycleOf(loop),
      lastCycle: loop && lastCycle(loop, this.teller, isFromLog),
      stories: this.teller.tell(first, DEFAULT_ROOM.storyCharacters / runCount),
    };
  }

  private moves(): MoveCount[] {
    return [...this.moveCounts]
      .map((count, cell) => ({ from: Math.floor(cell / STATE_COUNT), to: cell % STATE_COUNT, count }))
      .filter(({ count }) => count > 0);
  }
}
