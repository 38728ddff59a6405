import { type FairShare, power } from './fair-share.js';
import type { Run } from './job.js';
import type { PrioritySettings } from './site.js';

const US_PER_SECOND = 1e6;
// biome-ignore lint/suspicious/noApproximativeNumericConstant: Slurm decays usage with this rounded value.
const LN_2 = 0.693;

/** Charges associations for their jobs' billing, once in each period and at a job's end, and lets that decay. */
export class Usage {
  private readonly decayPerSecond: number;

  constructor(
    private readonly fairShare: FairShare,
    { halfLifeUs }: PrioritySettings,
    private chargedUntilUs: number,
  ) {
    this.decayPerSecond = halfLifeUs === 0 ? 1 : Math.max(0, 1 - (LN_2 * US_PER_SECOND) / halfLifeUs);
  }

  closePeriod(runs: readonly Run[], endUs: number): void {
    const periodUs = endUs - this.chargedUntilUs;
    const ofWholePeriod = this.decayedSeconds(periodUs);
    this.fairShare.decay(this.decayOver(periodUs));
    for (const run of runs) {
      this.charge(
        run,
        run.startUs <= this.chargedUntilUs ? ofWholePeriod : this.decayedSeconds(Math.max(0, endUs - run.startUs)),
      );
    }
    this.chargedUntilUs = endUs;
  }

  runEnded(run: Run, nowUs: number): void {
    this.charge(run, this.decayedSeconds(nowUs - Math.max(run.startUs, this.chargedUntilUs)));
  }

  private charge({ job: { owner }, tres }: Run, seconds: number): void {
    this.fairShare.charge(owner.association, seconds * (tres.billing ?? 0) * (owner.qos?.usageFactor ?? 1));
  }

  private decayedSeconds(spanUs: number): number {
    return (spanUs / US_PER_SECOND) * this.decayOver(spanUs);
  }

  private decayOver(spanUs: number): number {
    return power(this.decayPerSecond, Math.round(spanUs / US_PER_SECOND));
  }
}
