import { NONE } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import type { WatchedRun } from '../../run/observed-run.js';
import { RecordKind } from '../../trace/record.js';
import type { RunResult } from '../../verdict/result.js';
import { RunPlotter } from '../charts/run-plotter.js';
import { ZOOMABLE_BINS } from '../charts/series.js';
import type { MoveCount } from '../charts/state-diagram.js';
import { calendarOf } from '../explain/task-facts.js';
import { criticalPath } from './critical-path.js';
import type { ReportFacts } from './facts.js';
import { FetchSources } from './fetch-sources.js';
import { FirstTroubles } from './first-troubles.js';
import { jobLoad } from './job-load.js';
import { LinkLoad } from './link-load.js';
import { LiveCores } from './live-cores.js';
import { ManagerLoad } from './manager-load.js';
import { cycleOf, lastCycle } from './retry-cycle.js';
import type { RunData } from './run-data.js';
import { StoryTeller } from './story-teller.js';
import { type Listed, NOTABLE_KINDS, type NotableKind, type TaskRow, TaskWatch } from './task-watch.js';
import { waitDistribution } from './waits.js';

const STATE_COUNT = TaskState.CANCELLED + 1;
const DEFAULT_ROOM = { attemptsAndTransfers: 80_000, tasks: 80_000, storyCharacters: 2_000_000 };

interface CollectorOptions {
  /** Without them there is no critical path, and stories lack the task's inputs. */
  readonly facts?: ReportFacts | undefined;
  readonly isFromLog?: boolean;
  /** The tasks that the findings and the lists will name, if that is known. Even a large run keeps their attempts and stories. */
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
  private readonly tasks: TaskWatch;
  private readonly fetches: FetchSources;
  private readonly troubles: FirstTroubles;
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
    const workerCores = facts?.workers.map(({ capacity }) => capacity.cores);
    const mostKept = DEFAULT_ROOM.attemptsAndTransfers / runCount;
    this.plotter = new RunPlotter(run, { featured, mostKept, workerCores }, ZOOMABLE_BINS);
    this.tasks = new TaskWatch(run, facts);
    this.fetches = new FetchSources(run);
    this.troubles = new FirstTroubles(run);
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
    return this.tasks.ledger.endedCount;
  }

  /** Call it once, when the run is over. */
  finish(result: RunResult): RunData {
    const { facts, isFromLog = false, runCount = 1 } = this.options;
    const { ledger } = this.tasks;
    const histories = facts?.workload.histories ?? [];
    const plotted = this.plotter.finish(result);
    const loop = result.findings.find(({ kind }) => kind === 'livelock');
    const path = facts && criticalPath(ledger, facts.workload, plotted.timeline.featured, plotted);
    const { notable, ...tasks } = this.taskRows();
    const listed = NOTABLE_KINDS.flatMap((kind) => notable[kind].tasks.map(({ name }) => name));
    const first = [...plotted.timeline.featured, ...listed, ...(path?.rows ?? []).map(({ task }) => task)];
    return {
      ...plotted,
      label: isFromLog ? result.name : plotted.label,
      load: { ...plotted.load, liveCores: this.cores.series(plotted) },
      isFromLog,
      isLive: result.live === true,
      verdict: result.verdict,
      doneTasks: result.tasks.done,
      lastEndUs: ledger.lastEndUs === NONE ? undefined : ledger.lastEndUs,
      busyShares: { manager: result.metrics.managerUtilization, link: result.metrics.linkUtilization },
      calendar: facts && calendarOf(facts.workload),
      jobs: histories.some(({ queues }) => queues !== undefined)
        ? jobLoad(ledger, histories, result, plotted)
        : undefined,
      troubles: this.troubles.finish(),
      fetches: this.fetches.finish(),
      notable,
      ...tasks,
      hasLoop: loop !== undefined,
      work: result.work,
      managerLoad: this.manager.series(plotted),
      ...this.links.busiest(plotted),
      waits: waitDistribution(ledger, histories),
      path,
      moves: this.moves(),
      cycle: cycleOf(loop),
      lastCycle: loop && lastCycle(loop, this.teller, isFromLog),
      stories: this.teller.tell(first, DEFAULT_ROOM.storyCharacters / runCount),
    };
  }

  private taskRows(): Pick<RunData, 'notable' | 'tasks' | 'hasEveryTask'> {
    const { featured = [], runCount = 1 } = this.options;
    const { count } = this.tasks.ledger;
    const rowsOf = (ids: readonly number[]): TaskRow[] => ids.flatMap((task) => this.tasks.rowOf(task) ?? []);
    const lists = this.tasks.notable();
    const listOf = (kind: NotableKind): Listed<TaskRow> => ({ ...lists[kind], tasks: rowsOf(lists[kind].tasks) });
    const hasEveryTask = count <= DEFAULT_ROOM.tasks / runCount;
    const named = new Set([...featured, ...NOTABLE_KINDS.flatMap((kind) => lists[kind].tasks)]);
    return {
      notable: {
        failed: listOf('failed'),
        killed: listOf('killed'),
        retried: listOf('retried'),
        waited: listOf('waited'),
      },
      tasks: rowsOf(hasEveryTask ? [...new Array(count).keys()] : [...named]),
      hasEveryTask,
    };
  }

  private moves(): MoveCount[] {
    return [...this.moveCounts]
      .map((count, cell) => ({ from: Math.floor(cell / STATE_COUNT), to: cell % STATE_COUNT, count }))
      .filter(({ count }) => count > 0);
  }
}
