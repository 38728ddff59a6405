import type { Owner } from './directory.js';
import { US_PER_MINUTE } from './limits.js';
import type { Partition, Site, Tres } from './site.js';
import { tresOfPartition } from './tres.js';

const HIGHEST_PRIORITY = 0xffff_ffff;

function largest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 1);
}

/** The multifactor plugin's weighted sum. */
export class Priority {
  private readonly clusterCores: number;
  /** What each kind of factor is divided by. */
  private readonly scales: Readonly<Record<'association' | 'partition' | 'qos', number>>;
  private readonly partitionTres: ReadonlyMap<Partition, Tres>;

  constructor(private readonly site: Site) {
    const scale = (flag: string, values: readonly number[]): number => (this.isNormalised(flag) ? largest(values) : 1);
    this.clusterCores = site.nodes.reduce((sum, { cores }) => sum + cores, 0);
    this.partitionTres = new Map(site.partitions.map((partition) => [partition, tresOfPartition(partition, site)]));
    this.scales = {
      association: scale(
        'NO_NORMAL_ASSOC',
        site.associations.map(({ priority }) => priority),
      ),
      partition: scale(
        'NO_NORMAL_PART',
        site.partitions.map(({ jobFactor }) => jobFactor),
      ),
      qos: scale(
        'NO_NORMAL_QOS',
        site.qoses.map(({ priority }) => priority),
      ),
    };
  }

  /** The terms that stay the same while a job waits. */
  fixedPart({ association, partition, qos }: Owner, tres: Tres, limitUs: number): number {
    const { scales, site } = this;
    const { weights } = site.priority;
    return (
      (weights.association * (site.associations[association]?.priority ?? 0)) / scales.association +
      weights.jobSize * Math.min(1, Math.max(0, this.sizeFactor(tres, limitUs))) +
      (weights.partition * partition.jobFactor) / scales.partition +
      (weights.qos * (qos?.priority ?? 0)) / scales.qos +
      this.tresPart(partition, tres)
    );
  }

  total(fixedPart: number, ageUs: number, fairShareFactor: number): number {
    const { weights, maxAgeUs } = this.site.priority;
    const ageFactor = ageUs >= maxAgeUs ? 1 : Math.max(0, ageUs) / maxAgeUs;
    const sum = weights.age * ageFactor + weights.fairShare * fairShareFactor + fixedPart;
    return Math.min(HIGHEST_PRIORITY, Math.max(1, Math.floor(sum)));
  }

  private sizeFactor({ cpu = 0, node = 1 }: Tres, limitUs: number): number {
    const { nodes, priority } = this.site;
    const [ofNodes, ofCores] = [node / nodes.length, cpu / this.clusterCores];
    const factor = priority.flags.includes('SMALL_RELATIVE_TO_TIME')
      ? Math.max(ofNodes, ofCores) / (limitUs / US_PER_MINUTE)
      : (ofNodes + ofCores) / 2;
    return priority.favorsSmall ? 1 - factor : factor;
  }

  private tresPart(partition: Partition, tres: Tres): number {
    const whole = this.isNormalised('NO_NORMAL_TRES') ? this.partitionTres.get(partition) : undefined;
    return Object.entries(this.site.priority.tresWeights).reduce((sum, [name, weight]) => {
      const scale = whole === undefined ? 1 : (whole[name] ?? 0);
      return sum + (scale === 0 ? 0 : (weight * (tres[name] ?? 0)) / scale);
    }, 0);
  }

  private isNormalised(flag: string): boolean {
    return !this.site.priority.flags.some((set) => set === flag || set === 'NO_NORMAL_ALL');
  }
}
