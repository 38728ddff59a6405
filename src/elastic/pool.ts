import { NONE } from '../protocol/ids.js';
import { Outbox } from '../support/outbox.js';
import { OutputList } from '../support/output-list.js';
import { FileHoldings } from './file-holdings.js';
import type { Elasticity, PoolInput, PoolMachine, PoolOrder, PoolOutput, PoolSetup } from './io.js';
import type { Member, Phase } from './member.js';
import { workersNeeded } from './packing.js';
import { Roster } from './roster.js';
import { TaskWatch } from './task-watch.js';

/** Fixed workers are paid for anyway, and one that has joined is of use sooner than one that is starting. */
function preference({ elasticity, phase }: Member): number {
  return Number(elasticity !== undefined) + Number(phase === 'starting');
}

/**
 * Asks for the workers that the queue needs beyond those that have room, and releases those that stay idle. It knows
 * only what the manager reports. Its first input must be a review, which adopts each group's minimum.
 */
export class ElasticPool implements PoolMachine {
  private readonly outbox: Outbox<PoolOutput> = new Outbox();
  private readonly roster: Roster;
  private readonly files: FileHoldings;
  private readonly tasks: TaskWatch;
  private isFirstReview: boolean = true;

  constructor(setup: PoolSetup) {
    this.roster = new Roster(setup, this.outbox);
    this.files = new FileHoldings((worker) => this.roster.member(worker).phase === 'joined');
    this.tasks = new TaskWatch(this.roster, this.files, this.outbox);
  }

  step(input: PoolInput, nowUs: number): readonly PoolOutput[] {
    const list = new OutputList<PoolOutput>(nowUs);
    this.outbox.sink = list;
    this.handle(input);
    return list.outputs;
  }

  private handle(input: PoolInput): void {
    const { roster, tasks, files } = this;
    switch (input.kind) {
      case 'moved':
        tasks.moved(input.task, input.spec, input.to, input.worker);
        break;
      case 'dispatched':
        // A manager need not report its beliefs about workers, but it sends work only to those that have joined.
        if (roster.member(input.worker).phase !== 'joined') {
          roster.believe({ kind: 'worker-belief', worker: input.worker, belief: 'joined' });
        }
        tasks.dispatched(input.task, input.spec, roster.member(input.worker), input.cores);
        break;
      case 'backed-off':
        tasks.backedOff(input.task, input.spec, input.untilUs);
        break;
      case 'recovery':
        files.countReader(input.spec, 1);
        break;
      case 'worker-belief':
        roster.believe(input);
        break;
      case 'replica-belief':
        files.believe(input);
        break;
      case 'timer':
        this.outbox.fire(input.timer);
        break;
      case 'review':
        this.review();
    }
  }

  private review(): void {
    const { roster, tasks, files } = this;
    for (const member of roster.lost) {
      this.order('release', member, member.needsRest ? 'resting' : 'spare');
      member.needsRest = false;
    }
    this.keepMinimums(this.isFirstReview ? 'adopt' : 'request');
    this.isFirstReview = false;
    const needed = this.neededWorkers();
    for (const member of needed) {
      if (member.phase === 'spare') {
        this.order('request', member, 'starting');
      }
    }
    for (const member of roster.idleTooLong) {
      const isSurplus = roster.groupOf(member.elasticity as Elasticity).surplus > 0;
      if (isSurplus && !needed.has(member) && !tasks.mayBeSentWork(member) && !files.isNeeded(member.id)) {
        this.order('drain', member, 'leaving');
      }
    }
  }

  private keepMinimums(kind: 'adopt' | 'request'): void {
    for (const { surplus, spares } of this.roster.groups.values()) {
      for (const member of surplus < 0 ? [...spares].slice(0, -surplus) : []) {
        this.order(kind, member, 'starting');
      }
    }
  }

  private neededWorkers(): ReadonlySet<Member> {
    const { open, sparesByGroup: spares, idleTooLong } = this.roster;
    const { demand } = this.tasks;
    if (demand.isEmpty || spares.length + idleTooLong.size === 0) {
      return new Set();
    }
    const preferred = [...open].sort((a, b) => preference(a) - preference(b) || a.id - b.id);
    // A group's minimum is asked for again however often it fails to join, so work must not wait for such a worker.
    const isDoubtful = ({ phase, noShowAtUs, elasticity }: Member): boolean =>
      phase === 'starting' && noShowAtUs !== NONE && this.roster.groupOf(elasticity as Elasticity).surplus <= 0;
    const reliable = preferred.filter((member) => !isDoubtful(member));
    return workersNeeded(demand.widestFirst, [reliable, ...spares, preferred.filter(isDoubtful)]);
  }

  private order(kind: PoolOrder['kind'], member: Member, phase: Phase): void {
    this.roster.enter(member, phase);
    this.outbox.emit({ kind, worker: member.id });
  }
}
