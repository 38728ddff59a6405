import { formatDuration, formatNumber, toSeconds } from '../../input/text/quantities.js';
import type { Ledger } from '../ledger/ledger.js';
import { occupancyBetween } from '../ledger/occupancy.js';
import { type Sample, sumOf } from '../ledger/sample-ledger.js';
import type { Finding } from '../result.js';

/** Four for each quarter of the run. Fewer show no trend. */
const MIN_SAMPLES = 16;
const MIN_COST_GROWTH = 1.5;
const MIN_STEP_GROWTH = 2;
/** A step or two for each submission, process or transfer is what wider tasks cost any scheduler. */
const MIN_STEPS_PER_OPERATION = 4;
/** From the third quarter to the last. Steady growth from nothing gives 1.4. */
const MIN_LATE_GROWTH = 1.1;
/** Steps for each task that differ by less between the last two eighths have stopped growing. */
const LEVEL_TOLERANCE = 0.02;
const MIN_IDLE_SHARE = 0.1;
const MIN_MANAGER_SHARE = 0.25;

const START: Sample = {
  timeUs: 0,
  endedTasks: 0,
  operations: 0,
  unfinishedTasks: 0,
  occupancy: { upCoreUs: 0, busyCoreUs: 0, waitingUs: 0, idleWhileWaitingCoreUs: 0 },
  steps: new Map(),
  busyUs: new Map(),
  sizes: new Map(),
};

/** The stretch of the run between two samples. */
class Stretch {
  constructor(
    private readonly from: Sample,
    private readonly to: Sample,
  ) {}

  get tasks(): number {
    return Math.max(1, this.to.endedTasks - this.from.endedTasks);
  }

  get costPerTaskUs(): number {
    return (sumOf(this.to.busyUs) - sumOf(this.from.busyUs)) / this.tasks;
  }

  /** Of the core time that was used or wanted, the share that went unused. */
  get idleShare(): number {
    const { busyCoreUs, idleWhileWaitingCoreUs } = occupancyBetween(this.from.occupancy, this.to.occupancy);
    return idleWhileWaitingCoreUs / Math.max(1, busyCoreUs + idleWhileWaitingCoreUs);
  }

  /** The manager's busy time against the time during which tasks waited. */
  get managerShare(): number {
    const { waitingUs } = occupancyBetween(this.from.occupancy, this.to.occupancy);
    return (this.costPerTaskUs * this.tasks) / Math.max(1, waitingUs);
  }

  labelCostPerTaskUs(label: string): number {
    return ((this.to.busyUs.get(label) ?? 0) - (this.from.busyUs.get(label) ?? 0)) / this.tasks;
  }

  steps(label: string): number {
    return (this.to.steps.get(label) ?? 0) - (this.from.steps.get(label) ?? 0);
  }

  stepsPerTask(label: string): number {
    return this.steps(label) / this.tasks;
  }

  stepsPerOperation(label: string): number {
    return this.steps(label) / Math.max(1, this.to.operations - this.from.operations);
  }
}

type Quarters = readonly [Stretch, Stretch, Stretch, Stretch];

/** One of so many equal parts of the run, counted from 0. */
function partOf(samples: readonly Sample[], part: number, parts: number): Stretch {
  const boundary = (index: number): Sample => samples[Math.floor((samples.length * index) / parts) - 1] ?? START;
  return new Stretch(boundary(part), boundary(part + 1));
}

function quartersOf(samples: readonly Sample[]): Quarters {
  return [partOf(samples, 0, 4), partOf(samples, 1, 4), partOf(samples, 2, 4), partOf(samples, 3, 4)];
}

function keepsGrowing(quarters: Quarters, label: string): boolean {
  const [first = 0, second = 0, third = 0, last = 0] = quarters.map((quarter) => quarter.stepsPerOperation(label));
  return last >= MIN_STEPS_PER_OPERATION && last >= MIN_STEP_GROWTH * first && third > first && last > second;
}

/** As the work on a table does once that has reached its cap. Retries sway both measures, but in opposite ways. */
function levelsOff(samples: readonly Sample[], [, , third, last]: Quarters, label: string): boolean {
  const [earlier, later] = [partOf(samples, 6, 8).stepsPerTask(label), partOf(samples, 7, 8).stepsPerTask(label)];
  return (
    last.stepsPerTask(label) < MIN_LATE_GROWTH * third.stepsPerTask(label) ||
    last.stepsPerOperation(label) < MIN_LATE_GROWTH * third.stepsPerOperation(label) ||
    Math.abs(later - earlier) < LEVEL_TOLERANCE * earlier
  );
}

/** Finds counted work that grows for each task over the run, to the point where it keeps cores idle. */
export function findDecay({ samples }: Ledger): Finding | undefined {
  if (samples.all.length < MIN_SAMPLES) {
    return undefined;
  }
  const quarters = quartersOf(samples.all);
  const [first, , , last] = quarters;
  const addedCostUs = (label: string): number => last.labelCostPerTaskUs(label) - first.labelCostPerTaskUs(label);
  const [culprit] = [...samples.busyUs.keys()].sort((a, b) => addedCostUs(b) - addedCostUs(a));
  const hasGrown = last.costPerTaskUs >= MIN_COST_GROWTH * first.costPerTaskUs;
  const holdsBackCores = last.idleShare >= MIN_IDLE_SHARE && last.managerShare >= MIN_MANAGER_SHARE;
  if (culprit === undefined || !hasGrown || !holdsBackCores || !keepsGrowing(quarters, culprit)) {
    return undefined;
  }
  if (levelsOff(samples.all, quarters, culprit)) {
    return undefined;
  }
  const stepsPerTask = quarters.map((quarter) => quarter.stepsPerTask(culprit));
  const [earlyCost, lateCost] = [first, last].map((quarter) => formatDuration(quarter.costPerTaskUs));
  const culpritShare = Math.min(1, addedCostUs(culprit) / (last.costPerTaskUs - first.costPerTaskUs));
  return {
    kind: 'decay',
    message: `The manager's time for each task grew from ${earlyCost} to ${lateCost}, because ${culprit} takes ever more steps.`,
    tasks: [],
    evidence: [
      `Steps of ${culprit} for each task, by quarter of the run: ${stepsPerTask.map(formatNumber).join(' → ')}.`,
      `That is ${percent(culpritShare)} of the growth. In the last quarter, cores were ${percent(last.idleShare)} idle while tasks waited.`,
    ],
    details: {
      label: culprit,
      stepsPerTask,
      managerSecondsPerTask: quarters.map((quarter) => toSeconds(quarter.costPerTaskUs)),
      idleShare: last.idleShare,
    },
  };
}

function percent(share: number): string {
  return `${formatNumber(share * 100)}%`;
}
