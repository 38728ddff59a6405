import type * as z from 'zod';
import { type DataObject, isDataObject } from '../../input/data-document.js';
import type { Scheduler, SchedulerFactory, SchedulerSetup } from '../../plugins/wire/protocol.js';
import type { Part, PartOptions, SeamName } from '../../scenario/part.js';
import { SCENARIO_VERSION, type scenarioSchema } from '../../scenario/schema.js';

type Frozen<Data> = Data extends object ? { readonly [Key in keyof Data]: Frozen<Data[Key]> } : Data;

/** What a scheduler's module exports: a function or a class. */
export type SchedulerCode = SchedulerFactory | (new (setup: SchedulerSetup) => Scheduler);

type PartCode<Name extends SeamName> = string | Part<Name> | (Name extends 'manager' ? SchedulerCode : never);

type Parts = {
  readonly [Name in SeamName]?:
    | PartCode<Name>
    | { readonly use: PartCode<Name>; readonly options?: PartOptions }
    | null;
};

/** A scenario as its file would have it, but `version` is optional and a part may be the object itself. */
export type ScenarioData = Frozen<Omit<z.input<typeof scenarioSchema>, 'version' | 'parts'>> & {
  readonly version?: typeof SCENARIO_VERSION;
  readonly parts?: Parts;
};

/** The path that stands for a part given as an object. No file can have it by chance. */
export function standInPath(seam: string): string {
  return `<${seam} object>.ts`;
}

function isCode(value: unknown): boolean {
  return typeof value === 'function' || (isDataObject(value) && ('create' in value || 'seam' in value));
}

/** Takes the code out of a scenario, and leaves plain data that names each piece by its `standInPath`. */
export function separateCode(scenario: unknown): { document: unknown; code: Map<string, unknown> } {
  const code = new Map<string, unknown>();
  if (!isDataObject(scenario)) {
    return { document: scenario, code };
  }
  const named = (seam: string, value: unknown): unknown => {
    if (isCode(value)) {
      code.set(standInPath(seam), value);
      return standInPath(seam);
    }
    return isDataObject(value) && isCode(value.use) ? { ...value, use: named(seam, value.use) } : value;
  };
  const withNames = (parts: DataObject): DataObject =>
    Object.fromEntries(Object.entries(parts).map(([seam, value]) => [seam, named(seam, value)]));
  const parts = isDataObject(scenario.parts) ? { parts: withNames(scenario.parts) } : {};
  return { document: { version: SCENARIO_VERSION, ...scenario, ...parts }, code };
}
