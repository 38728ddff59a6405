import { type DataDocument, valueAt } from '../../input/data-document.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { parseYaml } from '../../input/yaml-document.js';
import { composeScenario } from '../../scenario/compose.js';
import type { FileReference, ScenarioEnvironment } from '../../scenario/environment.js';
import type { LayeredDocument } from '../../scenario/layers.js';
import { resolveDocument } from '../../scenario/resolve-document.js';
import { COMMAND_MARKER } from '../../scenario/resolve-parts.js';
import type { Scenario } from '../../scenario/scenario.js';
import { type Catalog, type RunSpec, SCENARIO_FILE, type Setup } from './catalog.js';
import { USE_THE_COMMAND_LINE } from './limits.js';
import { checkScenarioSize } from './link.js';

function refuseFile({ path, place }: FileReference): never {
  const hint = `Only bundled parts and profiles work here, by name. ${USE_THE_COMMAND_LINE}`;
  throw place.error(`${quote(path)} is a file, and the playground reads no files`, hint);
}

function refuseCommand({ data, top }: LayeredDocument): void {
  const manager = valueAt(data, ['parts', 'manager']);
  if (manager === COMMAND_MARKER || valueAt(manager, ['use']) === COMMAND_MARKER) {
    const problem = 'this scheduler is a command, and the playground starts no programs';
    throw top.at('parts', 'manager').error(problem, USE_THE_COMMAND_LINE);
  }
}

/** What a page has in place of a disk. */
export function pageEnvironment(
  bundledParts: ScenarioEnvironment['bundledParts'],
  profiles: Catalog['profiles'],
): ScenarioEnvironment {
  return {
    bundledParts,
    bundledProfile(name, place): DataDocument {
      const text = valueAt(profiles, [name]);
      if (typeof text !== 'string') {
        const hint = suggest(name, Object.keys(profiles), 'bundled profiles');
        throw place.error(`no bundled profile is named ${quote(name)}`, hint);
      }
      return parseYaml(text, `the profile ${name}`);
    },
    profileFile: refuseFile,
    workloadFile: refuseFile,
    partFile: refuseFile,
    parseYaml,
  };
}

export function resolveSetup(setup: Setup & Pick<RunSpec, 'set'>, environment: ScenarioEnvironment): Scenario {
  const { name, text, variant, seed, set } = setup;
  checkScenarioSize(new TextEncoder().encode(text).length);
  const document = environment.parseYaml(text, SCENARIO_FILE);
  refuseCommand(composeScenario(document, { variant, seed, set }, environment).merged);
  return resolveDocument(document, name, { variant, seed, set }, environment).scenario;
}
