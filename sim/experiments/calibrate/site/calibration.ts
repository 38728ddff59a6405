import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { toSeconds } from '../../../input/text/quantities.js';
import type { LoggedJob } from '../../../scenario/readers/job-log.js';
import { SCENARIO_VERSION } from '../../../scenario/schema.js';
import { JOB_REQUESTS } from '../../../scenario/workload/source-schema.js';
import type { RunResult } from '../../../verdict/result.js';
import type { InferredOutage } from './outages.js';
import { inferOutages } from './outages.js';
import { MachineRecord } from './record.js';
import type { SiteModel } from './site-keys.js';
import { siteKeysOf } from './site-keys.js';
import type { Caps, UserLimits } from './user-limits.js';
import { inferUserLimits } from './user-limits.js';

const CALIBRATION_FORMAT_VERSION = 1;
const WEEK_US = 7 * 86_400e6;
/** This much of the first half, and at least a week, fills the queue before the second. */
const WARM_UP_SHARE = 0.05;
const NO_LIMITS: UserLimits = { usual: { jobs: null, cores: null }, users: new Map() };

/** A log that has recorded waits, and the size of its machine. */
export interface CalibratedLog {
  readonly jobs: readonly LoggedJob[];
  readonly cores: number;
  /** How a scenario names it. */
  readonly source: DataObject;
}

interface Waits {
  readonly meanWaitSeconds: number;
  readonly p95WaitSeconds: number;
}

/** The second half of the log, under one model. */
export interface Prediction extends Waits {
  /** `plain` has nothing inferred. `forecast` has only what the first half shows. `hindsight` has the second's outages. */
  readonly model: 'plain' | 'forecast' | 'hindsight';
  /** As shares of the recorded figures. Null where that is 0. */
  readonly meanError: number | null;
  readonly p95Error: number | null;
}

interface ReportedOutage {
  readonly fromSeconds: number;
  readonly toSeconds: number;
  readonly cores: number;
  readonly planned: boolean;
}

/** What `calibrate --json` prints for a log of jobs. Its limits and outages are those of the whole log. */
export interface SiteCalibration {
  readonly formatVersion: number;
  readonly cores: number;
  readonly outages: readonly ReportedOutage[];
  readonly limits: { readonly usual: Caps; readonly users: Readonly<Record<string, Caps>> };
  readonly secondHalf: { readonly fromSeconds: number; readonly tasks: number; readonly recorded: Waits };
  readonly predictions: readonly Prediction[];
}

function modelOf({ jobs, cores }: CalibratedLog, untilUs?: number): SiteModel {
  const record = new MachineRecord(jobs, cores, untilUs);
  return { cores, limits: inferUserLimits(record), outages: inferOutages(record) };
}

function scenarioOf(model: SiteModel, { jobs, source }: CalibratedLog): DataObject {
  return {
    version: SCENARIO_VERSION,
    workload: [{ ...source, ignore: [...JOB_REQUESTS] }],
    site: siteKeysOf(model, jobs),
  };
}

/** The same again, a whole number of weeks later if the log is long enough, since maintenance keeps to the week. */
function repeated(outages: readonly InferredOutage[], halfUs: number): InferredOutage[] {
  const shiftUs = halfUs < 2 * WEEK_US ? halfUs : Math.ceil(halfUs / WEEK_US) * WEEK_US;
  return [
    ...outages,
    ...outages.map((each) => ({ ...each, fromUs: each.fromUs + shiftUs, toUs: each.toUs + shiftUs })),
  ];
}

function reported({ fromUs, toUs, cores, isPlanned }: InferredOutage): ReportedOutage {
  return { fromSeconds: toSeconds(fromUs), toSeconds: toSeconds(toUs), cores, planned: isPlanned };
}

function errorOf(simulated: number, recorded: number): number | null {
  return recorded === 0 ? null : simulated / recorded - 1;
}

/** Infers a site from the whole log. To say how far to trust it, it does so from the first half, and predicts the second. */
export function calibrateSite(
  log: CalibratedLog,
  run: (scenario: DataObject) => RunResult,
): { calibration: SiteCalibration; scenario: DataObject } {
  const submitsUs = Float64Array.from(log.jobs, ({ submitUs }) => submitUs).sort();
  const halfUs = Math.ceil(((submitsUs.at(-1) as number) - (submitsUs[0] as number)) / 2);
  const middleUs = (submitsUs[0] as number) + halfUs;
  const fromUs = submitsUs.find(
    (submitUs) => submitUs >= middleUs - Math.max(WEEK_US, WARM_UP_SHARE * halfUs),
  ) as number;
  const window = { ...(log.source.window as DataObject), from: `${fromUs}us` };
  const secondHalf = { ...log, source: { ...log.source, window } };

  const [whole, early] = [modelOf(log), modelOf(log, middleUs)];
  const models: Record<Prediction['model'], SiteModel> = {
    plain: { ...early, limits: NO_LIMITS, outages: [] },
    forecast: { ...early, outages: repeated(early.outages, halfUs) },
    hindsight: { ...early, outages: whole.outages },
  };
  let measured: SiteCalibration['secondHalf'] | undefined;
  const predictions = (['plain', 'forecast', 'hindsight'] as const).map((model): Prediction => {
    const { metrics, recorded, tasks, findings } = run({
      ...scenarioOf(models[model], secondHalf),
      warmUp: `${Math.max(0, middleUs - fromUs)}us`,
    });
    if (recorded === null || tasks.unfinished > 0) {
      const reason = recorded === null ? 'it has no job with a recorded wait' : findings[0]?.message;
      throw new InputError(
        `the second half of the log cannot be predicted: ${reason}`,
        'Choose another period with --set workload.0.window.',
        { file: String(log.source.file) },
      );
    }
    const { meanWaitSeconds, p95WaitSeconds } = recorded.simulated ?? metrics;
    measured = {
      fromSeconds: toSeconds(middleUs),
      tasks: recorded.tasks,
      recorded: { meanWaitSeconds: recorded.meanWaitSeconds, p95WaitSeconds: recorded.p95WaitSeconds },
    };
    const [meanError, p95Error] = [
      errorOf(meanWaitSeconds, recorded.meanWaitSeconds),
      errorOf(p95WaitSeconds, recorded.p95WaitSeconds),
    ];
    return { model, meanWaitSeconds, p95WaitSeconds, meanError, p95Error };
  });
  const calibration = {
    formatVersion: CALIBRATION_FORMAT_VERSION,
    cores: log.cores,
    outages: whole.outages.map(reported),
    limits: { usual: whole.limits.usual, users: Object.fromEntries(whole.limits.users) },
    secondHalf: measured as SiteCalibration['secondHalf'],
    predictions,
  };
  return { calibration, scenario: scenarioOf(whole, log) };
}
