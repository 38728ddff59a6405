import { z } from 'zod';
import type { LayeredDocument } from './layers.js';
import type { ManagerFaultKind } from './part.js';
import type { Scenario } from './scenario.js';

export const SYSTEM_NAMES = ['taskvine'] as const;
export type SystemName = (typeof SYSTEM_NAMES)[number];

const version = z
  .union([z.string(), z.array(z.string()).min(1)])
  .optional()
  .describe('The versions that the scenario is meant for. A run on any other is refused.');

const systemInFull = z.discriminatedUnion('name', [
  z.strictObject({
    name: z.literal('taskvine'),
    version,
    tune: z.record(z.string(), z.number()).optional().describe("Each is passed to the manager's tune()."),
  }),
]);

export const systemSchema = z
  .union([z.enum(SYSTEM_NAMES), systemInFull])
  .describe('A real scheduler that runs in place of ours.');

type SystemKeys = z.output<typeof systemInFull>;

/** What sim/systems/ supplies for one system. Nothing of it starts before a run does. */
export interface SystemCode {
  /** The faults of the manager's host that it survives. */
  readonly survives: readonly ManagerFaultKind[];
  /** Throws an `InputError` for what the system cannot express. Returns notes on what it leaves aside. */
  check(scenario: Scenario, document: LayeredDocument): readonly string[];
  /** An `InstallPrograms` of sim/world/. */
  readonly install: (world: never, seams: never) => unknown;
}

export interface ChosenSystem {
  readonly keys: SystemKeys;
  /** Absent where no process can start, as in a browser. */
  readonly code: SystemCode | undefined;
}

/** What a real system adds to a run's result. */
export interface SystemReport {
  /** The version is the one that the running code reports. */
  readonly system: { readonly name: SystemName; readonly version: string };
}

export function chooseSystem(
  given: z.output<typeof systemSchema>,
  codeOf: ((name: SystemName) => SystemCode) | undefined,
): ChosenSystem {
  const keys = typeof given === 'string' ? { name: given } : given;
  return { keys, code: codeOf?.(keys.name) };
}
