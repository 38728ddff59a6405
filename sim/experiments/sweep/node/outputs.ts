import { join } from 'node:path';
import { OutputFile } from '../../../input/node/output-file.js';
import { CsvFile } from '../../../run/node/folder/csv-file.js';
import type { CsvRow } from '../../../run/output/csv-rows.js';
import { axisNames } from '../axis-title.js';
import { runCount } from '../grid.js';
import type { Manifest } from '../manifest.js';
import type { NamedReport } from '../report.js';
import { countRuns, SWEEP_FORMAT_VERSION, type SweepReport } from '../report.js';
import type { RowSource, RunRow } from '../row.js';
import { runsOfShard } from '../shard.js';
import { type PointSummary, summarize, withOnly } from '../summary.js';
import * as tables from '../tables.js';
import { UndoneWork } from '../undone-work.js';
import { SWEEP_FILES } from './manifest-file.js';

/** Gives the contents of a sweep's chart files, by name. */
export type DrawCharts = (sweep: NamedReport) => AsyncIterable<readonly [string, string]>;

/** In the order of the runs. */
export function* rowsOf({ sweep, shard }: Manifest, rowOf: RowSource): Generator<RunRow> {
  for (const run of runsOfShard(runCount(sweep), shard)) {
    yield rowOf(run);
  }
}

function summariesOf({ sweep, view, shard }: Manifest, rowOf: RowSource): Iterable<PointSummary> {
  return shard.count === 1 ? summarize(sweep, view.baseline, rowOf) : [];
}

/** The report's points keep only `metrics`. `onPoint` sees each with all of them. */
export function reportOf(
  manifest: Manifest,
  rowOf: RowSource,
  metrics: readonly string[],
  onPoint?: (summary: PointSummary) => void,
): SweepReport {
  const { sweep, view, shard } = manifest;
  const { version, id, name, axes, seeds } = sweep;
  const points = Array.from(summariesOf(manifest, rowOf), (summary) => {
    onPoint?.(summary);
    return withOnly(metrics, summary);
  });
  const counts = countRuns(sweep, rowsOf(manifest, rowOf));
  return { formatVersion: SWEEP_FORMAT_VERSION, version, id, name, axes, seeds, shard, view, ...counts, points };
}

/** Every name that `writeOutputs` may use. */
export function outputNames({ view }: Manifest): string[] {
  const charts = view.metrics.flatMap((metric) => [metric, `${metric}-difference`]);
  const { runs, summary, differences } = SWEEP_FILES;
  return [runs, summary, differences, ...charts.flatMap((chart) => [`${chart}.svg`, `${chart}.vl.json`])];
}

function writeTables(manifest: Manifest, rowOf: RowSource, create: (name: string) => OutputFile): SweepReport {
  const { sweep, view, shard } = manifest;
  const runs = new CsvFile(create(SWEEP_FILES.runs), tables.runColumns(sweep));
  const undone = shard.count === 1 ? new UndoneWork(sweep, rowOf) : undefined;
  for (const row of rowsOf(manifest, rowOf)) {
    runs.add(tables.runCells(sweep, row, undone?.shortfallOf(row)?.tasks));
  }
  runs.flush();
  if (shard.count > 1) {
    return reportOf(manifest, rowOf, view.metrics);
  }
  const { baseline } = view;
  const summary = new CsvFile(create(SWEEP_FILES.summary), tables.summaryColumns(sweep));
  const differences = baseline && new CsvFile(create(SWEEP_FILES.differences), tables.differenceColumns(sweep));
  const addAll = (file: CsvFile | null, rows: readonly CsvRow[]): void => {
    for (const row of rows) {
      file?.add(row);
    }
  };
  const report = reportOf(manifest, rowOf, view.metrics, (point) => {
    addAll(summary, tables.summaryRows(sweep, point));
    addAll(differences, baseline === null ? [] : tables.differenceRows(sweep, baseline, point));
  });
  summary.flush();
  differences?.flush();
  return report;
}

/** Writes the tables and charts into an empty folder. One shard of several gets only its rows of `runs.csv`. */
export async function writeOutputs(
  folder: string,
  manifest: Manifest,
  rowOf: RowSource,
  drawCharts: DrawCharts | undefined,
): Promise<SweepReport> {
  const files: OutputFile[] = [];
  const create = (name: string): OutputFile => {
    const file = new OutputFile(join(folder, name));
    files.push(file);
    return file;
  };
  try {
    const report = writeTables(manifest, rowOf, create);
    for await (const [name, content] of drawCharts?.({ report, names: axisNames(manifest.sweep) }) ?? []) {
      create(name).write(content);
    }
    for (const file of files) {
      file.finish();
    }
    return report;
  } finally {
    for (const file of files) {
      file.close();
    }
  }
}
