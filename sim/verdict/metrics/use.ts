import { TaskState } from '../../../src/protocol/task-state.js';
import { toHours, toSeconds } from '../../input/text/quantities.js';
import type { Ledger } from '../ledger/ledger.js';
import { type OccupancyTotals, occupancyBetween } from '../ledger/occupancy.js';
import { type SampleLedger, sumOf } from '../ledger/sample-ledger.js';
import type { UseTotals } from '../ledger/use-totals.js';
import type { UseMetrics } from '../result.js';

/** Where the measured period begins. If the run ended within its warm-up, that is `end`. */
function occupancyAtStart({ tasks, occupancy }: Ledger, end: OccupancyTotals, periodUs: number): OccupancyTotals {
  const start = tasks.warmUpEndUs > 0 ? occupancy.afterWarmUp : tasks.occupancyAtFirstSubmit;
  return periodUs === 0 ? end : (start ?? end);
}

/** The manager's time is known at each sample, and taken to grow evenly between them. */
function managerBusyUsAt({ all, totalBusyUs }: SampleLedger, firstSubmitUs: number, timeUs: number): number {
  const next = all.findIndex((sample) => sample.timeUs > timeUs);
  const [before, after] = [all[next - 1], all[next]];
  if (after === undefined) {
    return totalBusyUs;
  }
  const [fromUs, busyUs] = before === undefined ? [firstSubmitUs, 0] : [before.timeUs, sumOf(before.busyUs)];
  return busyUs + ((sumOf(after.busyUs) - busyUs) * (timeUs - fromUs)) / (after.timeUs - fromUs);
}

function doneInWarmUp({ tasks }: Ledger): number {
  const { warmUpEndUs } = tasks;
  let done = 0;
  for (let task = 0; warmUpEndUs > 0 && task < tasks.count; task++) {
    done += tasks.state(task) === TaskState.DONE && tasks.endUs.get(task) < warmUpEndUs ? 1 : 0;
  }
  return done;
}

/** The figures that are taken over time, and so leave out the time before the end of the warm-up. */
export function useMetrics(ledger: Ledger, done: number, totals: UseTotals): UseMetrics {
  const { tasks, occupancy, period, samples } = ledger;
  const periodUs = period.lengthUs(totals.timeUs);
  const seconds = toSeconds(periodUs);
  const shareOfPeriod = (busyUs: number): number => (periodUs === 0 ? 0 : Math.min(1, busyUs / periodUs));
  const last = totals.occupancy;
  const warmUp = occupancy.afterWarmUp ?? { readyTaskUs: 0, busyCoreUs: 0 };
  const end = tasks.occupancyAtLastEnd ?? last;
  const { busyCoreUs, upCoreUs } = occupancyBetween(occupancyAtStart(ledger, end, periodUs), end);
  const hasWarmUp = tasks.warmUpEndUs > 0;
  const isAllWarmUp = hasWarmUp && periodUs === 0;
  const managerWarmUpUs = hasWarmUp ? managerBusyUsAt(samples, tasks.firstSubmitUs, tasks.warmUpEndUs) : 0;
  return {
    utilization: upCoreUs === 0 ? 0 : busyCoreUs / upCoreUs,
    memoryUtilization: totals.memoryShare,
    gpuUtilization: totals.gpuShare,
    linkUtilization: shareOfPeriod(ledger.links?.busiest?.busyUs ?? 0),
    managerUtilization: shareOfPeriod(samples.totalBusyUs - managerWarmUpUs),
    meanQueueLength: seconds === 0 ? 0 : toSeconds(totals.readyTaskUs - warmUp.readyTaskUs) / seconds,
    peakQueueLength: isAllWarmUp ? 0 : occupancy.peakReadyTasks,
    coreHours: isAllWarmUp ? 0 : toHours(last.busyCoreUs - warmUp.busyCoreUs),
    lostCoreHours: isAllWarmUp ? 0 : toHours(tasks.lostWork.coreUs),
    ...totals.bill,
    energyKwh: totals.energyKwh,
    tasksPerSecond: seconds === 0 ? 0 : (done - doneInWarmUp(ledger)) / seconds,
  };
}
