import type { Calendar } from '../../scenario/readers/job-log.js';
import type { RunResult } from '../../verdict/result.js';
import type { CriticalPath } from '../charts/path-chart.js';
import type { PlottedRun } from '../charts/run-plotter.js';
import type { RetryCycle } from '../charts/sequence-diagram.js';
import type { NamedSeries } from '../charts/series.js';
import type { CountedMoves } from '../charts/state-diagram.js';
import type { Waits } from '../charts/wait-chart.js';
import type { Statement } from '../explain/standing.js';
import type { FailedFetches } from './fetch-sources.js';
import type { Trouble } from './first-troubles.js';
import type { JobLoad } from './job-load.js';
import type { Listed, NotableKind, TaskRow } from './task-watch.js';

/** A task's story, as `explain` tells it. */
export interface ToldStory {
  readonly task: string;
  readonly heading: string;
  /** A line with no side stands for lines that are left out. */
  readonly lines: readonly { readonly timeUs: number; readonly side: Statement['side'] | ''; readonly text: string }[];
  readonly standing: readonly Statement[];
}

/** All that a report shows of one run. It is plain data, of a bounded size. */
export interface RunData extends PlottedRun, CountedMoves {
  readonly isFromLog: boolean;
  /** Whether it ran under the real clock, by `live`. */
  readonly isLive: boolean;
  readonly verdict: RunResult['verdict'];
  readonly hasLoop: boolean;
  readonly doneTasks: number;
  /** When the last task to end did. */
  readonly lastEndUs: number | undefined;
  /** The part of the time for which the manager, and the busiest link, were busy. */
  readonly busyShares: Readonly<Record<'manager' | 'link', number>>;
  readonly calendar: Calendar | undefined;
  readonly jobs: JobLoad | undefined;
  readonly troubles: readonly Trouble[];
  readonly fetches: FailedFetches;
  readonly notable: Readonly<Record<NotableKind, Listed<TaskRow>>>;
  /** Every task that was submitted; or, if they are too many, the notable and the featured. */
  readonly tasks: readonly TaskRow[];
  readonly hasEveryTask: boolean;
  readonly work: RunResult['work'];
  /** The share of the manager's time, by kind of work. */
  readonly managerLoad: readonly NamedSeries[];
  /** Bytes a second on the busiest links. */
  readonly links: readonly NamedSeries[];
  readonly linkCount: number;
  readonly waits: Waits;
  /** Undefined if the tasks' dependencies are not known. */
  readonly path: CriticalPath | undefined;
  readonly lastCycle: RetryCycle | undefined;
  /** Of as many tasks as there is room for, those with findings first, and then the notable. */
  readonly stories: readonly ToldStory[];
}
