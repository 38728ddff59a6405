import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../input/input-error.js';
import { InputText } from '../../input/input-text.js';
import { nearest, suggest } from '../../input/nearest.js';
import { STANDARD_INPUT } from '../../input/node/file-chunks.js';
import { quote } from '../../input/quote.js';
import { resolveBareWorkload } from '../bare-workload.js';
import type { ScenarioOverrides } from '../compose.js';
import { isFilePath } from '../environment.js';
import { isSweepFile } from '../is-sweep-file.js';
import { documentFromData, type LoadedScenario, resolveDocument } from '../resolve-document.js';
import type { Scenario } from '../scenario.js';
import { bundledFiles, namesIn, pointToBundledFile } from './bundled.js';
import { NodeEnvironment } from './load-environment.js';
import { toDocument } from './load-file.js';
import { isLogFolder } from './load-log.js';
import { openWorkloadFile } from './workload-file.js';

export type { LoadedScenario, ScenarioOverrides };

const SCENARIO_FILES: readonly string[] = ['scenario.yaml', 'scenario.yml', 'scenario.json'];

function unknownTarget(target: string, bundledNames: readonly string[]): InputError {
  if (existsSync(target)) {
    return new InputError(
      `the folder ${quote(target)} has no scenario.yaml`,
      'Name a scenario file, a workload file or a folder of logs.',
    );
  }
  const problem = `no file or bundled scenario is named ${quote(target)}`;
  const neighbour = nearest(basename(target), namesIn(dirname(target)));
  if (neighbour !== undefined && (isFilePath(target) || nearest(target, bundledNames) === undefined)) {
    return new InputError(problem, `Did you mean ${quote(join(dirname(target), neighbour))}?`);
  }
  return new InputError(problem, pointToBundledFile(target) ?? suggest(target, bundledNames, 'bundled scenarios'));
}

/** A user's own file comes before a bundled scenario of the same name. */
function findTarget(target: string): string {
  const candidates = [target, ...SCENARIO_FILES.map((file) => join(target, file))];
  const own = candidates.find((path) => existsSync(path) && !statSync(path).isDirectory());
  if (own !== undefined) {
    return own;
  }
  if (isLogFolder(target)) {
    return target;
  }
  const bundled = bundledFiles();
  const match = bundled.find(({ name }) => name === target);
  if (match === undefined) {
    throw unknownTarget(
      target,
      bundled.map(({ name }) => name),
    );
  }
  return match.path;
}

function nameFromPath(path: string): string {
  const file = basename(resolve(path));
  return SCENARIO_FILES.includes(file) ? basename(dirname(resolve(path))) : file.replace(/(\.[a-z]+)?(\.gz)?$/i, '');
}

/** Reads the target, and returns a function that resolves it as often as needed without reading any file again. */
export function openScenario(
  target: string,
  environment: NodeEnvironment = new NodeEnvironment(),
): (overrides?: ScenarioOverrides) => LoadedScenario {
  const path = target === STANDARD_INPUT ? target : findTarget(target);
  const name = path === STANDARD_INPUT ? 'stdin' : nameFromPath(path);
  const opened = openWorkloadFile(path);
  if (opened instanceof InputText) {
    const document = toDocument(opened, path);
    if (isSweepFile(document.data)) {
      const hint = 'Give it to "clustersim sweep", or give this command the scenario that it names.';
      throw new InputError('this is a sweep file, not a scenario', hint, { file: opened.file });
    }
    return (overrides: ScenarioOverrides = {}): LoadedScenario =>
      resolveDocument(document, name, overrides, environment);
  }
  const bare = { path: path === STANDARD_INPUT ? path : resolve(path), file: opened.file, name };
  environment.remember(bare.path, opened);
  return (overrides: ScenarioOverrides = {}): LoadedScenario => resolveBareWorkload(bare, overrides, environment);
}

/** `target` is a scenario file, a folder that holds one, the name of a bundled scenario, a workload file, or `-`. */
export function loadScenario(target: string, overrides: ScenarioOverrides = {}): LoadedScenario {
  return openScenario(target)(overrides);
}

/** Validates plain data, with the bundled parts and profiles, and with files relative to the working folder. */
export function scenarioFromData(document: unknown, overrides: ScenarioOverrides = {}): Scenario {
  return resolveDocument(documentFromData(document), 'scenario', overrides, new NodeEnvironment()).scenario;
}
