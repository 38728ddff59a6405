import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve } from 'node:path';
import { BUNDLED_PARTS } from '../../../scenarios/parts.js';
import { getOrCreate } from '../../../src/support/maps.js';
import type { DataDocument, Place } from '../../input/data-document.js';
import { InputText } from '../../input/input-text.js';
import { nearest, suggest } from '../../input/nearest.js';
import { STANDARD_INPUT, sha256OfFile } from '../../input/node/file-chunks.js';
import { projectFolderOf } from '../../input/node/project-folder.js';
import { printable, quote } from '../../input/quote.js';
import { parseYaml } from '../../input/yaml-document.js';
import {
  type FileReference,
  type LoadedFile,
  PROJECT_PREFIX,
  type ScenarioDocument,
  type ScenarioEnvironment,
} from '../environment.js';
import type { Part, SchedulerExport } from '../part.js';
import { DEFAULT_TIMEOUT_MS } from '../part.js';
import type { ReaderOptions } from '../readers/job-log.js';
import { WORKLOAD_FORMATS } from '../readers/readers.js';
import type { SiteFolder } from '../site/files.js';
import type { ImportedSource } from '../workload/imported-file.js';
import { bundledProfiles, namesIn, pointToBundledFile } from './bundled.js';
import { readDocument } from './load-file.js';
import { loadDefaultExport } from './load-part.js';
import { openSiteFolder } from './site-folder.js';
import { openWorkloadFile, type WorkloadFile } from './workload-file.js';

/** As messages name a file: from the working folder, if it lies within that. */
function shortPath(path: string): string {
  const fromHere = relative('.', path);
  return fromHere === '' || fromHere === STANDARD_INPUT || fromHere.startsWith('..') ? path : fromHere;
}

/** Where the file may be, the likeliest place first. */
function placesOf({ path, folder = '.' }: FileReference): string[] {
  if (path.startsWith(PROJECT_PREFIX)) {
    return [folder, '.'].map((start) => resolve(projectFolderOf(start) ?? start, path.slice(PROJECT_PREFIX.length)));
  }
  return [path, path.replaceAll('\\', '/')].map((spelling) => resolve(folder, spelling));
}

function findFile(reference: FileReference): string {
  const candidates = placesOf(reference);
  const path = candidates.find((candidate) => existsSync(candidate));
  if (path !== undefined) {
    return path;
  }
  const wanted = candidates[0] as string;
  const close = nearest(basename(wanted), namesIn(dirname(wanted)));
  const base = reference.folder === undefined ? 'the working folder' : 'the file that gives it';
  const isRelative = !isAbsolute(reference.path) && !reference.path.startsWith(PROJECT_PREFIX);
  const general = isRelative ? `The path is relative to ${base}.` : 'Check the path.';
  throw reference.place.error(
    `there is no file ${printable(wanted)}`,
    close === undefined ? (pointToBundledFile(reference.path) ?? general) : `Did you mean ${quote(close)}?`,
  );
}

function checkHash({ sha256: expected, place }: FileReference, path: string, actual: string): void {
  if (expected !== undefined && expected !== actual) {
    const problem = `${printable(path)} has changed since the scenario was saved: its SHA-256 is now ${actual}`;
    throw place.error(problem, 'Restore the file, or remove "sha256" to run with it as it is.');
  }
}

function openReferenced(reference: FileReference, path: string): WorkloadFile {
  try {
    const opened = openWorkloadFile(path === STANDARD_INPUT ? path : shortPath(path));
    if (opened instanceof InputText) {
      const hint = `The formats are ${WORKLOAD_FORMATS.join(', ')}, plain or gzipped.`;
      throw reference.place.error(`${quote(reference.path)} is in no known workload format`, hint);
    }
    return opened;
  } catch (thrown) {
    // If the file has changed, that is the cause to give.
    if (reference.sha256 !== undefined && path !== STANDARD_INPUT && statSync(path).isFile()) {
      checkHash(reference, path, sha256OfFile(path));
    }
    throw thrown;
  }
}

/** Supplies files from disk and what the package bundles. It reads each file once, however often it is asked. */
export class NodeEnvironment implements ScenarioEnvironment {
  readonly bundledParts: Readonly<Record<string, Part>> = BUNDLED_PARTS;
  /** What modules would export, by paths that are no files. */
  givenCode: ReadonlyMap<string, unknown> | undefined = undefined;
  systemCode: ScenarioEnvironment['systemCode'] = undefined;
  babelPlugin: object | undefined = undefined;
  private readonly profiles: Map<string, ScenarioDocument> = new Map();
  private readonly workloads: Map<string, WorkloadFile> = new Map();
  private readonly sites: Map<string, SiteFolder> = new Map();
  private readonly parts: Map<string, LoadedFile<unknown>> = new Map();

  constructor(
    readonly partTimeoutMs: number = DEFAULT_TIMEOUT_MS,
    readonly commandScheduler?: SchedulerExport,
  ) {}

  bundledProfile(name: string, place: Place): ScenarioDocument {
    const paths = bundledProfiles();
    const path = paths.get(name);
    if (path === undefined) {
      const hint = `${suggest(name, [...paths.keys()], 'bundled profiles')} A file of your own is written ./name.yaml.`;
      throw place.error(`no bundled profile is named ${quote(name)}`, hint);
    }
    return this.profileAt(path);
  }

  profileFile(reference: FileReference): ScenarioDocument {
    return this.profileAt(findFile(reference));
  }

  workloadFile(reference: FileReference, options: ReaderOptions): LoadedFile<ImportedSource> {
    const isStandardInput = reference.path === STANDARD_INPUT;
    const path = isStandardInput ? STANDARD_INPUT : findFile(reference);
    const opened = getOrCreate(this.workloads, path, () => openReferenced(reference, path));
    const { contents, sha256 } = opened.read(options);
    checkHash(reference, isStandardInput ? opened.file : path, sha256);
    return { path, sha256, contents: { file: opened.file, contents } };
  }

  siteFolder(reference: FileReference): SiteFolder {
    const path = findFile(reference);
    if (!statSync(path).isDirectory()) {
      throw reference.place.error(`${quote(reference.path)} is not a folder`, 'Name the folder that holds slurm.conf.');
    }
    return getOrCreate(this.sites, path, () => openSiteFolder(shortPath(path)));
  }

  /** The hash is checked before the module is run. */
  partFile(reference: FileReference): LoadedFile<unknown> {
    if (this.givenCode?.has(reference.path)) {
      return { path: reference.path, sha256: '', contents: this.givenCode.get(reference.path) };
    }
    const path = findFile(reference);
    const sha256 = this.parts.get(path)?.sha256 ?? sha256OfFile(path);
    checkHash(reference, path, sha256);
    return getOrCreate(this.parts, path, () => ({
      path,
      sha256,
      contents: loadDefaultExport(path, reference.place, this.partTimeoutMs, this.babelPlugin),
    }));
  }

  findFile(reference: FileReference): { path: string; sha256: string } {
    const path = findFile(reference);
    const sha256 = sha256OfFile(path);
    checkHash(reference, path, sha256);
    return { path, sha256 };
  }

  parseYaml(text: string, origin: string): DataDocument {
    return parseYaml(text, origin);
  }

  /** Takes in a workload file that is open already. */
  remember(path: string, opened: WorkloadFile): void {
    this.workloads.set(path, opened);
  }

  private profileAt(path: string): ScenarioDocument {
    return getOrCreate(this.profiles, path, () => readDocument(shortPath(path)));
  }
}
