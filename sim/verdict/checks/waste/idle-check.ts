import type { TaskId, WorkerId } from '../../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../../src/protocol/manager-io.js';
import type { Resources } from '../../../../src/protocol/task.js';
import { fitsWithin } from '../../../../src/protocol/task.js';
import { TaskState } from '../../../../src/protocol/task-state.js';
import { NumberColumn } from '../../../../src/support/columns.js';
import { formatDuration, toSeconds } from '../../../input/text/quantities.js';
import type { SchedulerPolicy } from '../../../scenario/policy.js';
import type { TraceRecord } from '../../../trace/record.js';
import { RecordKind, SUCCESS_CODE } from '../../../trace/record.js';
import type { Ledger } from '../../ledger/ledger.js';
import { describeResources, LoadTable, RESOURCES } from '../load-table.js';
import type { SentAttempts } from '../sent-attempts.js';
import { suitsWorker } from '../suits-worker.js';
import type { Troubles } from '../troubles.js';
import type { Waiting } from './waiting-tasks.js';
import { WaitingTasks } from './waiting-tasks.js';
import type { Waste } from './waste.js';

const REVIEWS_PER_SPELL = 4;
/** Reviews may take this many steps, and so many more for each submission, process and end. Then they are spaced out. */
const FREE_STEPS = 100_000;
const STEPS_PER_OPERATION = 2;

/** A time for which one worker had room for a task that was due. */
interface Spell {
  readonly worker: WorkerId;
  readonly task: TaskId;
  readonly room: Resources;
  readonly fromUs: number;
  untilUs: number;
  lostCoreUs: number;
}

/**
 * Finds room that stays unused beside work that fits in it. It reviews the run in short windows, and counts only what
 * held throughout one: the least room that a worker had, and the tasks that were due from its start.
 */
export class IdleCheck {
  private readonly waiting: WaitingTasks;
  private readonly leastRoom: LoadTable;
  /** Since when the scheduler has counted each worker in. Infinity while it does not. */
  private readonly joinedUs: NumberColumn = new NumberColumn(Infinity);
  private readonly admittedUs: NumberColumn = new NumberColumn(0);
  /** When the scheduler last took a task back from each worker, and when it sent the last that succeeded there. */
  private readonly takenBackUs: NumberColumn = new NumberColumn(-Infinity);
  private readonly provenUs: NumberColumn = new NumberColumn(-Infinity);
  private readonly longSpells: Spell[] = [];
  private spells: Map<WorkerId, Spell> = new Map();
  private windowStartUs: number = 0;
  private steps: number = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly attempts: SentAttempts,
    private readonly troubles: Troubles,
    private readonly policy: SchedulerPolicy,
  ) {
    const { trace, facts } = ledger;
    this.waiting = new WaitingTasks(ledger, attempts, troubles, () => this.restUs);
    this.leastRoom = new LoadTable(facts.workers.map(({ capacity }) => capacity));
    attempts.onRoomTaken = (worker): void => this.leastRoom.lowerTo(attempts.room, worker);
    trace.on(RecordKind.WorkerBelief, (record) => this.beliefChanged(record));
    trace.onCode(RecordKind.Move, TaskState.READY, ({ host, timeUs }) => {
      if (host >= 0) {
        this.takenBackUs.set(host, timeUs);
      }
    });
    trace.on(RecordKind.ProcessEnded, ({ id, host, reason }) => {
      if (reason === SUCCESS_CODE) {
        this.provenUs.set(host, Math.max(this.provenUs.get(host), attempts.sentUs.get(id)));
      }
    });
    trace.onceAfter(0, this.timePassed);
  }

  /** A busy manager starts nothing, and how long it was busy in all is known only at the end. */
  reportTo(waste: Waste): void {
    const { names, samples } = this.ledger;
    this.keepSpells(new Map());
    for (const { worker, task, room, fromUs, untilUs, lostCoreUs } of this.longSpells.splice(0)) {
      if (untilUs - fromUs > this.longestUs + samples.totalBusyUs) {
        const [name, spec] = [names.task(task), this.ledger.spec(task)];
        waste.report('idle-resources', {
          task,
          timeUs: fromUs,
          lostCoreUs,
          message: `${names.host(worker)} had room for at least ${formatDuration(untilUs - fromUs)} while ${name}, or other work that fits, waited.`,
          evidence: [
            `From ${formatDuration(fromUs)}, it had ${describeResources(room, spec)} to spare, and ${name} needs ${describeResources(spec, spec)}.`,
            `The worker was in touch, and no hold or exclusion was reported. The scheduler may leave room unused for ${formatDuration(this.longestUs)}, ${this.policy.maxIdleUs === undefined ? 'unless its policy declares more' : 'which is its maxIdleUs and the time to learn of a lost message'}.`,
          ],
          details: { worker: names.host(worker), idleSeconds: toSeconds(untilUs - fromUs) },
        });
      }
    }
  }

  private get longestUs(): number {
    const { maxIdleUs } = this.policy;
    const { facts } = this.ledger;
    return maxIdleUs === undefined ? facts.idleThresholdUs : (maxIdleUs ?? Infinity) + facts.healingUs;
  }

  /** For how long a task or a worker may be rested after trouble, with no word of it. */
  private get restUs(): number {
    return this.policy.maxIdleUs === undefined ? this.ledger.facts.stallThresholdUs : 0;
  }

  private beliefChanged({ host, code, timeUs }: TraceRecord): void {
    const belief = WORKER_BELIEFS[code];
    const column = belief === 'excluded' || belief === 'readmitted' ? this.admittedUs : this.joinedUs;
    column.set(host, belief === 'joined' || belief === 'readmitted' ? timeUs : Infinity);
  }

  /** Nothing has changed between the window's end and now, so a long silence is one more window. */
  private readonly timePassed = (nowUs: number): void => {
    const windowUs = Math.ceil(this.longestUs / REVIEWS_PER_SPELL);
    if (nowUs >= this.windowStartUs + 2 * windowUs) {
      this.review(this.windowStartUs + windowUs);
    }
    this.review(nowUs);
    this.ledger.trace.onceAfter(nowUs + windowUs, this.timePassed);
  };

  private get stepsLeft(): number {
    return FREE_STEPS + STEPS_PER_OPERATION * this.ledger.tasks.operations - this.steps - this.waiting.steps;
  }

  private review(untilUs: number): void {
    const { occupancy, tasks, facts } = this.ledger;
    const mayBeIdle = occupancy.busyCores < occupancy.upCores && tasks.openCount > 0;
    const spells = new Map<WorkerId, Spell>();
    // A spell that has begun may overdraw, or none could be followed to its end in a large run.
    if (mayBeIdle && this.stepsLeft > (this.spells.size > 0 ? -FREE_STEPS : 0)) {
      this.findSpells(untilUs, spells);
      this.leastRoom.copy(this.attempts.room);
      this.steps += facts.workers.length;
    }
    this.keepSpells(spells);
    this.windowStartUs = untilUs;
  }

  private findSpells(untilUs: number, spells: Map<WorkerId, Spell>): void {
    const { facts } = this.ledger;
    let waiting: Waiting[] | undefined;
    for (let worker = 0; worker < facts.workers.length && this.stepsLeft > -2 * FREE_STEPS; worker++) {
      const openUs = this.leastRoom.coresLeft(worker) > 0 ? this.openSinceUs(worker) : Infinity;
      if (openUs < untilUs) {
        waiting ??= this.waiting.list();
        const due = this.dueFor(worker, waiting);
        if (due !== undefined && due.sinceUs < untilUs) {
          const fromUs = Math.max(openUs, due.sinceUs, this.windowStartUs);
          spells.set(worker, this.extend(worker, due.group, fromUs, untilUs));
        }
      }
    }
  }

  /** Since when nothing has kept work from the worker. After trouble it may be rested, until it has proved itself. */
  private openSinceUs(worker: WorkerId): number {
    const { troubles } = this;
    const troubleUs = Math.max(troubles.losses.of(worker), troubles.failures.of(worker), this.takenBackUs.get(worker));
    const restEndUs = troubleUs + (this.provenUs.get(worker) > troubleUs ? 0 : this.restUs);
    return troubles.isSound(worker)
      ? Math.max(restEndUs, this.joinedUs.get(worker), this.admittedUs.get(worker))
      : Infinity;
  }

  /** Unless the scheduler promises to pass over it, any task that cannot go there may be holding up the rest. */
  private dueFor(worker: WorkerId, waiting: readonly Waiting[]): { group: Waiting; sinceUs: number } | undefined {
    const passesOver = this.policy.workConserving === true;
    const room = this.leastRoom.left(worker);
    let first: Waiting | undefined;
    let allDueUs = 0;
    for (const group of waiting) {
      const { spec, tried, count } = group;
      const fits = spec.workers === 1 && fitsWithin(spec, room) && suitsWorker(this.ledger, spec, worker);
      const dueUs = fits && tried?.includes(worker) !== true ? group.dueUs : Infinity;
      this.steps += 1;
      if (dueUs === Infinity && !passesOver) {
        return undefined;
      }
      allDueUs = Math.max(allDueUs, dueUs);
      first = count > 0 && dueUs < (first?.dueUs ?? Infinity) ? group : first;
    }
    return first && { group: first, sinceUs: passesOver ? first.dueUs : allDueUs };
  }

  /** The tasks that it could have taken count for no other worker. */
  private extend(worker: WorkerId, due: Waiting, fromUs: number, untilUs: number): Spell {
    const room = this.leastRoom.left(worker);
    const earlier = this.spells.get(worker);
    const isNew = earlier?.untilUs !== fromUs;
    const spell = isNew ? { worker, task: due.task, room, fromUs, untilUs, lostCoreUs: 0 } : earlier;
    const taken = Math.min(due.count, timesWithin(due.spec, room));
    due.count -= taken;
    spell.untilUs = untilUs;
    spell.lostCoreUs += taken * due.spec.cores * (untilUs - fromUs);
    return spell;
  }

  private keepSpells(next: Map<WorkerId, Spell>): void {
    for (const [worker, spell] of this.spells) {
      if (next.get(worker) !== spell && spell.untilUs - spell.fromUs > this.longestUs) {
        this.longSpells.push(spell);
      }
    }
    this.spells = next;
  }
}

function timesWithin(need: Resources, room: Resources): number {
  return Math.min(...RESOURCES.map((each) => (need[each] === 0 ? Infinity : Math.floor(room[each] / need[each]))));
}
