import { formatBytes, formatDuration } from '../../input/text/quantities.js';
import { MAX_VARIATION } from '../../scenario/costs.js';
import { LARGEST_TIMED_FILE_BYTES, type Overrun, type Timings } from './timings.js';

/** No scheduling pass takes this long, so a first task that waited longer was held up by a poll. */
const SHORTEST_POLL_US = 100_000;
/** A gap in the manager's work that is this many times the median is a pause, and not work. */
const PAUSE_FACTOR = 100;
const FEWEST_SAMPLES = 5;

/** One key under `costs`. `value` is in microseconds, or a plain number for a chance or a variation. */
type Estimate = { readonly value: number; readonly samples: number } | { readonly undetermined: string };

export const FITTED_KEYS = [
  'idlePoll',
  'idlePollChance',
  'steps.dispatch',
  'perResult',
  'taskStart',
  'outputWrite',
  'transferStart',
  'variation',
] as const;
export type FittedKey = (typeof FITTED_KEYS)[number];
export type Fit = Readonly<Record<FittedKey, Estimate>>;

const WITHIN_DURATIONS: Estimate = {
  undetermined: 'it is part of the measured durations, and no scenario states the true ones',
};

export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : values.reduce((sum, value) => sum + value, 0) / values.length;
}

function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
}

function valueOrZero(estimate: Estimate): number {
  return 'value' in estimate ? estimate.value : 0;
}

/** Clocks and stated latencies are not exact, so a mean may come out just below 0. */
function meanOf(samplesUs: readonly number[], what: string): Estimate {
  if (samplesUs.length < FEWEST_SAMPLES) {
    return { undetermined: `the runs have fewer than ${FEWEST_SAMPLES} ${what}` };
  }
  return { value: Math.max(0, mean(samplesUs)), samples: samplesUs.length };
}

function withoutPauses(gapsUs: readonly number[]): number[] {
  const longestUs = PAUSE_FACTOR * median(gapsUs);
  return gapsUs.filter((gapUs) => gapUs <= longestUs);
}

function fitPoll(runs: readonly Timings[]): Pick<Fit, 'idlePoll' | 'idlePollChance'> {
  const waitsUs = runs.flatMap(({ firstWaitUs }) => firstWaitUs ?? []);
  const pollsUs = waitsUs.filter((waitUs) => waitUs >= SHORTEST_POLL_US);
  if (pollsUs.length === 0) {
    return {
      idlePoll: { undetermined: `in no run did the first task wait ${formatDuration(SHORTEST_POLL_US)} or more` },
      idlePollChance: { undetermined: 'no poll was seen' },
    };
  }
  return {
    idlePoll: { value: median(pollsUs), samples: pollsUs.length },
    idlePollChance: { value: pollsUs.length / waitsUs.length, samples: waitsUs.length },
  };
}

/** `overruns` include the launch. Tasks with no outputs show the start alone, and the others what outputs add. */
function fitProcesses(overruns: readonly Overrun[], launchesUs: number[]): Pick<Fit, 'taskStart' | 'outputWrite'> {
  if (overruns.length === 0) {
    // Work Queue's log has no time for a process's start, which is then taken to be its dispatch.
    const showsStarts = launchesUs.some((launchUs) => launchUs > 0);
    return {
      taskStart: showsStarts ? meanOf(launchesUs, 'tasks with no inputs') : WITHIN_DURATIONS,
      outputWrite: WITHIN_DURATIONS,
    };
  }
  const plainUs = overruns.filter(({ outputs }) => outputs === 0).map(({ timeUs }) => timeUs);
  if (plainUs.length < FEWEST_SAMPLES) {
    const allUs = overruns.map(({ timeUs }) => timeUs);
    return {
      taskStart: meanOf(allUs, 'finished tasks'),
      outputWrite: { undetermined: 'too few tasks have no outputs to tell it from taskStart, which includes it' },
    };
  }
  const taskStart = meanOf(plainUs, 'finished tasks');
  const writers = overruns.filter(({ outputs }) => outputs > 0);
  const writesUs = writers.map(({ timeUs, outputs }) => (timeUs - valueOrZero(taskStart)) / outputs);
  return { taskStart, outputWrite: meanOf(writesUs, 'tasks with outputs') };
}

/** Each pair is a time that was seen and the mean that was fitted to it. */
function fitVariation(pairs: readonly (readonly [number, number])[]): Estimate {
  const deviations = pairs.filter(([, meanUs]) => meanUs >= 1).map(([seenUs, meanUs]) => seenUs / meanUs - 1);
  if (deviations.length < FEWEST_SAMPLES) {
    return { undetermined: 'the workers show no overhead that could vary' };
  }
  const variance = mean(deviations.map((deviation) => deviation * deviation));
  return { value: Math.min(MAX_VARIATION, Math.sqrt(variance)), samples: deviations.length };
}

/** Measures each overhead where it occurs. No value is adjusted to match a makespan. */
export function fitOverheads(runs: readonly Timings[]): Fit {
  const launchesUs = runs.flatMap((run) => run.launchesUs);
  const transfersUs = runs.flatMap((run) => run.transfersUs);
  const overruns = runs.flatMap((run) => {
    const launchUs = mean(run.launchesUs);
    return run.overruns.map(({ timeUs, outputs }) => ({ timeUs: launchUs + timeUs, outputs }));
  });
  const { taskStart, outputWrite } = fitProcesses(overruns, launchesUs);
  const transferStart = meanOf(transfersUs, `transfers of up to ${formatBytes(LARGEST_TIMED_FILE_BYTES)}`);
  const processes = overruns.length > 0 ? overruns : launchesUs.map((timeUs) => ({ timeUs, outputs: 0 }));
  const meanUsWith = (outputs: number): number => valueOrZero(taskStart) + outputs * valueOrZero(outputWrite);
  return {
    ...fitPoll(runs),
    'steps.dispatch': meanOf(withoutPauses(runs.flatMap((run) => run.dispatchesUs)), 'dispatches by a busy manager'),
    perResult: meanOf(withoutPauses(runs.flatMap((run) => run.resultsUs)), 'results with no file to bring back'),
    taskStart,
    outputWrite,
    transferStart,
    variation: fitVariation([
      ...processes.map(({ timeUs, outputs }) => [timeUs, meanUsWith(outputs)] as const),
      ...transfersUs.map((timeUs) => [timeUs, valueOrZero(transferStart)] as const),
    ]),
  };
}
