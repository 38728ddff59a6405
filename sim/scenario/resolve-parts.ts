import * as z from 'zod';
import { type DataObject, isDataObject, type Place, valueAt } from '../input/data-document.js';
import { label, sha256, timeOrUnlimited } from '../input/fields.js';
import { suggest } from '../input/nearest.js';
import { describeValue, quote } from '../input/quote.js';
import { validate } from '../input/validate.js';
import { isFilePath, type ScenarioEnvironment } from './environment.js';
import type { LayeredDocument } from './layers.js';
import type { ChosenPart, ChosenParts, SchedulerExport } from './part.js';
import { type Part, type PartOptions, SEAM_NAMES, type SeamName } from './part.js';

const TIME_SUFFIX = 'Us';

/** All that a scenario may say of a scheduler that is a command, so that loading a file never starts a program. */
export const COMMAND_MARKER = 'command';

const partInFull = z.strictObject({
  use: label,
  options: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  sha256: sha256.optional(),
});
const partReference = z.union([label, partInFull]).meta({ id: 'part' }).nullish();
type PartKeys = z.output<typeof partInFull>;

export const partsSchema = z.strictObject(
  Object.fromEntries(SEAM_NAMES.map((seam) => [seam, partReference])) as Record<SeamName, typeof partReference>,
);

interface ResolvedParts {
  readonly parts: ChosenParts;
  /** The `parts` key, with files named by absolute path and hash. */
  readonly saved: DataObject;
}

interface FoundPart extends Omit<ChosenPart, 'options'> {
  readonly saved: PartKeys;
}

function checkPart(candidate: unknown, seam: SeamName, use: string, place: Place): Part {
  if (isDataObject(candidate) && typeof candidate.manager === 'function') {
    throw place.error(`${quote(use)} is a whole system`, 'Run it with --system.');
  }
  if (!isDataObject(candidate) || typeof candidate.create !== 'function') {
    const part = `{ seam: '${seam}', create(context, builtin, options) { ... } }`;
    const scheduler = '(setup) => ({ step(input) { ... } })';
    const hint = `End the module with: export default ${seam === 'manager' ? `${scheduler}, or with ${part}` : part}`;
    throw place.error(`${quote(use)} has no part as its default export`, hint);
  }
  if (candidate.seam !== seam) {
    const isSeam = SEAM_NAMES.some((name) => name === candidate.seam);
    const hint = isSeam ? `Put it under parts.${candidate.seam}.` : `Give the part "seam: '${seam}'".`;
    throw place.error(`the seam of ${quote(use)} is ${describeValue(candidate.seam)}, not "${seam}"`, hint);
  }
  return candidate as unknown as Part;
}

function findPart(
  keys: PartKeys,
  seam: SeamName,
  place: Place,
  document: LayeredDocument,
  environment: ScenarioEnvironment,
): FoundPart {
  const { use } = keys;
  if (seam === 'manager' && use === COMMAND_MARKER) {
    if (environment.commandScheduler === undefined) {
      const hint =
        "Give it with --scheduler-command 'python3 mine.py'. A scenario file never holds the command itself.";
      throw place.error("this scenario's scheduler is a command, and none was given", hint);
    }
    return { code: environment.commandScheduler, saved: keys, origin: 'command' };
  }
  if (isFilePath(use)) {
    const reference = { path: use, folder: document.folderOf(place.path), sha256: keys.sha256, place };
    const { contents, path, sha256 } = environment.partFile(reference);
    const isScheduler = seam === 'manager' && typeof contents === 'function';
    const code = isScheduler ? (contents as SchedulerExport) : checkPart(contents, seam, use, place);
    return { code, saved: { ...keys, use: path, sha256 }, origin: 'file' };
  }
  const { bundledParts } = environment;
  const bundled = valueAt(bundledParts, [use]);
  if (bundled === undefined) {
    const names = Object.keys(bundledParts).filter((name) => bundledParts[name]?.seam === seam);
    const hint = `${suggest(use, names, `bundled parts for "${seam}"`)} A file of your own is written ./name.ts.`;
    throw place.error(`no bundled part is named ${quote(use)}`, hint);
  }
  return { code: checkPart(bundled, seam, use, place), saved: keys, origin: 'bundled' };
}

function isTimeOption(option: string, fallback: unknown): boolean {
  return option.endsWith(TIME_SUFFIX) && typeof fallback === 'number';
}

function optionSchema(option: string, fallback: unknown): z.ZodType<PartOptions[string]> {
  if (isTimeOption(option, fallback)) {
    return timeOrUnlimited;
  }
  if (typeof fallback === 'number') {
    return z.number();
  }
  return typeof fallback === 'boolean' ? z.boolean() : z.string();
}

/** A part's defaults say which options it has, and of what type. */
function resolveOptions(defaults: PartOptions, given: DataObject, place: Place): PartOptions {
  const options = Object.entries(defaults).map(([option, fallback]) => {
    const key = isTimeOption(option, fallback) ? option.slice(0, -TIME_SUFFIX.length) : option;
    return { option, key, fallback };
  });
  const shape = Object.fromEntries(
    options.map(({ option, key, fallback }) => [key, optionSchema(option, fallback).optional()]),
  );
  const parsed = validate(z.strictObject(shape), given, place);
  return Object.fromEntries(options.map(({ option, key, fallback }) => [option, parsed[key] ?? fallback]));
}

export function resolveParts(
  parts: z.output<typeof partsSchema>,
  document: LayeredDocument,
  environment: ScenarioEnvironment,
): ResolvedParts {
  const chosen: Partial<Record<SeamName, ChosenPart>> = {};
  const savedParts: Partial<Record<SeamName, PartKeys>> = {};
  for (const seam of SEAM_NAMES) {
    const reference = parts[seam];
    if (reference === undefined || reference === null) {
      continue;
    }
    const place = document.top.at('parts', seam);
    const keys = typeof reference === 'string' ? { use: reference } : reference;
    const { code, saved, origin } = findPart(keys, seam, place.at('use'), document, environment);
    const defaults = typeof code === 'function' ? {} : (code.options ?? {});
    chosen[seam] = { origin, code, options: resolveOptions(defaults, keys.options ?? {}, place.at('options')) };
    savedParts[seam] = saved;
  }
  return {
    parts: chosen,
    saved: savedParts,
  };
}
