import type { TaskId } from '../../../src/protocol/ids.js';
import { TaskState } from '../../../src/protocol/task-state.js';
import { append } from '../../../src/support/maps.js';
import { counted, formatCount, formatDuration, listSome, toSeconds } from '../../input/text/quantities.js';
import type { HostedSystemName } from '../../scenario/system.js';
import { RecordKind } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Finding } from '../result.js';
import { describeTask, describeUnfinished, groupUnfinished } from './evidence.js';
import { Feasibility, type Prospect } from './feasibility.js';
import { type Ending, nameTasks } from './finding.js';
import { describeRoom } from './room-evidence.js';
import type { SentAttempts } from './sent-attempts.js';
import { siteLimitsOf } from './site-limits.js';

/** Polls keep a stalled run busy. It is stopped after this many idle events, if they span a day. */
const IDLE_EVENTS_TO_STOP = 10_000;
const ONE_DAY_US = 86_400_000_000;
/** With this many, they need only outlast the scheduler's timeouts. */
const IDLE_EVENTS_TO_GIVE_UP = 2_000_000;

const BLOCKED_BECAUSE: Readonly<Partial<Record<Prospect, string>>> = {
  'no-manager': 'the manager is down or paused for good, and nothing else can see to',
  'no-worker': 'no worker that is left can run',
  'site-limit': "the site's limits never let Slurm start",
  'no-channel': 'the batch client can open no channel to the cluster for',
  'broken-dependency': 'a dependency can never hold for',
  'lost-input': 'an input is lost, and no worker that is left can recompute it, for',
};

const LIMIT_NAMES: Readonly<Partial<Record<Ending['stoppedBy'], string>>> = {
  'time-limit': 'limits.time',
  'event-limit': 'limits.events',
};

const THRESHOLD_SOURCES: Readonly<Record<HostedSystemName, string>> = {
  custom:
    "twice the system's longest_timeout (longestTimeoutMs in JavaScript). Raise that if it may rightly wait longer",
  dask: "twice the longest of Dask's worker-ttl, connect and tcp timeouts, and two minutes",
};

/** Judges a run that ends with work left: was it stalled, blocked, or merely cut short? */
export class StandstillCheck {
  private idleSinceUs: number = 0;
  private idleSinceEvent: number = 0;

  /** When something was last due from outside, or a message that a fault made very late. */
  private lastExpectedUs: number = 0;
  private wasExpecting: boolean = false;

  constructor(
    private readonly ledger: Ledger,
    private readonly attempts: SentAttempts | undefined,
  ) {
    ledger.trace.on(RecordKind.Fault, ({ timeUs, value: arrivesUs }) => {
      if (arrivesUs - timeUs > ledger.facts.stallThresholdUs / 4) {
        this.lastExpectedUs = Math.max(this.lastExpectedUs, arrivesUs);
      }
    });
  }

  isHopeless(nowUs: number, eventCount: number, expectsEvents: boolean): boolean {
    const quietUs = expectsEvents ? 0 : this.quietUs(nowUs);
    if (this.ledger.facts.waived !== undefined) {
      // The system has declared its longest timeout, so nothing is gained by waiting longer.
      this.lastExpectedUs = Math.max(this.lastExpectedUs, expectsEvents || this.wasExpecting ? nowUs : 0);
      this.wasExpecting = expectsEvents;
      return Math.min(quietUs, nowUs - this.lastExpectedUs) >= this.ledger.facts.stallThresholdUs;
    }
    if (quietUs === 0 || nowUs - quietUs !== this.idleSinceUs) {
      this.idleSinceUs = nowUs - quietUs;
      this.idleSinceEvent = eventCount;
    }
    const idleEvents = eventCount - this.idleSinceEvent;
    const neededEvents = quietUs >= ONE_DAY_US ? IDLE_EVENTS_TO_STOP : IDLE_EVENTS_TO_GIVE_UP;
    return quietUs >= this.ledger.facts.stallThresholdUs && idleEvents >= neededEvents;
  }

  /** For a run that has unfinished tasks, none of which is circling. */
  finding(ending: Ending): Finding {
    const { stoppedBy, nowUs, expectsEvents } = ending;
    const wasCutShort = stoppedBy === 'time-limit' || stoppedBy === 'event-limit';
    const unfinished = this.ledger.tasks.unfinished();
    const awaitsNodes = siteLimitsOf(this.ledger)?.isWaitingForNodes(nowUs) === true;
    if (wasCutShort && (expectsEvents || awaitsNodes || this.quietUs(nowUs) < this.ledger.facts.stallThresholdUs)) {
      return this.inconclusive(ending, unfinished);
    }
    const feasibility = new Feasibility(this.ledger, stoppedBy === 'drained' ? Infinity : nowUs);
    const byProspect = new Map<Prospect, TaskId[]>();
    for (const task of unfinished) {
      append(byProspect, feasibility.prospectOf(task), task);
    }
    const couldRun = byProspect.get('could-run');
    if (couldRun !== undefined || stoppedBy === 'instant-limit') {
      return this.stall(ending, feasibility, couldRun ?? unfinished, unfinished);
    }
    return this.blocked(nowUs, feasibility, byProspect, unfinished);
  }

  /** How long nothing has run, moved or been promised to. */
  private quietUs(nowUs: number): number {
    const { tasks, files, workers } = this.ledger;
    const frozen = [...workers.paused].reduce((sum, worker) => sum + tasks.processCountsByWorker.get(worker), 0);
    if (tasks.runningProcesses > frozen || files.streamsSinceUs.size > 0) {
      return 0;
    }
    return Math.max(0, nowUs - Math.max(tasks.lastActivityUs, tasks.lastHoldEndUs, files.lastActivityUs));
  }

  private stall(
    { stoppedBy, nowUs }: Ending,
    feasibility: Feasibility,
    stalled: readonly TaskId[],
    unfinished: readonly TaskId[],
  ): Finding {
    const ledger = this.ledger;
    const tasks = nameTasks(ledger, stalled);
    const groups = groupUnfinished(ledger, unfinished);
    const { hung, awaitingRetrieval } = groupUnfinished(ledger, stalled);
    const example = hung[0] ?? awaitingRetrieval[0] ?? stalled[0];
    const usable = [...ledger.facts.workers.keys()].filter((worker) => feasibility.isUsable(worker));
    const { site, hostedSystem, stallThresholdUs } = ledger.facts;
    // At a site, room alone does not let a job start. A hosted system may have placed the task already.
    const ready =
      site === undefined && hostedSystem === undefined
        ? stalled.find((task) => ledger.tasks.state(task) === TaskState.READY)
        : undefined;
    const freeCores = usable
      .filter((worker) => ledger.workers.isUp(worker))
      .reduce(
        (sum, worker) =>
          sum + (ledger.facts.workers[worker]?.capacity.cores ?? 0) - (this.attempts?.busyCores.get(worker) ?? 0),
        0,
      );
    const since = formatDuration(ledger.tasks.lastActivityUs);
    const symptoms: Partial<Record<Ending['stoppedBy'], string>> = {
      drained: `No task has moved since ${since}, and no message or timer is pending.`,
      'instant-limit': `At ${formatDuration(nowUs)} the scheduler spins: events go on, but the clock stands still.`,
    };
    const symptom = symptoms[stoppedBy] ?? `No task has moved from ${since} to ${formatDuration(nowUs)}.`;
    return {
      kind: 'stall',
      message: `${counted(stalled.length, 'task')} could go on, but nothing under way will advance the run: ${listSome(tasks, 4, stalled.length)}.`,
      tasks,
      evidence: [
        `${symptom} ${counted(freeCores, 'core is', 'cores are')} idle and within reach.`,
        ...(example === undefined ? [] : describeTask(ledger, example, nowUs)),
        ...(ready === undefined || this.attempts === undefined
          ? []
          : describeRoom(ledger, this.attempts, ready, usable)),
        `Unfinished tasks: ${describeUnfinished(ledger, unfinished)}.`,
        ...(hostedSystem === undefined || stoppedBy in symptoms
          ? []
          : [`The stall threshold is ${formatDuration(stallThresholdUs)}: ${THRESHOLD_SOURCES[hostedSystem]}.`]),
      ],
      details: {
        count: stalled.length,
        hung: nameTasks(ledger, groups.hung),
        neverDispatched: nameTasks(ledger, groups.neverDispatched),
        state: example === undefined ? null : TaskState[ledger.tasks.state(example)],
        spins: stoppedBy === 'instant-limit',
      },
    };
  }

  private blocked(
    nowUs: number,
    feasibility: Feasibility,
    byProspect: ReadonlyMap<Prospect, TaskId[]>,
    unfinished: readonly TaskId[],
  ): Finding {
    const ledger = this.ledger;
    const causes = [...byProspect].filter(([prospect]) => prospect !== 'follows');
    const roots = causes.flatMap(([, tasks]) => tasks);
    const usable = ledger.facts.workers.filter((_, worker) => feasibility.isUsable(worker)).length;
    const clauses = causes.map(([prospect, tasks]) => {
      return `${BLOCKED_BECAUSE[prospect]} ${listSome(nameTasks(ledger, tasks), 4, tasks.length)}`;
    });
    const because = clauses.length === 0 ? 'the tasks wait for others that are never submitted' : clauses.join('; ');
    return {
      kind: 'blocked',
      message: `No scheduler could finish the run: ${because}.`,
      tasks: nameTasks(ledger, roots.length === 0 ? unfinished : roots),
      evidence: [
        `Workers that are up and within reach: ${formatCount(usable)} of ${formatCount(ledger.facts.workers.length)}.`,
        ...(roots[0] === undefined ? [] : describeTask(ledger, roots[0], nowUs)),
      ],
      details: Object.fromEntries([...byProspect].map(([prospect, tasks]) => [prospect, tasks.length])),
    };
  }

  private inconclusive({ stoppedBy, nowUs }: Ending, unfinished: readonly TaskId[]): Finding {
    const ledger = this.ledger;
    const unsubmitted = ledger.tasks.count - ledger.tasks.submittedCount;
    const limit = LIMIT_NAMES[stoppedBy];
    return {
      kind: 'inconclusive',
      message: `The run reached ${limit} at ${formatDuration(nowUs)} while work was still under way. Raise it to see the end.`,
      tasks: nameTasks(ledger, unfinished),
      evidence: [
        ...(unfinished.length === 0 ? [] : [`Unfinished tasks: ${describeUnfinished(ledger, unfinished)}.`]),
        ...(unsubmitted === 0 ? [] : [`Not submitted yet: ${counted(unsubmitted, 'task')}.`]),
      ],
      details: { limit, atSeconds: toSeconds(nowUs) },
    };
  }
}
