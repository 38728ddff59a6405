import type { BatchesPlan } from '../../scenario/workload/workload.js';
import type { DriverSurroundings, PlanDriver } from './plan-driver.js';

/** Submits each batch when the last has ended. */
export class BatchesDriver implements PlanDriver {
  private ended: number = 0;

  constructor(
    private readonly world: Pick<DriverSurroundings, 'engine' | 'external' | 'client'>,
    private readonly plan: BatchesPlan,
  ) {}

  start(): void {
    this.submitNextAt(this.plan.atUs);
  }

  taskEnded(): void {
    this.ended += 1;
    if (this.ended % this.plan.size === 0 && this.ended < this.plan.taskCount) {
      this.submitNextAt(this.world.engine.nowUs);
    }
  }

  private submitNextAt(atUs: number): void {
    const first = this.plan.first + this.ended;
    this.world.external.at(atUs, () => this.world.client.submit(first, this.plan.size));
  }
}
