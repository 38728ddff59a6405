import type { DataObject } from '../input/data-document.js';
import { printable } from '../input/quote.js';
import { validate } from '../input/validate.js';
import { buildCluster, workerKinds } from './cluster.js';
import { composeScenario, type ScenarioOverrides } from './compose.js';
import { buildCosts } from './costs.js';
import type { ScenarioDocument, ScenarioEnvironment } from './environment.js';
import { buildExpectation } from './expect/expectation.js';
import { buildFaults } from './faults/build-faults.js';
import { compiledFaultsSchema, type FaultKeys } from './faults/schema.js';
import { importFiles } from './import-files.js';
import { resolveParts } from './resolve-parts.js';
import type { Scenario } from './scenario.js';
import { buildSchedulerSettings } from './scheduler-settings.js';
import { scenarioSchema } from './schema.js';
import { buildSite, datesOf } from './site/build-site.js';
import { NodeNames } from './site/node-names.js';
import { savedKeysOf } from './site/open-site.js';
import { refuseFiles } from './site/other-schedulers.js';
import { chooseSystem, isHosted } from './system.js';
import { buildWorkload } from './workload/build-workload.js';
import type { ImportedSource } from './workload/imported-file.js';

export interface LoadedScenario {
  readonly scenario: Scenario;
  /** The same scenario with another seed and another list of faults. It is quicker than loading it again. */
  redraw(seed: number, faults: readonly unknown[]): Scenario;
  /** A scenario, as JSON data, that gives the same `Scenario` from any folder and with no flags. */
  readonly saved: unknown;
  /** The same with its workers listed even if a site gives them, for a caller that edits those. */
  readonly spelledOut: DataObject;
  /** What each `file` source holds, by its position in the workload. */
  readonly imports: ReadonlyMap<number, ImportedSource>;
  readonly variants: readonly string[];
  readonly description: string | undefined;
  /** What an import assumed, changed or left out. */
  readonly notes: readonly string[];
}

/** For a scenario that is made in code, and so has no file or lines. */
export function documentFromData(data: unknown): ScenarioDocument {
  return { data, locate: () => ({ file: 'scenario' }) };
}

/** `defaultName` serves a scenario that has no `name`. */
export function resolveDocument(
  document: ScenarioDocument,
  defaultName: string,
  overrides: ScenarioOverrides,
  environment: ScenarioEnvironment,
): LoadedScenario {
  const { merged, outline, variant, site: opened } = composeScenario(document, overrides, environment);
  const { top } = merged;
  const { allowsMisfits } = overrides;
  const keys = validate(scenarioSchema, merged.data, top);
  const name = printable(keys.name ?? defaultName) || 'scenario';

  const nodeNames = opened && new NodeNames(opened.groups, keys.cluster.workers, top.at('cluster', 'workers'));
  const cluster = buildCluster(keys.cluster, top.at('cluster'), nodeNames?.hosts);
  const { imports, savedSources } = importFiles(keys.workload, merged, environment);
  const { site, notes: siteNotes } =
    opened === undefined || nodeNames === undefined
      ? { site: undefined, notes: new Set<string>() }
      : buildSite(opened, nodeNames, cluster.workers, datesOf(keys.workload, imports), merged.data);
  const scheduler = buildSchedulerSettings(keys.scheduler);
  const limits = { timeUs: keys.limits.time, events: keys.limits.events };
  const kinds = workerKinds(keys.cluster);
  const topSpeed = cluster.workers.reduce((top, { speed }) => Math.max(top, speed), 0);

  const { parts, saved: savedParts } = resolveParts(keys.parts, merged, environment);
  const system = keys.system === undefined ? undefined : chooseSystem(keys.system, merged, environment);
  if ((keys.cluster.managers ?? 1) > 1 && system?.keys.name !== 'custom') {
    throw top
      .at('cluster', 'managers')
      .error('this scheduler has only one manager', 'Give your own programs with --system FILE.');
  }
  const costs = buildCosts(keys.costs, Object.keys(parts).length > 0 || isHosted(system), top.at('costs'));

  function draw(seed: number, faultKeys: readonly FaultKeys[]): Scenario {
    const place = top.at('workload');
    const workload = buildWorkload({
      sources: keys.workload,
      imports,
      seed,
      workerKinds: kinds,
      workerCount: cluster.workers.length,
      groups: keys.cluster.workers,
      topSpeed,
      place,
      allowsMisfits,
      site: site && { site, allowsMisfits: allowsMisfits === true, notes: siteNotes },
    });
    if (site !== undefined) {
      refuseFiles(workload, place);
    }

    const faults = buildFaults(
      faultKeys,
      { cluster, groups: keys.cluster.workers, workload, parts, system },
      top.at('faults'),
    );
    const expect = buildExpectation(keys.expect, { cluster, faults, parts }, top.at('expect'));
    return {
      name,
      variant,
      seed,
      cluster,
      scheduler,
      site,
      costs,
      limits,
      warmUpUs: keys.warmUp,
      workload,
      faults,
      parts,
      system,
      partTimeoutMs: environment.partTimeoutMs,
      expect,
    };
  }
  const scenario = draw(keys.seed, keys.faults);
  const systemNotes = system?.code?.check(scenario, merged) ?? [];

  // The profile's values are merged in, and the variant is left as an empty one that keeps its label.
  const { profile: _profile, $schema: _schema, ...ownKeys } = merged.data;
  const variantLabel = variant === undefined ? {} : { defaultVariant: variant, variants: { [variant]: {} } };
  const saved = {
    version: keys.version,
    ...ownKeys,
    ...(opened && savedKeysOf(opened, merged.data)),
    name,
    seed: keys.seed,
    parts: savedParts,
    ...(system?.keys.name === 'custom' && { system: system.keys }),
    workload: savedSources,
    ...variantLabel,
  };
  return {
    scenario,
    redraw: (seed, faults): Scenario => draw(seed, validate(compiledFaultsSchema(), faults, top.at('faults'))),
    saved,
    spelledOut: { ...saved, cluster: merged.data.cluster },
    imports,
    variants: outline.variants,
    description: keys.description === undefined ? undefined : printable(keys.description).trim(),
    notes: [...new Set([...imports.values()].flatMap(({ contents }) => contents.notes)), ...siteNotes, ...systemNotes],
  };
}
