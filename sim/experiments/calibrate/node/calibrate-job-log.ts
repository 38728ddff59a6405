import { statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { DataObject } from '../../../input/data-document.js';
import { valueAt } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { openLines } from '../../../input/node/open-lines.js';
import { printable } from '../../../input/quote.js';
import type { OpenedScenario } from '../../../run/node/scenario-request.js';
import { openRequest } from '../../../run/node/scenario-request.js';
import { Simulation } from '../../../run/simulation.js';
import { isFluxEventlog } from '../../../scenario/logs/flux/events.js';
import { isTransactionsLog } from '../../../scenario/logs/taskvine/transactions.js';
import { gpuHolding, peakHeld } from '../../../scenario/readers/cells/peak.js';
import type { JobLog } from '../../../scenario/readers/job-log.js';
import { findJobLogReader } from '../../../scenario/readers/readers.js';
import { SCENARIO_VERSION } from '../../../scenario/schema.js';
import type { ImportedSource } from '../../../scenario/workload/imported-file.js';
import { JOB_REQUESTS } from '../../../scenario/workload/source-schema.js';
import { pathOfAssignment } from '../../sweep/axis.js';
import type { CalibratedLog, SiteCalibration } from '../site/calibration.js';
import { calibrateSite } from '../site/calibration.js';
import { checkOutput, writeOutput } from './output-file.js';

const ALLOWED_PATHS = /^(cluster\.workers\.0\.cores$|workload\.0\.(options|window)\b)/;

interface JobLogRequest {
  readonly log: string;
  /** As `--set` takes them: the machine's cores, and the log's `options` and `window`. */
  readonly set?: readonly string[] | undefined;
  readonly out?: string | undefined;
  readonly force?: boolean;
}

/** Whether it is a batch system's log, and not one of TaskVine or Flux. A pipe is left unread. */
export function isJobLogFile(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    return false;
  }
  const text = openLines(path);
  text.close();
  return !isTransactionsLog(text.head) && !isFluxEventlog(text.head) && findJobLogReader(text.head) !== undefined;
}

function readLog(
  opened: OpenedScenario,
  { log, set = [] }: JobLogRequest,
): CalibratedLog & { notes: readonly string[] } {
  const stray = set.find((flag) => !ALLOWED_PATHS.test(pathOfAssignment(flag)));
  if (stray !== undefined) {
    const hint = 'It takes cluster.workers.0.cores, workload.0.window and workload.0.options.';
    throw new InputError('calibrate works on the log as it was recorded', hint, { file: `--set ${printable(stray)}` });
  }
  const document = {
    version: SCENARIO_VERSION,
    cluster: { workers: [{}] },
    workload: [{ file: resolve(log), ignore: [...JOB_REQUESTS] }],
  };
  const { saved, imports, notes } = opened.loadData(document, { set, allowsMisfits: true });
  const { jobs, machineCores } = (imports.get(0) as ImportedSource).contents as JobLog;
  const recorded = jobs.filter(({ recordedWaitUs }) => recordedWaitUs !== undefined);
  if (recorded.length === 0) {
    throw new InputError(
      'the log records no waits, so there is nothing to infer from',
      "Export it with each job's submit and start times.",
      { file: log },
    );
  }
  const given = valueAt(saved, ['cluster', 'workers', 0, 'cores']) as number | undefined;
  const cores = given ?? machineCores ?? peakHeld(recorded.map(gpuHolding), (job) => job.cores);
  const guess =
    'The machine is taken to have the most cores that were held at once. Give its own with --set cluster.workers.0.cores=N.';
  return {
    jobs,
    cores,
    source: valueAt(saved, ['workload', 0]) as DataObject,
    notes: (given ?? machineCores) === undefined ? [...notes, guess] : notes,
  };
}

/** Infers a site from a log of jobs and, given `out`, writes a scenario that replays the log on it. */
export function calibrateJobLog(request: JobLogRequest, onNote?: (note: string) => void): SiteCalibration {
  const { out, force = false } = request;
  if (out !== undefined) {
    checkOutput(out, force, [request.log]);
  }
  const opened = openRequest({ scenario: '' }, { data: {} });
  const { notes, ...log } = readLog(opened, request);
  for (const note of notes) {
    onNote?.(note);
  }
  const { calibration, scenario } = calibrateSite(log, (document) =>
    new Simulation(opened.loadData(document).scenario).result(),
  );
  if (out !== undefined) {
    const [source] = scenario.workload as DataObject[];
    const workload = [{ ...source, file: relative(dirname(out), request.log) }];
    writeOutput(out, { ...scenario, description: 'A site that was inferred from its log.', workload });
  }
  return calibration;
}
