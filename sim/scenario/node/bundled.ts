import { existsSync, readdirSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { PACKAGE_ROOT } from '../../input/node/package-root.js';
import { printable } from '../../input/quote.js';
import { readOutline, type ScenarioOutline } from '../compose.js';
import { readDocument } from './load-file.js';

const SCENARIOS = join(PACKAGE_ROOT, 'scenarios');

export interface BundledFile {
  readonly name: string;
  readonly kind: 'case' | 'system' | 'example';
  readonly path: string;
}

type BundledScenario = BundledFile & ScenarioOutline;

/** The manual gives paths as they are in a checkout. This hint is for one that is typed in another project. */
export function pointToBundledFile(path: string): string | undefined {
  const bundled = resolve(PACKAGE_ROOT, path);
  const isBundled = bundled.startsWith(SCENARIOS + sep) && existsSync(bundled);
  return isBundled ? `The one that comes with clustersim is ${printable(relative('.', bundled))}` : undefined;
}

/** In order. A folder that cannot be read has none. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function yamlFilesByName(folder: string): Map<string, string> {
  const files = namesIn(folder).filter((file) => file.endsWith('.yaml'));
  return new Map(files.map((file) => [basename(file, '.yaml'), join(folder, file)]));
}

export function bundledProfiles(): Map<string, string> {
  return yamlFilesByName(join(SCENARIOS, 'profiles'));
}

function casesIn(folder: string, kind: BundledFile['kind']): BundledFile[] {
  return namesIn(folder)
    .map((name): BundledFile => ({ name, kind, path: join(folder, name, 'scenario.yaml') }))
    .filter(({ path }) => existsSync(path));
}

/** Finds the cases and the examples without reading them. */
export function bundledFiles(): BundledFile[] {
  const examples = [...yamlFilesByName(join(SCENARIOS, 'examples'))].map(
    ([name, path]): BundledFile => ({ name, kind: 'example', path }),
  );
  return [...casesIn(SCENARIOS, 'case'), ...casesIn(join(SCENARIOS, 'systems'), 'system'), ...examples];
}

export function listBundled(): BundledScenario[] {
  return bundledFiles().map((file) => ({ ...file, ...readOutline(readDocument(file.path)) }));
}
