import * as z from 'zod';
import type { DataObject } from '../input/data-document.js';
import { isDataObject } from '../input/data-document.js';
import { label, sha256 } from '../input/fields.js';
import { validate } from '../input/validate.js';
import type { ScenarioEnvironment } from './environment.js';
import { isFilePath } from './environment.js';
import type { LayeredDocument } from './layers.js';
import type { ManagerFaultKind } from './part.js';
import type { SchedulerPolicy } from './policy.js';
import type { Scenario } from './scenario.js';

export const SYSTEM_NAMES = ['taskvine', 'dask'] as const;
/** `custom` is a user's own programs. */
export type SystemName = (typeof SYSTEM_NAMES)[number] | 'custom';

const version = z
  .union([z.string(), z.array(z.string()).min(1)])
  .optional()
  .describe('The versions that the scenario is meant for. A run on any other is refused.');

const systemInFull = z.discriminatedUnion('name', [
  z.strictObject({
    name: z.literal('taskvine'),
    version,
    tune: z.record(z.string(), z.number()).optional().describe("Each is passed to the manager's tune()."),
    urls: z
      .record(z.string(), z.enum(['up', 'down']))
      .optional()
      .describe('Inputs that workers fetch by URL, each with the state of its server.'),
  }),
  z.strictObject({
    name: z.literal('dask'),
    version,
    config: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
      .optional()
      .describe('Passed to dask.config.set().'),
    log: z.boolean().optional().describe("Prints Dask's log to standard error, in virtual time."),
  }),
  z.strictObject({
    name: z.literal('custom'),
    use: label.describe(
      'A module in Python, JavaScript or TypeScript, or an executable that speaks the host protocol.',
    ),
    sha256: sha256.nullish(),
    options: z.record(z.string(), z.unknown()).optional().describe('They are passed to its programs.'),
  }),
]);

export const systemSchema = z
  .union([z.string(), systemInFull])
  .describe(`A real scheduler that runs in place of ours: ${SYSTEM_NAMES.join(', ')}, or a ./file of your own.`);

type SystemKeys = z.output<typeof systemInFull>;

/** What sim/systems/ supplies for one system. Nothing of it starts before a run does. */
export interface SystemCode {
  /** The faults of the manager's host that it survives. */
  readonly survives: readonly ManagerFaultKind[];
  /** Without one, it is not judged for waste. */
  readonly policy?: SchedulerPolicy;
  /** Throws an `InputError` for what the system cannot express. Returns notes on what it leaves aside. */
  check(scenario: Scenario, document: LayeredDocument): readonly string[];
  /** An `InstallPrograms` of sim/world/. */
  readonly install: (world: never, seams: never) => unknown;
}

export interface ChosenSystem {
  readonly keys: SystemKeys;
  /** The keys that the scenario gives under `scheduler`, such as `retry.maxFailures`. */
  readonly schedulerKeys: readonly string[];
  /** Absent where no process can start, as in a browser. */
  readonly code: SystemCode | undefined;
}

/** Real time, which differs from run to run and is not in the digest. */
export interface ManagerCpu {
  readonly seconds: number;
  readonly msPerSubmission: number;
  /** Without the submissions, for each quarter of the tasks in the order of their ends. */
  readonly msPerTaskByQuarter: readonly number[];
}

/** What a real system adds to a run's result. */
export interface SystemReport {
  /** The version is the one that the running code reports. */
  readonly system: { readonly name: string; readonly version: string };
  /** The safety rules that the system does not promise to keep, and that were not checked. */
  readonly waived?: readonly { readonly rule: string; readonly reason: string }[];
  readonly managerCpu?: ManagerCpu;
}

/** Any system names its own messages, and detects failures itself. */
export function isHosted(system: ChosenSystem | undefined): boolean {
  return system !== undefined;
}

export type HostedSystemName = Exclude<SystemName, 'taskvine'>;

/** Undefined unless the scenario's system speaks the host protocol. */
export function hostedSystemOf({ system }: Scenario): HostedSystemName | undefined {
  return system?.keys.name === 'taskvine' ? undefined : system?.keys.name;
}

/** The keys that a name or a path stands for. */
export function systemKeysOf(given: string): DataObject {
  return isFilePath(given) || given.endsWith('.py') ? { name: 'custom', use: given } : { name: given };
}

function leafKeys(value: unknown): string[] {
  return Object.entries(isDataObject(value) ? value : {}).flatMap(([key, inner]) =>
    isDataObject(inner) && Object.keys(inner).length > 0 ? leafKeys(inner).map((rest) => `${key}.${rest}`) : [key],
  );
}

/** A file is named by its absolute path and its hash from here on. */
export function chooseSystem(
  given: z.output<typeof systemSchema>,
  document: LayeredDocument,
  environment: ScenarioEnvironment,
): ChosenSystem {
  const place = document.top.at('system');
  const keys = typeof given === 'string' ? validate(systemInFull, systemKeysOf(given), place) : given;
  const code = environment.systemCode?.(keys.name);
  const schedulerKeys = leafKeys(document.data.scheduler);
  if (keys.name !== 'custom' || environment.findFile === undefined) {
    return { keys, schedulerKeys, code };
  }
  const folder = document.folderOf(['system', 'use']);
  const { path, sha256 } = environment.findFile({ path: keys.use, folder, sha256: keys.sha256 ?? undefined, place });
  return { keys: { ...keys, use: path, sha256 }, schedulerKeys, code };
}
