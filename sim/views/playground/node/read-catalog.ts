import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BUNDLED_PARTS } from '../../../../scenarios/parts.js';
import { InputError } from '../../../input/input-error.js';
import { PACKAGE_ROOT } from '../../../input/node/package-root.js';
import { type BundledFile, bundledFiles, bundledProfiles, namesIn } from '../../../scenario/node/bundled.js';
import { readDocument } from '../../../scenario/node/load-file.js';
import { VERSION } from '../../../version.js';
import type { Catalog, CatalogEntry } from '../catalog.js';
import { pageEnvironment, resolveSetup } from '../resolve-setup.js';
import { ScenarioText } from '../scenario-text.js';
import { deriveSliders, type Presentation, readPresentation } from '../sliders.js';
import { readLessons } from './read-lessons.js';

type Source = Omit<BundledFile, 'kind'> & { readonly kind: BundledFile['kind'] | 'lesson' };

function lessonScenarios(): Source[] {
  const folder = join(PACKAGE_ROOT, 'scenarios/lessons');
  return namesIn(folder).map((file) => ({ name: basename(file, '.yaml'), kind: 'lesson', path: join(folder, file) }));
}

/** The editor has only line feeds, and would count a file with other line ends as edited. */
function readText(path: string): string {
  return readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
}

function runsInPage(text: string, profiles: Catalog['profiles']): boolean {
  try {
    resolveSetup({ name: '', text, variant: undefined, seed: undefined }, pageEnvironment(BUNDLED_PARTS, profiles));
    return true;
  } catch (thrown) {
    if (thrown instanceof InputError) {
      return false;
    }
    throw thrown;
  }
}

function presentationOf({ kind, path }: Source, text: string, profiles: Catalog['profiles']): Presentation {
  const scenario = new ScenarioText(text);
  const declared = join(dirname(path), 'playground.yaml');
  if (kind === 'case' && existsSync(declared)) {
    return readPresentation(readDocument(declared), scenario);
  }
  return { sliders: deriveSliders(scenario, (moved) => runsInPage(moved, profiles)), isFirst: false, fix: undefined };
}

/** Every case and lesson, and the examples that need no file. */
export function readCatalog(): Catalog {
  const profiles = Object.fromEntries([...bundledProfiles()].map(([name, path]) => [name, readText(path)]));
  const entries = [...bundledFiles(), ...lessonScenarios()].flatMap((file): CatalogEntry[] => {
    const { name, kind } = file;
    if (kind === 'system') {
      return [];
    }
    const text = readText(file.path);
    const isUsable = kind === 'case' || runsInPage(text, profiles);
    return isUsable ? [{ name, kind, text, ...presentationOf(file, text, profiles) }] : [];
  });
  return { version: VERSION, entries, lessons: readLessons(), profiles };
}
