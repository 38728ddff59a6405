import type { WorkerId } from '../protocol/ids.js';
import { hasFeatures, type TaskSpec } from '../protocol/task.js';
import { getOrCreate } from '../support/maps.js';
import { NodeSet } from '../support/node-set.js';
import { demandOf, supplyWhenIdle } from './demand.js';
import type { Partition, Site, SiteNode } from './site.js';

/** The nodes of a partition that are alike. */
interface NodeKind {
  readonly node: SiteNode;
  readonly members: WorkerId[];
  readonly set: NodeSet;
}

/** `supply` is what each of them gives towards one job when it is idle. */
export interface SuitedKind extends NodeKind {
  readonly supply: number;
}

/** A log has many different requests, and a site few kinds of node. */
export class NodeKinds {
  private readonly byPartition: Map<Partition, NodeKind[]> = new Map();

  constructor(private readonly site: Site) {}

  of(partition: Partition): readonly NodeKind[] {
    return getOrCreate(this.byPartition, partition, () => {
      const { nodes } = this.site;
      const kinds = new Map<string, NodeKind>();
      for (const member of partition.nodes) {
        const node = nodes[member] as SiteNode;
        const kind = getOrCreate(
          kinds,
          JSON.stringify(node),
          (): NodeKind => ({ node, members: [], set: new NodeSet(nodes.length) }),
        );
        kind.members.push(member);
        kind.set.add(member);
      }
      return [...kinds.values()];
    });
  }

  /** Those with the features, a type of GPU that it asks for, and room for a share of the job. */
  suitedTo(spec: TaskSpec, partition: Partition): SuitedKind[] {
    const demand = demandOf(spec, partition);
    const types = spec.site?.gpuTypes ?? [];
    return this.of(partition).flatMap(({ node, members, set }) => {
      const hasType = types.length === 0 || types.some((type) => node.gpuTypes.includes(type));
      const supply = hasType && hasFeatures(spec.features, node.features) ? supplyWhenIdle(demand, node, this.site) : 0;
      return supply === 0 ? [] : { node, members, set, supply };
    });
  }

  /** Whether the job fits the partition's usable nodes when they are idle. */
  couldRun(spec: TaskSpec, partition: Partition, isUsable?: (node: WorkerId) => boolean): boolean {
    const supplies = this.suitedTo(spec, partition).map(
      ({ members, supply }) => supply * (isUsable === undefined ? members : members.filter(isUsable)).length,
    );
    return supplies.reduce((sum, supply) => sum + supply, 0) >= demandOf(spec, partition).needed;
  }
}
