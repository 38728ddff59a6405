import { type DataObject, isDataObject, Place } from '../input/data-document.js';
import { label } from '../input/fields.js';
import { InputError } from '../input/input-error.js';
import { slipFor, suggest } from '../input/nearest.js';
import { describeValue, printable, quote } from '../input/quote.js';
import { validate } from '../input/validate.js';
import { VERSION } from '../version.js';
import { isFilePath, type ScenarioDocument, type ScenarioEnvironment } from './environment.js';
import { type Layer, LayeredDocument, mergingLayer } from './layers.js';
import { outlineSchema, profileSchema, SCENARIO_VERSION, scenarioSchema } from './schema.js';
import { managerLayer, type SetOrigin, seedLayer, setLayer } from './set-flag.js';
import type { OpenSite } from './site/open-site.js';
import { nodeChangesLayer, openSite, workersLayer } from './site/open-site.js';

export interface ScenarioOverrides {
  readonly variant?: string;
  readonly seed?: number;
  /** Each is `path=value`, as `--set` takes it. */
  readonly set?: readonly string[];
  /** Where those of `set` came from that no `--set` gave. */
  readonly setOrigins?: ReadonlyMap<string, SetOrigin>;
  /** Lets a task that fits no worker pass, for a caller that only checks the rest. */
  readonly allowsMisfits?: boolean;
  /** Replaces `parts.manager`, before `set` applies. `flag` stands for it in messages. */
  readonly manager?: { readonly use: string; readonly flag: string };
}

/** What a scenario says about itself. */
export interface ScenarioOutline {
  readonly description: string | undefined;
  readonly variants: readonly string[];
  readonly defaultVariant: string | undefined;
}

/** Neither a variant nor a flag can change these, since they are read first. */
const FIXED_KEYS: readonly string[] = ['variants', 'defaultVariant'];

function checkVersion(data: DataObject, top: Place): void {
  const { version } = data;
  if (version === SCENARIO_VERSION) {
    return;
  }
  const hint = `Write "version: ${SCENARIO_VERSION}" at the top, with no quotes round the number.`;
  if (version === undefined) {
    throw top.error('the scenario has no "version"', hint);
  }
  if (Number.isInteger(version) && Number(version) > SCENARIO_VERSION) {
    const problem = `this is a scenario of version ${version}, but clustersim ${VERSION} reads only version ${SCENARIO_VERSION}`;
    throw top.at('version').error(problem, 'Upgrade clustersim.');
  }
  throw top.at('version').error(`${describeValue(version)} is not a scenario version`, hint);
}

/** These two are read before the rest is checked, so a slip in either would be blamed on another line. */
function checkSpelling(data: DataObject, top: Place): void {
  const missing = ['version', 'variants'].filter((key) => !Object.hasOwn(data, key));
  for (const key of Object.keys(data)) {
    const meant = slipFor(key, missing);
    if (meant !== undefined) {
      throw top.at(key).error(`unknown key ${quote(key)}`, `Did you mean ${quote(meant)}?`, 'unknown-key');
    }
  }
}

/** The top-level keys, less those left empty, as when all the faults are commented out. */
function topKeys({ data, locate }: ScenarioDocument): DataObject {
  const top = new Place(locate);
  if (!isDataObject(data)) {
    const hint = 'A scenario has the keys version, cluster and workload.';
    throw top.error(
      `this is neither a scenario nor a workload in a known format: it holds ${describeValue(data)}`,
      hint,
    );
  }
  checkSpelling(data, top);
  checkVersion(data, top);
  const isEmptySection = (key: string): boolean => data[key] === null && Object.hasOwn(scenarioSchema.shape, key);
  return Object.fromEntries(Object.entries(data).filter(([key]) => !isEmptySection(key)));
}

export function readOutline(document: ScenarioDocument): ScenarioOutline {
  const top = new Place(document.locate);
  const { description, defaultVariant, variants = {} } = validate(outlineSchema, topKeys(document), top);
  const names = Object.keys(variants);
  if (defaultVariant !== undefined && !names.includes(defaultVariant)) {
    throw top
      .at('defaultVariant')
      .error(`no variant is named ${quote(defaultVariant)}`, suggest(defaultVariant, names, 'variants'));
  }
  return {
    description: description === undefined ? undefined : printable(description).trim(),
    variants: names,
    defaultVariant,
  };
}

function variantLayer(document: ScenarioDocument, variants: unknown, variant: string): Layer {
  const data = (variants as Record<string, DataObject | null>)[variant] ?? {};
  return mergingLayer(data, (path) => document.locate(['variants', variant, ...path]), document.folder);
}

function profileLayer(merged: LayeredDocument, environment: ScenarioEnvironment): Layer {
  const place = merged.top.at('profile');
  const reference = validate(label, merged.data.profile, place);
  const profile = isFilePath(reference)
    ? environment.profileFile({ path: reference, folder: merged.folderOf(place.path), sha256: undefined, place })
    : environment.bundledProfile(reference, place);
  const { scheduler, costs, parts } = validate(profileSchema, profile.data, new Place(profile.locate));
  return mergingLayer({ scheduler, costs, parts }, profile.locate, profile.folder);
}

/** Lays the scenario over its profile, and its variant and the flags over that. */
export function composeScenario(
  document: ScenarioDocument,
  overrides: ScenarioOverrides,
  environment: ScenarioEnvironment,
): { merged: LayeredDocument; outline: ScenarioOutline; variant: string | undefined; site: OpenSite | undefined } {
  const outline = readOutline(document);
  const { variants, defaultVariant: _, ...base } = topKeys(document);
  const main = mergingLayer(base, document.locate, document.folder);
  const layers = [main];

  const variant = overrides.variant ?? outline.defaultVariant;
  if (variant !== undefined) {
    if (!outline.variants.includes(variant)) {
      const location = { file: `--variant ${printable(variant)}` };
      throw new InputError(
        `no variant is named ${quote(variant)}`,
        suggest(variant, outline.variants, 'variants'),
        location,
      );
    }
    layers.push(variantLayer(document, variants, variant));
  }
  if (overrides.manager !== undefined) {
    layers.push(managerLayer(overrides.manager.use, overrides.manager.flag));
  }
  layers.push(...(overrides.set ?? []).map((text) => setLayer(text, environment, overrides.setOrigins?.get(text))));
  if (overrides.seed !== undefined) {
    layers.push(seedLayer(overrides.seed));
  }

  // The site gives the workers, which the other layers may then change.
  const site = openSite(
    new LayeredDocument(
      layers.filter((layer) => layer.holds(['site'])),
      main,
    ),
    environment,
  );
  if (site !== undefined) {
    layers.unshift(workersLayer(site));
    layers.push(nodeChangesLayer(site));
  }

  let merged = new LayeredDocument(layers, main);
  const fixedKey = FIXED_KEYS.find((key) => key in merged.data);
  if (fixedKey !== undefined) {
    const hint = 'Choose a variant with --variant. The values of --set apply after it.';
    throw merged.top.at(fixedKey).error(`"${fixedKey}" can stand only at the top of a scenario file`, hint);
  }
  if (merged.data.profile !== undefined) {
    merged = new LayeredDocument([profileLayer(merged, environment), ...layers], main);
  }
  return { merged, outline, variant, site };
}
