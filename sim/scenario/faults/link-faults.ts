import * as z from 'zod';
import type { Place } from '../../input/data-document.js';
import { bandwidth, names, onDemand, time } from '../../input/fields.js';
import { timing } from './common-keys.js';
import { type Directory, HOSTS, LINKS } from './directory.js';
import type { Route } from './fault.js';
import { areOneHost } from './filter.js';
import { type Aim, aimAt, asOneTarget, type UntimedFault } from './targets.js';

const direction = z.enum(['both', 'in', 'out']);
const route = z.strictObject({
  link: names.optional(),
  direction: direction.optional(),
  between: z.array(names).length(2).optional(),
  from: names.optional(),
  to: names.optional(),
});

export const linkFault = onDemand(() =>
  z.discriminatedUnion('kind', [
    timing.extend({ kind: z.literal('cut'), ...route.shape }),
    timing.extend({ kind: z.literal('partition'), hosts: names }),
    timing.extend({ kind: z.literal('latency'), ...route.shape, add: time.prefault(0), jitter: time.prefault(0) }),
    timing.extend({ kind: z.literal('bandwidth'), link: names, direction: direction.default('both'), bandwidth }),
    timing.extend({
      kind: z.literal('reset'),
      link: route.shape.link,
      between: route.shape.between,
      endpoints: z.enum(['all', 'spare']).default('all'),
    }),
  ]),
);

type RouteKeys = z.output<typeof route>;
type LinkFaultKeys = z.output<typeof linkFault>;

export type LinkEffect =
  | { readonly kind: 'cut' | 'partition'; readonly route: Route }
  | { readonly kind: 'latency'; readonly route: Route; readonly addUs: number; readonly jitterUs: number }
  | { readonly kind: 'bandwidth'; readonly direction: Route['direction']; readonly bytesPerSecond: number }
  | { readonly kind: 'reset'; readonly peers: Route['peers']; readonly endpoints: 'all' | 'spare' };

interface AimedRoute {
  readonly aim: Aim;
  readonly route: Route;
}

interface End {
  readonly names: readonly string[];
  readonly place: Place;
}

function routeBetween(near: End, far: End, direction: Route['direction'], directory: Directory): AimedRoute {
  const target = asOneTarget(directory.find(near.names, HOSTS, near.place));
  const peers = directory.hosts(far.names, HOSTS, far.place);
  if (areOneHost(new Set(target.hosts), peers)) {
    throw far.place.error('both ends are the same host', 'Name two hosts, or use "link" for all the traffic of one.');
  }
  return { aim: { targets: [target], pick: 'each' }, route: { peers, direction } };
}

function checkOneForm(keys: RouteKeys, place: Place): void {
  const given = (['link', 'between', 'from', 'to'] as const).filter((key) => keys[key] !== undefined);
  const [first, second] = given;
  if (first !== 'from' && second !== undefined) {
    throw place.at(second).error(`"${second}" cannot stand beside "${first}"`, 'Keep one, or write two faults.');
  }
  if ((first === 'from' || first === 'to') && second === undefined) {
    const direction = first === 'from' ? 'out' : 'in';
    const hint = `Give both, or write "link" with "direction: ${direction}".`;
    throw place.at(first).error('"from" and "to" go together', hint);
  }
  if (keys.direction !== undefined && keys.link === undefined) {
    const hint = '"between" is two-way, and "from" with "to" is one-way.';
    throw place.at('direction').error('"direction" has no meaning without "link"', hint);
  }
}

function routeOf(keys: RouteKeys & Pick<LinkFaultKeys, 'kind'>, directory: Directory, place: Place): AimedRoute {
  checkOneForm(keys, place);
  const { link, between, from, to } = keys;
  if (link !== undefined) {
    const route = { peers: undefined, direction: keys.direction ?? 'both' };
    return { aim: aimAt(link, LINKS, directory, place.at('link')), route };
  }
  if (between !== undefined) {
    const endAt = (position: number): End => ({ names: between[position] ?? [], place: place.at('between', position) });
    return routeBetween(endAt(0), endAt(1), 'both', directory);
  }
  if (from !== undefined && to !== undefined) {
    const sender = { names: from, place: place.at('from') };
    return routeBetween(sender, { names: to, place: place.at('to') }, 'out', directory);
  }
  const choices = keys.kind === 'reset' ? '"link" or "between"' : '"link", "between", or "from" and "to"';
  throw place.error(`nothing says which link this ${keys.kind} fault applies to`, `Add ${choices}.`);
}

function buildPartition(names: readonly string[], directory: Directory, place: Place): UntimedFault {
  const target = asOneTarget(directory.find(names, HOSTS, place));
  if (target.hosts.length > directory.cluster.workers.length) {
    throw place.error('no host is left on the other side of this partition', 'List only the hosts of one side.');
  }
  const route: Route = { peers: undefined, direction: 'both' };
  return { targets: [target], pick: 'each', effect: { kind: 'partition', route } };
}

export function buildLinkFault(keys: LinkFaultKeys, directory: Directory, place: Place): UntimedFault {
  if (keys.kind === 'partition') {
    return buildPartition(keys.hosts, directory, place.at('hosts'));
  }
  const { aim, route } = routeOf(keys, directory, place);
  switch (keys.kind) {
    case 'cut':
      return { effect: { kind: keys.kind, route }, ...aim };
    case 'latency':
      if (keys.add === 0 && keys.jitter === 0) {
        throw place.error('this latency fault adds no time', 'Give "add", "jitter" or both.');
      }
      return { effect: { kind: keys.kind, route, addUs: keys.add, jitterUs: keys.jitter }, ...aim };
    case 'bandwidth':
      if (keys.bandwidth === Infinity) {
        throw place.at('bandwidth').error('an unlimited bandwidth lowers nothing', 'Write, for example, 10MB/s.');
      }
      return { effect: { kind: keys.kind, direction: route.direction, bytesPerSecond: keys.bandwidth }, ...aim };
    case 'reset':
      return { effect: { kind: keys.kind, peers: route.peers, endpoints: keys.endpoints }, ...aim };
  }
}
