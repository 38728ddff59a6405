import type { WorkerId } from '../../../src/protocol/ids.js';
import { append } from '../../../src/support/maps.js';
import type { Place } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { nearest, suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import type { ConfLine } from './conf-lines.js';
import { hostsOf, type NodeGroup } from './node-groups.js';
import { type Omissions, Settings } from './settings.js';
import { parseHostList } from './values.js';

/** The nodes of a run, which may be more or fewer than the files have, and the lists that name them. */
export class NodeNames {
  /** Both are indexed by `WorkerId`. */
  readonly hosts: string[] = [];
  readonly groups: NodeGroup[] = [];
  private readonly ids: Map<string, WorkerId> = new Map();
  private readonly inFiles: ReadonlySet<string>;
  /** The added nodes, by the node whose partitions they join. */
  private readonly followers: Map<string, WorkerId[]> = new Map();
  private readonly sets: Map<string, WorkerId[]> = new Map();

  constructor(groups: readonly NodeGroup[], workers: readonly { name: string; count: number }[], place: Place) {
    this.inFiles = new Set(groups.flatMap(({ hosts }) => hosts));
    const taken = new Set(this.inFiles);
    const unused = new Map(groups.map((group) => [group.name, group]));
    for (const [position, { name, count }] of workers.entries()) {
      const group = unused.get(name);
      if (group === undefined) {
        const hint = `${suggest(name, [...unused.keys()], 'groups')} The site gives the workers, and "site.nodes" changes them.`;
        throw place.at(position).error(`${quote(name)} is not a group of the site's nodes, or is listed twice`, hint);
      }
      unused.delete(name);
      for (const host of hostsOf(group, count, taken)) {
        if (!this.inFiles.has(host)) {
          append(this.followers, group.model, this.hosts.length);
        }
        this.ids.set(host, this.hosts.length);
        this.hosts.push(host);
        this.groups.push(group);
      }
    }
  }

  isAdded(node: WorkerId): boolean {
    return !this.inFiles.has(this.hosts[node] as string);
  }

  /** The names in a list that neither the files nor the run have. */
  unknownIn(list: string): string[] {
    const unknown: string[] = [];
    this.resolve(list, (host) => {
      if (!this.inFiles.has(host) && !this.ids.has(host)) {
        unknown.push(host);
      }
      return [];
    });
    return unknown;
  }

  defineSets(lines: readonly ConfLine[], omissions: Omissions): void {
    for (const [head, ...rest] of lines) {
      const settings = new Settings(rest, omissions);
      const feature = settings.text('Feature') ?? '';
      const having = [...this.groups.keys()].filter((node) => this.groups[node]?.features.includes(feature));
      this.sets.set(head.value, [...having, ...(settings.get('Nodes', this.members) ?? [])]);
      settings.finish(/^$/);
    }
  }

  /** For a partition, which takes in the nodes that were added. */
  readonly members = (list: string): WorkerId[] =>
    this.resolve(list, (host) => {
      if (!this.inFiles.has(host) && !this.ids.has(host)) {
        const close = nearest(host, [...this.inFiles].slice(0, 10_000));
        const hint = `Define it in a NodeName line, or take it out of this list.${close === undefined ? '' : ` The nearest is ${quote(close)}.`}`;
        throw new InputError(`there is no node ${quote(host)}`, hint);
      }
      return [this.ids.get(host) ?? [], this.followers.get(host) ?? []].flat();
    });

  /** For what happened to particular nodes, some of which may since have been retired. */
  readonly existing = (list: string): WorkerId[] => this.resolve(list, (host) => this.ids.get(host) ?? []);

  private resolve(list: string, idsOf: (host: string) => WorkerId | WorkerId[]): WorkerId[] {
    if (list.toUpperCase() === 'ALL') {
      return [...this.hosts.keys()];
    }
    const hosts = list === '(null)' ? [] : parseHostList(list.trim());
    return [...new Set(hosts.flatMap((host) => this.sets.get(host) ?? idsOf(host)))].sort((a, b) => a - b);
  }
}
