import { InputError } from '../../input/input-error.js';
import type { LinkId } from './flow-network.js';

type Id = string | number;

/** Links, and flows over them, in seconds, bytes and bytes per second. Other keys are ignored. */
export interface FlowProblem {
  /** A link is one-way. Its latency defaults to 0. */
  readonly links: readonly { readonly id: Id; readonly bandwidth: number; readonly latency?: number }[];
  /** A route lists link ids. The start defaults to 0. */
  readonly flows: readonly {
    readonly id: Id;
    readonly start?: number;
    readonly bytes: number;
    readonly route: readonly Id[];
  }[];
  readonly changes?: readonly { readonly time: number; readonly link: Id; readonly bandwidth: number }[];
}

export interface PlannedFlow {
  readonly id: string;
  /** The start plus the route's latency. */
  readonly activeSeconds: number;
  readonly bytes: number;
  readonly route: readonly LinkId[];
}

export interface PlannedChange {
  readonly seconds: number;
  readonly link: LinkId;
  readonly bandwidth: number;
}

interface FlowPlan {
  readonly bandwidths: readonly number[];
  readonly flows: readonly PlannedFlow[];
  readonly changes: readonly PlannedChange[];
}

type Fields = Readonly<Record<string, unknown>>;

const LONGEST_QUOTE = 60;
const ID_HINT = 'Give a string or a number.';

function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.slice(0, LONGEST_QUOTE));
  }
  if (typeof value === 'object' && value !== null) {
    return Array.isArray(value) ? 'a list' : 'an object';
  }
  if (typeof value === 'bigint' || typeof value === 'function') {
    return `a ${typeof value}`;
  }
  return value === undefined ? 'missing' : String(value);
}

function refuse(path: string, value: unknown, hint: string): never {
  throw new InputError(`simulateFlows: ${path} is ${describe(value)}`, hint);
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isId(value: unknown): value is Id {
  return typeof value === 'string' || Number.isFinite(value);
}

/** Walks one list of the problem. It knows where it is, so a path is spelt out only for a refusal. */
class ListReader {
  /** The number of each entry, by its id. */
  readonly numbers: Map<string, number> = new Map();
  private readonly entries: readonly unknown[];
  private index: number = -1;

  constructor(
    private readonly name: string,
    list: unknown,
    private readonly keys: string,
  ) {
    this.entries = Array.isArray(list) ? list : refuse(name, list, 'Give a list.');
  }

  /** Undefined at the end of the list. */
  next(): Fields | undefined {
    this.index += 1;
    if (this.index >= this.entries.length) {
      return undefined;
    }
    const entry = this.entries[this.index];
    return isObject(entry) ? entry : refuse(`${this.name}[${this.index}]`, entry, `Give an object with ${this.keys}.`);
  }

  pathOf(key: string): string {
    return `${this.name}[${this.index}].${key}`;
  }

  amount(value: unknown, key: string, unit: string): number {
    const isAmount = typeof value === 'number' && value >= 0 && value < Infinity;
    return isAmount ? value : refuse(this.pathOf(key), value, `Give a number of ${unit}, 0 or more.`);
  }

  bandwidth(value: unknown): number {
    // Adding 0 turns -0 into 0, so that a stalled flow is not due at minus Infinity.
    return value === Infinity ? value : this.amount(value, 'bandwidth', 'bytes per second') + 0;
  }

  declareId(value: unknown): string {
    const id = isId(value) ? String(value) : refuse(this.pathOf('id'), value, ID_HINT);
    if (this.numbers.has(id)) {
      refuse(this.pathOf('id'), value, `Entry ${this.numbers.get(id)} has that id too. Give each its own.`);
    }
    this.numbers.set(id, this.index);
    return id;
  }
}

function findLink(value: unknown, links: ListReader): LinkId | undefined {
  return isId(value) ? links.numbers.get(String(value)) : undefined;
}

function refuseLink(path: string, value: unknown): never {
  refuse(path, value, isId(value) ? 'No link has that id. Add it to links.' : ID_HINT);
}

function readFlows(list: unknown, links: ListReader, latencies: readonly number[]): PlannedFlow[] {
  const reader = new ListReader('flows', list, 'id, start, bytes and route');
  const flows: PlannedFlow[] = [];
  const lastFlowOnLink = new Int32Array(latencies.length).fill(-1);
  for (let flow = reader.next(); flow !== undefined; flow = reader.next()) {
    const hops = Array.isArray(flow.route) ? flow.route : refuse(reader.pathOf('route'), flow.route, 'Give a list.');
    const route = new Array<LinkId>(hops.length);
    let latencySeconds = 0;
    for (let hop = 0; hop < hops.length; hop++) {
      const link = findLink(hops[hop], links) ?? refuseLink(reader.pathOf(`route[${hop}]`), hops[hop]);
      if (lastFlowOnLink[link] === flows.length) {
        const hint = 'A link is one-way: declare one for each way.';
        throw new InputError(`simulateFlows: ${reader.pathOf('route')} names a link twice`, hint);
      }
      lastFlowOnLink[link] = flows.length;
      route[hop] = link;
      latencySeconds += latencies[link] as number;
    }
    flows.push({
      id: reader.declareId(flow.id),
      activeSeconds: reader.amount(flow.start ?? 0, 'start', 'seconds') + latencySeconds,
      bytes: reader.amount(flow.bytes, 'bytes', 'bytes'),
      route,
    });
  }
  return flows;
}

function readChanges(list: unknown, links: ListReader): PlannedChange[] {
  const reader = new ListReader('changes', list, 'time, link and bandwidth');
  const changes: PlannedChange[] = [];
  for (let change = reader.next(); change !== undefined; change = reader.next()) {
    changes.push({
      seconds: reader.amount(change.time, 'time', 'seconds'),
      link: findLink(change.link, links) ?? refuseLink(reader.pathOf('link'), change.link),
      bandwidth: reader.bandwidth(change.bandwidth),
    });
  }
  return changes;
}

/** Checks a problem that may come from untyped code, and numbers its links. */
export function planFlows(problem: unknown): FlowPlan {
  const fields = isObject(problem) ? problem : refuse('the argument', problem, 'Give an object with links and flows.');
  const links = new ListReader('links', fields.links, 'id, bandwidth and latency');
  const bandwidths: number[] = [];
  const latencies: number[] = [];
  for (let link = links.next(); link !== undefined; link = links.next()) {
    links.declareId(link.id);
    bandwidths.push(links.bandwidth(link.bandwidth));
    latencies.push(links.amount(link.latency ?? 0, 'latency', 'seconds'));
  }
  return {
    bandwidths,
    flows: readFlows(fields.flows, links, latencies),
    changes: readChanges(fields.changes ?? [], links),
  };
}
