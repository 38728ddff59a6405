import type { RunResult } from '../../verdict/result.js';
import type { CriticalPath } from '../charts/path-chart.js';
import type { PlottedRun } from '../charts/run-plotter.js';
import type { RetryCycle } from '../charts/sequence-diagram.js';
import type { NamedSeries } from '../charts/series.js';
import type { CountedMoves } from '../charts/state-diagram.js';
import type { Waits } from '../charts/wait-chart.js';
import type { Statement } from '../explain/standing.js';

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
  readonly hasLoop: boolean;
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
  /** Of as many tasks as there is room for, those with findings first. */
  readonly stories: readonly ToldStory[];
}
