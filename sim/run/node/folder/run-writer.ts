import { join } from 'node:path';
import { setImmediate as yieldToSignals } from 'node:timers/promises';
import { OutputFile } from '../../../input/node/output-file.js';
import { onStopSignal } from '../../../input/node/stop-signals.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { startTraceLines, type TraceLineWriter } from '../../../trace/jsonl/trace-lines.js';
import type { RunResult } from '../../../verdict/result.js';
import type { ObservedRun } from '../../observed-run.js';
import {
  TASK_COLUMNS,
  THROUGHPUT_COLUMNS,
  TRANSFER_COLUMNS,
  taskRow,
  throughputRow,
  transferRow,
} from '../../output/csv-rows.js';
import type { Throughput } from '../../output/throughput.js';
import { TransferLog } from '../../output/transfer-log.js';
import { checksumsDocument } from './checksums.js';
import { CsvFile } from './csv-file.js';
import { RUN_FILES } from './file-names.js';
import { isPipedTrace } from './piped-trace.js';
import { Staging } from './staging.js';
import { streamTrace } from './trace-stream.js';

const TASK_ROWS_PER_TURN = 20_000;

/** The folder in which a run's files grow, for a driver that adds a file of its own. */
export interface StagedFolder {
  readonly path: string;
  open(name: string): OutputFile;
}

/** Runs the run to its end. It calls `checkFiles` now and then, which throws once a write has failed. */
export type RunDriver = (checkFiles: () => void, staged: StagedFolder) => Promise<RunResult>;

/** Watches a run from its start, and draws the folder's charts at its end. */
export interface RunCharts {
  readonly throughput: Throughput;
  draw(result: RunResult): Promise<{ readonly throughputSvg: string; readonly timelineSvg: string }>;
}

/** A run that has not begun, with what its folder needs beside the records. */
export interface RunToSave {
  readonly run: ObservedRun;
  readonly savedScenario: unknown;
  readonly charts: RunCharts;
}

/** Writes one run's files into a folder that is not yet the user's. */
class RunFiles {
  private readonly files: OutputFile[] = [];

  constructor(
    private readonly folder: string,
    private readonly run: ObservedRun,
    private readonly keepsTrace: boolean,
  ) {}

  async write({ savedScenario, charts }: RunToSave, drive: RunDriver): Promise<RunResult> {
    this.writeWhole(RUN_FILES.scenario, jsonDocument(savedScenario));
    this.run.keepLogsIn?.(join(this.folder, RUN_FILES.taskvineLogs));
    const result = await this.writeDuringRun(drive);
    await this.writeTasks();
    await this.writeOverTime(result, charts);
    this.writeWhole(RUN_FILES.summary, jsonDocument(result));
    for (const file of this.files) {
      file.finish();
    }
    this.writeWhole(RUN_FILES.checksums, checksumsDocument(this.folder));
    return result;
  }

  close(): void {
    for (const file of this.files) {
      file.close();
    }
  }

  private async writeDuringRun(drive: RunDriver): Promise<RunResult> {
    const { trace, names } = this.run;
    const lines = this.keepsTrace ? this.startTrace() : undefined;
    const transferCsv = new CsvFile(this.open(RUN_FILES.transfers), TRANSFER_COLUMNS);
    const transfers = new TransferLog(trace, (row) => transferCsv.add(transferRow(names, row)));

    const result = await drive(() => this.check(), { path: this.folder, open: (name) => this.open(name) });
    lines?.flush();
    transfers.finish();
    transferCsv.flush();
    return result;
  }

  private startTrace(): TraceLineWriter {
    const file = this.open(RUN_FILES.trace);
    const lines = startTraceLines(this.run.names, (bytes) => file.write(bytes));
    this.run.trace.onEvery(lines.write);
    return lines;
  }

  private async writeTasks(): Promise<void> {
    const csv = new CsvFile(this.open(RUN_FILES.tasks), TASK_COLUMNS);
    for (let task = 0; task < this.run.taskCount; task++) {
      csv.add(taskRow(this.run, task));
      if (task % TASK_ROWS_PER_TURN === 0) {
        this.check();
        await yieldToSignals();
      }
    }
    csv.flush();
  }

  private async writeOverTime(result: RunResult, charts: RunCharts): Promise<void> {
    const { throughputSvg, timelineSvg } = await charts.draw(result);
    const bins = charts.throughput.bins();
    const csv = new CsvFile(this.open(RUN_FILES.throughput), THROUGHPUT_COLUMNS);
    for (const bin of bins) {
      csv.add(throughputRow(bin));
    }
    csv.flush();

    this.writeWhole(RUN_FILES.throughputChart, throughputSvg);
    this.writeWhole(RUN_FILES.timelineChart, timelineSvg);
  }

  private open(name: string): OutputFile {
    const file = new OutputFile(join(this.folder, name));
    this.files.push(file);
    return file;
  }

  private writeWhole(name: string, content: string): void {
    const file = this.open(name);
    file.write(content);
    file.finish();
  }

  private check(): void {
    for (const file of this.files) {
      file.check();
    }
  }
}

async function writeStaged(folder: string, toSave: RunToSave, drive: RunDriver): Promise<RunResult> {
  const staging = new Staging(folder);
  const files = new RunFiles(staging.path, toSave.run, !isPipedTrace(folder));
  function abandon(): void {
    files.close();
    staging.discard();
  }
  const stopListening = onStopSignal(abandon);
  try {
    const result = await files.write(toSave, drive);
    // A signal is heard only when the event loop polls, which is certain between two turns.
    await yieldToSignals();
    await yieldToSignals();
    staging.commit();
    return result;
  } catch (error) {
    abandon();
    throw error;
  } finally {
    stopListening();
  }
}

/** Records a run that has not begun. The folder gets either all of its files or none. */
export async function writeRunFolder(folder: string, toSave: RunToSave, drive: RunDriver): Promise<RunResult> {
  try {
    if (!isPipedTrace(folder)) {
      return await writeStaged(folder, toSave, drive);
    }
    return await streamTrace(join(folder, RUN_FILES.trace), toSave.run, (afterTurn) => {
      const driveBoth: RunDriver = (checkFiles, staged) =>
        drive(() => {
          checkFiles();
          afterTurn();
        }, staged);
      return writeStaged(folder, toSave, driveBoth);
    });
  } catch (error) {
    throw explainSystemError(error, "write the run's files", folder);
  }
}
