import * as z from 'zod';
import type { HostId } from '../../../src/protocol/ids.js';
import { MANAGER, NONE } from '../../../src/protocol/ids.js';
import { Place } from '../../input/data-document.js';
import { InputError } from '../../input/input-error.js';
import { quote } from '../../input/quote.js';
import { validate } from '../../input/validate.js';
import type { Scenario } from '../../scenario/scenario.js';
import { WAIVABLE_RULES } from '../../scenario/verdicts.js';
import { withoutNulls } from '../wire/output-shapes.js';
import type { Declaration } from './protocol.js';
import { HOST_PROTOCOL } from './protocol.js';

/** The world does these alone, and they leave the managers be. */
const USUAL_FAULTS: readonly string[] = [
  ...['crash', 'pause', 'slow', 'join', 'fail-tasks', 'disk-full'],
  ...['cut', 'partition', 'latency', 'bandwidth', 'reset', 'drop', 'delay', 'repeat', 'reorder'],
];
const FAULTS: readonly string[] = [...USUAL_FAULTS, 'crash-manager', 'pause-manager', 'drain', 'cancel', 'resubmit'];
const USUAL_CONNECTION_TIMEOUT_US = 30_000_000;

const declarationSchema = z.strictObject({
  protocol: z.literal(HOST_PROTOCOL),
  name: z.string().default('custom'),
  version: z.string().default(''),
  longestTimeoutUs: z.int().positive(),
  connectionTimeoutUs: z.int().positive().default(USUAL_CONNECTION_TIMEOUT_US),
  hasClient: z.boolean().default(false),
  faults: z.array(z.enum(FAULTS)).default([...USUAL_FAULTS]),
  waives: z.partialRecord(z.enum(WAIVABLE_RULES), z.string()).default({}),
});

export type FullDeclaration = Required<Declaration>;

export function readDeclaration(given: unknown): FullDeclaration {
  const place = new Place(() => ({ file: "the system's declaration" }));
  return validate(declarationSchema, withoutNulls(given), place) as FullDeclaration;
}

function kindsIn({ faults, workload, cluster }: Scenario): string[] {
  const isManager = (host: HostId): boolean => host === MANAGER || cluster.workers[host]?.isManager === true;
  const kinds = faults.flatMap(({ effect: { kind }, targets }) => {
    const hosts = kind === 'crash' || kind === 'pause' ? targets.flatMap((target) => target.hosts) : [NONE];
    return hosts.map((host) => (isManager(host) ? `${kind}-manager` : kind));
  });
  return workload.cancels.length > 0 ? [...kinds, 'cancel'] : kinds;
}

export function checkFaultsAreSupported(scenario: Scenario, { name, faults }: FullDeclaration): void {
  const unsupported = kindsIn(scenario).find((kind) => !faults.includes(kind));
  if (unsupported !== undefined) {
    throw new InputError(
      `the system ${quote(name)} does not support ${quote(unsupported)}, which this scenario has`,
      `It declares ${faults.length === 0 ? 'no faults' : faults.join(', ')}. If the system is yours and handles ${quote(unsupported)}, add that to its "faults".`,
    );
  }
}
