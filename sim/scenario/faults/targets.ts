import { NONE } from '../../../src/protocol/ids.js';
import type { Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import { type Directory, type Named, RACKS, type Scope } from './directory.js';
import type { Fault, Target } from './fault.js';

export type Aim = Pick<Fault, 'targets' | 'pick'>;

/** A fault without its timing. */
export type UntimedFault = Aim & Pick<Fault, 'effect'>;

export const AT_NO_HOST: Aim = { targets: [{ hosts: [], rack: NONE }], pick: 'each' };

const PICKS = ['any', 'trigger'] as const;

/** A rack is one target, and a group is one for each of its workers. What is named twice counts once. */
function separately(found: readonly Named[]): Target[] {
  const racks = new Set(found.filter(({ sort }) => sort === 'rack'));
  const hosts = new Set(found.filter(({ sort }) => sort !== 'rack').flatMap((named) => named.hosts));
  return [
    ...[...racks].map((named) => ({ hosts: named.hosts, rack: named.rack })),
    ...[...hosts].map((host) => ({ hosts: [host], rack: NONE })),
  ];
}

export function asOneTarget(found: readonly Named[]): Target {
  const hosts = [...new Set(found.flatMap((named) => named.hosts))];
  return { hosts, rack: found.length === 1 ? (found[0]?.rack ?? NONE) : NONE };
}

/** For the keys `worker`, `rack` and `link`. */
export function aimAt(names: readonly string[], scope: Scope, directory: Directory, place: Place): Aim {
  const pick = PICKS.find((word) => names.includes(word));
  if (pick !== undefined && names.length > 1) {
    throw place.error(`${quote(pick)} cannot stand in a list`, 'Give it alone, or name each one.');
  }
  const { racks } = directory.cluster;
  const everyName = scope === RACKS && racks.length > 0 ? racks.map(({ name }) => name) : ['all'];
  const isEvery = pick !== undefined || (scope === RACKS && names.length === 1 && names[0] === 'all');
  const found = directory.find(isEvery ? everyName : names, scope, place, PICKS);
  return { targets: separately(found), pick: pick ?? 'each' };
}
