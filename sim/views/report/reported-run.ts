import type { RunResult } from '../../verdict/result.js';
import type { TimeWindow } from '../charts/time-axis.js';
import type { Parting } from '../diff/first-difference.js';
import type { ScenarioChange } from '../diff/scenario-changes.js';
import type { RunData } from './run-data.js';

export interface ReportedRun {
  readonly folder: string;
  readonly result: RunResult;
  readonly data: RunData;
  readonly description: string | undefined;
  /** What an import assumed, changed or left out. */
  readonly notes: readonly string[];
  /** What was wrong with the folder. */
  readonly warnings: readonly string[];
}

export interface Comparison {
  readonly labels: readonly [string, string];
  /** Undefined if either has no scenario that can be read. */
  readonly changes: readonly ScenarioChange[] | undefined;
  /** Null if they do the same throughout. */
  readonly parting: Parting | null;
}

/** What the page's script gets. */
export interface PageData {
  readonly runs: readonly Pick<ReportedRun, 'folder' | 'data'>[];
  readonly opening: TimeWindow;
}

export function partingUsOf({ parting }: Comparison): number | undefined {
  const firsts = parting === null ? [] : [parting.a, parting.b].flatMap(({ records }) => records[0]?.timeUs ?? []);
  return firsts.length === 0 ? undefined : Math.min(...firsts);
}
