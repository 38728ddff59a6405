import { type DataObject, isDataObject } from '../../input/data-document.js';
import type { ImportReport } from '../../scenario/readers/job-log.js';
import { type Change, withChanges } from './changes.js';
import type { Grid } from './grid.js';

export interface InputFile {
  readonly path: string;
  readonly sha256: string;
}

/** What a point's scenario gives its runs. */
export interface PointInput {
  readonly cores: number;
  readonly imports: readonly ImportReport[];
  /** The most that any import left out. */
  readonly shareLeftOut: number;
  /** How many workers there are, and how many of them have watts. */
  readonly workers: number;
  readonly meteredWorkers: number;
}

/** All that decides a sweep's results, as plain data. */
export interface Sweep extends Grid {
  /** A hash of the rest, whatever the paths of the input files. */
  readonly id: string;
  /** Of clustersim. */
  readonly version: string;
  readonly name: string;
  /** The names of each run's figures. */
  readonly metrics: readonly string[];
  /** The workload files and the modules of all points. */
  readonly inputs: readonly InputFile[];
  /** Stands for `--scheduler-command`, which is never saved. */
  readonly commandSha256: string | null;
  /** The first point's scenario, resolved. */
  readonly scenario: DataObject;
  /** For each point, how its scenario differs from that. */
  readonly changes: readonly (readonly Change[])[];
}

export function scenarioAt({ scenario, changes }: Pick<Sweep, 'scenario' | 'changes'>, point: number): DataObject {
  return withChanges(scenario, changes[point] ?? []) as DataObject;
}

/** The files that a resolved scenario names. */
export function inputsOf({ workload, parts, system }: DataObject): InputFile[] {
  return [...Object.values(workload ?? []), ...Object.values(parts ?? {}), system]
    .filter(isDataObject)
    .filter(({ sha256 }) => typeof sha256 === 'string')
    .map(({ file, use, sha256 }) => ({ path: String(file ?? use), sha256: String(sha256) }));
}

/** As JSON, with other text in place of the paths of input files. */
export function jsonWithPaths(data: unknown, replacements: ReadonlyMap<unknown, string>): string {
  return JSON.stringify(data, (_, value: unknown) => replacements.get(value) ?? value);
}
