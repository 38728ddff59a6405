import type { TaskId, WorkerId } from '../protocol/ids.js';
import type { PendingReason } from '../protocol/pending-reasons.js';
import { plannedUs, type TaskSpec } from '../protocol/task.js';
import type { NodeSet } from '../support/node-set.js';
import { Admission } from './admission.js';
import { Backfill } from './backfill.js';
import { Calendar } from './calendar.js';
import type { Cluster, StartResult } from './cluster.js';
import { Directory, standingReason } from './directory.js';
import { END_CHECK_US, Evictions } from './evictions.js';
import type { ControllerHost } from './host.js';
import type { Job, Placement, Run, Share } from './job.js';
import { LONGEST_PLAN_US } from './limits.js';
import { MainLoop } from './main-loop.js';
import { Alarm, Pacing } from './pacing.js';
import { PendingJobs } from './pending-jobs.js';
import { Preemption } from './preemption.js';
import { Ranking } from './ranking.js';
import { Room } from './room.js';
import { RunningJobs } from './running-jobs.js';
import { Selection } from './selection.js';
import { allocatedTres, Shapes } from './shapes.js';
import type { Site } from './site.js';

/** Takes a Slurm site's jobs from submission to their nodes. */
export class Controller implements Cluster {
  readonly pending: PendingJobs;
  readonly running: RunningJobs;
  readonly room: Room;
  readonly calendar: Calendar;
  readonly admission: Admission = new Admission();
  private readonly selection: Selection;
  readonly preemption: Preemption;
  private readonly directory: Directory;
  private readonly shapes: Shapes;
  private readonly ranking: Ranking;
  private readonly pacing: Pacing;
  private readonly periodAlarm: Alarm;
  private readonly calendarAlarm: Alarm;
  private readonly evictions: Evictions;
  private readonly jobs: Map<TaskId, Job> = new Map();
  /** Turned away by a limit on submissions. Their users submit them again as soon as there is room. */
  private readonly refused: Set<Job> = new Set();
  private readonly startedInPass: Job[] = [];

  constructor(
    readonly site: Site,
    private readonly host: ControllerHost,
  ) {
    this.pending = new PendingJobs(site);
    this.running = new RunningJobs(site.nodes.length);
    this.room = new Room(site);
    this.calendar = new Calendar(site);
    this.selection = new Selection(site, this.room);
    this.preemption = new Preemption(site, this.running, this.room, this.selection);
    this.directory = new Directory(site);
    this.shapes = new Shapes(site);
    const [mainLoop, backfill] = [new MainLoop(this), new Backfill(this)];
    this.pacing = new Pacing(site, host, {
      mainPass: (depth): void => this.pass(() => mainLoop.pass(depth)),
      backfillCycle: (): void => this.pass(() => backfill.cycle()),
      hasPendingJobs: (): boolean => this.pending.jobs.length > 0,
    });
    this.ranking = new Ranking(this, this.directory, this.pacing.drawUs(site.priority.periodUs));
    this.evictions = new Evictions(this, host, this.pacing.drawUs(END_CHECK_US), () => this.acceptRefused());
    this.periodAlarm = new Alarm(host.clock, () => this.pacing.changed());
    this.calendarAlarm = new Alarm(host.clock, () => this.followCalendar());
  }

  get nowUs(): number {
    return this.host.clock.nowUs;
  }

  submit(task: TaskId, spec: TaskSpec, order: number): void {
    const job = this.register(task, spec, order);
    const standing = standingReason(job.owner, job.shape.tres, job.plannedUs);
    const reason = standing ?? this.admission.reasonToRefuse(job);
    if (reason === undefined) {
      this.accept(job);
      return;
    }
    this.setReason(job, reason);
    if (standing === undefined) {
      this.refused.add(job);
    } else {
      this.jobs.delete(task);
    }
  }

  /** For a job that was running before the controller started. */
  adopt(task: TaskId, spec: TaskSpec, order: number, shares: readonly Share[], startUs: number): void {
    const job = this.register(task, spec, order);
    this.admission.countSubmitted(job, 1);
    this.begin(job, shares, startUs);
  }

  /** The job has stopped running, or has left the queue. */
  remove(task: TaskId): void {
    const job = this.jobs.get(task);
    if (job === undefined) {
      return;
    }
    this.ranking.catchUp();
    this.jobs.delete(task);
    if (this.refused.delete(job)) {
      return;
    }
    if (job.run === undefined) {
      this.pending.remove(job);
    } else {
      this.finish(job.run);
    }
    this.admission.countSubmitted(job, -1);
    if (job !== this.evictions.current) {
      this.acceptRefused();
    }
    this.pacing.released();
  }

  nodesChanged(isConnected: (node: WorkerId) => boolean): void {
    this.calendar.setConnected(isConnected);
    this.pacing.released();
  }

  place(job: Job, allowed: NodeSet): Placement | undefined {
    const shares = this.selection.choose(job, allowed);
    return shares === undefined ? this.preemption.displace(job, allowed, this.nowUs) : { shares, victims: [] };
  }

  start(job: Job, placement: Placement | undefined): StartResult {
    const shares = placement?.shares;
    const tres = shares === undefined ? job.shape.tres : allocatedTres(job, shares, this.site);
    const limit = this.admission.reasonToHoldWith(job, tres, shares);
    if (limit !== undefined) {
      this.setReason(job, limit);
      return 'limited';
    }
    if (placement === undefined) {
      return 'busy';
    }
    if (placement.victims.length > 0) {
      this.preempt(job, placement.victims);
      return 'busy';
    }
    this.begin(job, placement.shares, this.nowUs);
    this.startedInPass.push(job);
    this.host.launch(job.task, placement.shares);
    return 'started';
  }

  setReason(job: Job, reason: PendingReason): void {
    if (job.reason !== reason) {
      job.reason = reason;
      this.host.reportReason(job.task, reason);
    }
  }

  private register(task: TaskId, spec: TaskSpec, order: number): Job {
    this.ranking.catchUp();
    const owner = this.directory.ownerOf(spec.pool, spec.site);
    const shape = this.shapes.of(spec, owner);
    const limitUs = Math.min(plannedUs(spec), owner.maxTimeUs, LONGEST_PLAN_US);
    const job: Job = {
      task,
      order,
      owner,
      shape,
      plannedUs: limitUs,
      fixedPriority: this.ranking.priority.fixedPart(owner, shape.tres, limitUs),
      priority: 0,
      submitUs: this.nowUs,
      eligibleUs: this.nowUs,
      preemptedOthersUs: -Infinity,
      reason: undefined,
      run: undefined,
    };
    job.priority = this.ranking.priorityAt(job, this.nowUs);
    this.jobs.set(task, job);
    return job;
  }

  private accept(job: Job): void {
    job.submitUs = job.eligibleUs = this.nowUs;
    const evicted = this.evictions.current;
    if (job.task === evicted?.task) {
      const { requeueDelayUs } = this.site.preemption;
      job.priority = evicted.priority;
      job.eligibleUs += requeueDelayUs;
      this.setReason(job, 'BeginTime');
      this.host.clock.after(requeueDelayUs, () => this.pacing.changed());
    }
    this.admission.countSubmitted(job, 1);
    this.pending.add(job);
    this.pacing.submitted();
  }

  private acceptRefused(): void {
    for (const job of this.refused) {
      if (this.admission.reasonToRefuse(job) === undefined) {
        this.refused.delete(job);
        this.accept(job);
      }
    }
  }

  private begin(job: Job, shares: readonly Share[], startUs: number): void {
    const tres = allocatedTres(job, shares, this.site);
    job.run = { job, shares, tres, startUs, endUs: startUs + job.plannedUs, isPreempted: false };
    this.room.take(shares);
    this.running.add(job.run);
    this.admission.countRunning(job.run, 1);
    const exemptUs = this.preemption.exemptUsOf(job.owner);
    if (exemptUs > 0) {
      this.host.clock.after(exemptUs, () => this.pacing.changed());
    }
  }

  private finish(run: Run): void {
    run.job.run = undefined;
    this.room.release(run.shares);
    this.running.remove(run);
    this.admission.countRunning(run, -1);
    this.ranking.runEnded(run);
  }

  private pass(loop: () => void): void {
    this.ranking.catchUp();
    if (this.calendar.nextChangeUs <= this.nowUs) {
      this.followCalendar();
    }
    loop();
    if (this.startedInPass.length > 0) {
      for (const job of this.startedInPass.splice(0)) {
        this.pending.remove(job);
      }
      this.pacing.changed();
    }
    this.evictions.stopMarked();
    // With nothing running, a new order of the queue lets no job start, and timers would only keep a stuck run going.
    if (this.pending.jobs.length > 0 && this.running.byEnd.length > 0) {
      this.periodAlarm.setBy(this.ranking.nextPeriodUs);
    }
    if (this.jobs.size > 0) {
      this.calendarAlarm.setBy(this.calendar.nextChangeUs);
    }
  }

  private preempt(job: Job, victims: readonly Run[]): void {
    if (this.nowUs < job.preemptedOthersUs + this.site.preemption.retryUs) {
      this.periodAlarm.setBy(job.preemptedOthersUs + this.site.preemption.retryUs);
      return;
    }
    job.preemptedOthersUs = this.nowUs;
    this.evictions.mark(victims);
  }

  private followCalendar(): void {
    this.evictions.outagesBegan(this.calendar.advanceTo(this.nowUs));
    if (this.jobs.size > 0) {
      this.calendarAlarm.setBy(this.calendar.nextChangeUs);
    }
    this.pacing.changed();
  }
}
