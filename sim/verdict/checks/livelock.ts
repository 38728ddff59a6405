import { type FileId, NONE, type TaskId } from '../../../src/protocol/ids.js';
import { isFinal, TaskState } from '../../../src/protocol/task-state.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { counted, formatDuration, listSome, toSeconds } from '../../input/text/quantities.js';
import { isEviction, REASONS, RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { describeFile, describeUnfinished, groupUnfinished } from './evidence.js';
import { type Ending, nameTasks } from './finding.js';
import { RebuildLoopCheck } from './rebuild-loop.js';
import {
  CYCLES_OF_REST,
  CYCLES_TO_GIVE_UP,
  CYCLES_TO_JUDGE,
  CYCLES_TO_STOP,
  describePeriod,
  gapsUs,
  noteCycle,
} from './retry-cycles.js';

const TASKS_SHOWN = 4;

interface Cycles {
  readonly task: TaskId;
  /** Cycles that used up no retry budget, and so could go on for ever. */
  uncounted: number;
  counted: number;
  sinceProgress: number;
  endedTasksAtLastCycle: number;
  readonly triesLeftByReason: Map<number, number>;
  /** The latest returns to READY. */
  readonly timesUs: number[];
  viaRetrieval: boolean;
  worker: number;
  reason: number;
}

/** Finds tasks that keep coming back to READY with nothing counting down, and files that keep being rebuilt. */
export class LivelockCheck {
  private readonly byTask: Map<TaskId, Cycles> = new Map();
  private readonly rebuilds: RebuildLoopCheck;
  private mostCycles: number = 0;
  /** Since when nothing has been due from outside. `NONE` while something is. */
  private calmSinceUs: number = 0;

  constructor(private readonly ledger: Ledger) {
    ledger.trace.onCode(RecordKind.Move, TaskState.READY, (record) => this.madeReady(record));
    ledger.trace.onCode(RecordKind.Move, TaskState.RUNNING, (record) => this.sentAgain(record));
    this.rebuilds = new RebuildLoopCheck(ledger);
  }

  private madeReady(record: TraceRecord): void {
    // A site stops a job so that another can run, and nothing counts that.
    if (isEviction(record.reason)) {
      return;
    }
    if (record.detail > TaskState.READY) {
      this.cycled(record);
    } else if (record.task >= this.ledger.tasks.count && !this.ledger.facts.isFromLog) {
      this.rebuilds.rebuildBegan(record);
    }
  }

  /** A scheduler need not report the READY between two attempts. Beside a running process, it is a speculative copy. */
  private sentAgain(record: TraceRecord): void {
    const { tasks, facts } = this.ledger;
    if (record.detail > TaskState.READY && !facts.isFromLog && tasks.processCounts.get(record.task) === 0) {
      this.cycled(record);
    }
  }

  isHopeless(nowUs: number, expectsEvents: boolean): boolean {
    if (expectsEvents) {
      this.calmSinceUs = NONE;
    } else if (this.calmSinceUs === NONE) {
      this.calmSinceUs = nowUs;
    }
    // A repair or a new worker may break the loop, but needs time to do so.
    const { tasks } = this.ledger;
    const undisturbedUs = expectsEvents
      ? NONE
      : nowUs - Math.max(this.calmSinceUs, tasks.lastEndUs, tasks.firstSubmitUs);
    return this.circlesHopelessly(nowUs, undisturbedUs) || this.rebuilds.isHopeless(nowUs, undisturbedUs);
  }

  finding(ending: Ending): Finding | undefined {
    return this.circlingFinding(ending) ?? this.rebuilds.finding(ending);
  }

  private circlesHopelessly(nowUs: number, undisturbedUs: number): boolean {
    const { tasks, files, facts } = this.ledger;
    if (this.mostCycles >= CYCLES_TO_GIVE_UP) {
      return this.circling(nowUs).length > 0;
    }
    if (this.mostCycles < CYCLES_TO_STOP || undisturbedUs < facts.stallThresholdUs) {
      return false;
    }
    const cycling = [...this.byTask.values()].filter((cycles) => cycles.uncounted >= CYCLES_TO_JUDGE);
    const stuck = this.circling(nowUs).find(
      (cycles) => cycles.endedTasksAtLastCycle === tasks.endedCount && cycles.sinceProgress >= CYCLES_TO_STOP,
    );
    if (stuck === undefined) {
      return false;
    }
    const ownProcesses = cycling.reduce((sum, { task }) => sum + tasks.processCounts.get(task), 0);
    const hasLongStream = [...files.streamsSinceUs.values()].some((sinceUs) => sinceUs < (stuck.timesUs[0] as number));
    return tasks.runningProcesses === ownProcesses && !hasLongStream;
  }

  private circlingFinding({ stoppedBy, nowUs }: Ending): Finding | undefined {
    const circling = stoppedBy === 'drained' ? [] : this.circling(nowUs);
    const worst = circling[0];
    if (worst === undefined) {
      return undefined;
    }
    const ledger = this.ledger;
    const circlingTasks = circling.map(({ task }) => task);
    const tasks = nameTasks(ledger, circlingTasks);
    const cycle = ['READY', 'RUNNING', ...(worst.viaRetrieval ? ['WAITING_RETRIEVAL'] : []), 'READY'];
    const circlingSet = new Set(circlingTasks);
    const others = ledger.tasks.unfinished().filter((task) => !circlingSet.has(task));
    const groups = groupUnfinished(ledger, others);
    const input = this.missingInput(worst);
    const verb = circling.length === 1 ? 'circles' : 'circle';
    return {
      kind: 'livelock',
      message: `${counted(circling.length, 'task')} ${verb} ${cycle.join(' → ')}: ${listSome(tasks, TASKS_SHOWN, circling.length)}.`,
      tasks,
      evidence: [
        ...(ledger.facts.isFromLog ? this.describeLoggedCycles(circling) : this.describeCycles(worst, input)),
        ...(input === NONE ? [] : describeFile(ledger, input)),
        ...(others.length === 0 ? [] : [`Other unfinished tasks: ${describeUnfinished(ledger, others)}.`]),
      ],
      details: {
        count: circling.length,
        cycle,
        circling: circling.slice(0, tasks.length).map((cycles) => this.detailsOf(cycles)),
        hung: nameTasks(ledger, groups.hung),
        neverDispatched: nameTasks(ledger, groups.neverDispatched),
      },
    };
  }

  private cycled({ task, timeUs, host, detail: from, reason, value: triesLeft }: TraceRecord): void {
    const cycles = getOrCreate(this.byTask, task, () => newCycles(task));
    const isCounted = triesLeft >= 0 && triesLeft < (cycles.triesLeftByReason.get(reason) ?? Infinity);
    // A budget that no run could use up is as good as none.
    if (isCounted && Math.min(++cycles.counted, triesLeft) <= CYCLES_TO_GIVE_UP) {
      cycles.triesLeftByReason.set(reason, triesLeft);
      return;
    }
    const endedTasks = this.ledger.tasks.endedCount;
    cycles.uncounted += 1;
    cycles.sinceProgress = cycles.endedTasksAtLastCycle === endedTasks ? cycles.sinceProgress + 1 : 1;
    cycles.endedTasksAtLastCycle = endedTasks;
    cycles.viaRetrieval = from === TaskState.WAITING_RETRIEVAL;
    cycles.worker = host;
    cycles.reason = reason;
    noteCycle(cycles, timeUs);
    this.mostCycles = Math.max(this.mostCycles, cycles.uncounted);
  }

  /** Most cycles first. */
  private circling(nowUs: number): Cycles[] {
    const { tasks, facts } = this.ledger;
    const isCircling = (cycles: Cycles): boolean => {
      if (cycles.uncounted < CYCLES_TO_JUDGE || isFinal(tasks.state(cycles.task))) {
        return false;
      }
      const restUs = nowUs - (cycles.timesUs.at(-1) as number);
      const longestCycleUs = Math.max(...gapsUs(cycles));
      // A log tells of a process only once it has ended.
      const mayRun = facts.isFromLog
        ? tasks.state(cycles.task) > TaskState.READY
        : tasks.processCounts.get(cycles.task) > 0;
      const runsOn = mayRun && restUs > longestCycleUs;
      return restUs <= CYCLES_OF_REST * longestCycleUs && !runsOn;
    };
    return [...this.byTask.values()].filter(isCircling).sort((a, b) => b.uncounted - a.uncounted || a.task - b.task);
  }

  private missingInput({ task, worker }: Cycles): FileId {
    if (this.ledger.facts.isFromLog) {
      return NONE;
    }
    return this.ledger.spec(task).inputs.find((input) => !this.ledger.files.isTrulyOn(input.id, worker))?.id ?? NONE;
  }

  private describeCycles(cycles: Cycles, input: FileId): string[] {
    const names = this.ledger.names;
    const lacks = input === NONE ? '' : `, which lacks its input ${names.file(input)}`;
    const reason = REASONS[cycles.reason] === 'none' ? '' : ` (${REASONS[cycles.reason]})`;
    return [
      `${names.task(cycles.task)} has gone round ${cycles.uncounted} times, every ${describePeriod(cycles)}, and no retry limit counts them.`,
      `It last came back${reason} from ${names.host(cycles.worker)}${lacks}.`,
    ];
  }

  private describeLoggedCycles(circling: readonly Cycles[]): string[] {
    const names = this.ledger.names;
    const { task, worker, reason } = circling[0] as Cycles;
    const why =
      REASONS[reason] === 'forsaken'
        ? 'The worker gave it back, and its attempt number did not rise. The log does not say why; the usual cause is an input that cannot be fetched.'
        : 'The log does not say whether a retry limit would have ended this.';
    return [
      ...circling.slice(0, TASKS_SHOWN).map((cycles) => {
        const lengths = gapsUs(cycles).map(formatDuration).join(', ');
        return `${names.task(cycles.task)} has gone round ${cycles.uncounted} times. Its last cycles took ${lengths}.`;
      }),
      `${names.task(task)} last came back (${REASONS[reason]}) from ${names.host(worker)}. ${why}`,
    ];
  }

  private detailsOf(cycles: Cycles): Record<string, unknown> {
    const names = this.ledger.names;
    const input = this.missingInput(cycles);
    return {
      task: names.task(cycles.task),
      laps: cycles.uncounted,
      lastLapSeconds: gapsUs(cycles).map(toSeconds),
      worker: names.host(cycles.worker),
      reason: REASONS[cycles.reason],
      missingInput: input === NONE ? null : names.file(input),
    };
  }
}

function newCycles(task: TaskId): Cycles {
  return {
    task,
    uncounted: 0,
    counted: 0,
    sinceProgress: 0,
    endedTasksAtLastCycle: 0,
    triesLeftByReason: new Map(),
    timesUs: [],
    viaRetrieval: false,
    worker: NONE,
    reason: 0,
  };
}
