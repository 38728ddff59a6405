import { NONE } from '../protocol/ids.js';
import type { Association, PrioritySettings } from './site.js';

/** For a whole exponent. It takes only products, which every JavaScript engine rounds alike. */
export function power(base: number, exponent: number): number {
  let result = 1;
  for (let factor = base, rest = exponent; rest > 0; factor *= factor, rest = Math.floor(rest / 2)) {
    result *= rest % 2 === 1 ? factor : 1;
  }
  return result;
}

const STEPS_PER_HALVING = 1_048_576;
/** A half to the power of one such step. */
const ONE_STEP = 0.999_999_338_963_554_9;

interface Member {
  readonly association: Association;
  /** The nearest above it that has shares of its own. */
  readonly parent: Member | undefined;
  readonly children: Member[];
  /** Of its children. */
  levelShares: number;
  /** For an account, as of the last ranking. */
  usage: number;
  levelFairShare: number;
  factor: number;
}

function sharesOf({ association: { shares } }: Member): number {
  return shares === 'parent' ? 0 : shares;
}

function isUser(member: Member): boolean {
  return member.association.user !== undefined;
}

function byLevelFairShare(a: Member, b: Member): number {
  if (a.levelFairShare === b.levelFairShare) {
    return Number(isUser(b)) - Number(isUser(a));
  }
  return a.levelFairShare < b.levelFairShare ? 1 : -1;
}

/** Turns the usage of associations into fair-share factors, by Fair Tree or by the classic formula. */
export class FairShare {
  private readonly members: Member[] = [];
  private userCount: number = 0;
  private rank: number = 0;
  private unranked: number = 0;

  /** The list may grow. */
  constructor(
    private readonly associations: readonly Association[],
    private readonly settings: PrioritySettings,
  ) {
    this.recalculate();
  }

  /** From 0 to 1, as of the last calculation. */
  factorOf(association: number): number {
    if (association >= this.members.length) {
      this.recalculate();
    }
    return (this.members[association] as Member).factor;
  }

  /** To a user's association. */
  charge(association: number, usage: number): void {
    (this.members[association] as Member).usage += usage;
  }

  decay(factor: number): void {
    for (const member of this.members) {
      member.usage *= factor;
    }
  }

  recalculate(): void {
    while (this.members.length < this.associations.length) {
      this.enrol(this.associations[this.members.length] as Association);
    }
    const root = this.members[0] as Member;
    this.sumUsage(root);
    if (this.settings.flags.includes('NO_FAIR_TREE')) {
      this.applyClassicFormula(root, root, 1, 1);
    } else {
      this.rank = this.unranked = this.userCount;
      this.rankChildren(root, false);
    }
  }

  private enrol(association: Association): void {
    const above = association.parent === NONE ? undefined : this.members[association.parent];
    const parent = above?.association.shares === 'parent' ? (above.parent ?? above) : above;
    const member: Member = {
      association,
      parent,
      children: [],
      levelShares: 0,
      usage: 0,
      levelFairShare: 0,
      factor: 0,
    };
    this.members.push(member);
    this.userCount += Number(isUser(member));
    if (parent !== undefined && (isUser(member) || association.shares !== 'parent')) {
      parent.children.push(member);
      parent.levelShares += sharesOf(member);
    }
  }

  private sumUsage(member: Member): number {
    if (!isUser(member)) {
      member.usage = 0;
      for (const child of member.children) {
        member.usage += this.sumUsage(child);
      }
    }
    return member.usage;
  }

  /** Every user of a better served account ranks below every user of its sibling. Ties share a rank. */
  private rankChildren({ children, levelShares, usage }: Member, isTiedAbove: boolean): void {
    for (const child of children) {
      const shares = sharesOf(child);
      const withoutShares = child.association.shares === 'parent' ? Infinity : 0;
      child.levelFairShare =
        shares === 0 ? withoutShares : shares / levelShares / (usage === 0 ? 0 : child.usage / usage);
    }
    children.sort(byLevelFairShare);
    let previous: Member | undefined;
    for (const child of children) {
      const isTied = previous === undefined ? isTiedAbove : previous.levelFairShare === child.levelFairShare;
      if (isUser(child)) {
        this.rank = isTied ? this.rank : this.unranked;
        child.factor = this.rank / this.userCount;
        this.unranked -= 1;
      } else {
        this.rankChildren(child, isTied);
      }
      previous = child;
    }
  }

  private applyClassicFormula(member: Member, root: Member, shares: number, effectiveUsage: number): void {
    const halvings = effectiveUsage / shares / this.settings.dampening;
    member.factor = shares === 0 ? 0 : power(ONE_STEP, Math.round(halvings * STEPS_PER_HALVING));
    for (const child of member.children) {
      const part = child.association.shares === 'parent' ? 1 : sharesOf(child) / Math.max(1, member.levelShares);
      const usage = root.usage === 0 ? 0 : child.usage / root.usage;
      this.applyClassicFormula(
        child,
        root,
        shares * part,
        member === root ? usage : usage + (effectiveUsage - usage) * part,
      );
    }
  }
}
