import type { DataDocument, Place } from '../input/data-document.js';
import type { Part, SchedulerExport } from './part.js';
import type { ReaderOptions } from './readers/job-log.js';
import type { SiteFolder } from './site/files.js';
import type { SystemCode, SystemName } from './system.js';
import type { ImportedSource } from './workload/imported-file.js';

/** A document that may refer to files. */
export interface ScenarioDocument extends DataDocument {
  /** What its paths are relative to. Undefined for the working folder. */
  readonly folder?: string;
}

export interface FileReference {
  /** As the user wrote it. */
  readonly path: string;
  /** What the path is relative to. Undefined for the working folder. */
  readonly folder: string | undefined;
  /** If given, a file with another hash is refused. */
  readonly sha256: string | undefined;
  readonly place: Place;
}

export interface LoadedFile<Contents> {
  /** Absolute, or `-` for standard input. */
  readonly path: string;
  readonly sha256: string;
  readonly contents: Contents;
}

/** All that resolving a scenario needs from outside. Each function throws an `InputError` for what it cannot supply. */
export interface ScenarioEnvironment {
  readonly bundledParts: Readonly<Record<string, Part>>;
  /** What `parts: { manager: command }` stands for. Only the command line can supply it. */
  readonly commandScheduler?: SchedulerExport;
  /** The real time after which a part from a file counts as hung. */
  readonly partTimeoutMs?: number;
  /** Supplies the real systems, where they can run. */
  readonly systemCode?: ((name: SystemName) => SystemCode) | undefined;
  bundledProfile(name: string, place: Place): ScenarioDocument;
  profileFile(reference: FileReference): ScenarioDocument;
  workloadFile(reference: FileReference, options: ReaderOptions): LoadedFile<ImportedSource>;
  siteFolder?(reference: FileReference): SiteFolder;
  /** Gives the module's default export. */
  partFile(reference: FileReference): LoadedFile<unknown>;
  /** Finds a file that a system is made of, where there are files. */
  findFile?(reference: FileReference): Omit<LoadedFile<never>, 'contents'>;
  /** `origin` stands for the file in messages. */
  parseYaml(text: string, origin: string): DataDocument;
}

/** Starts a path that is relative to the user's project, wherever in it the scenario lies. */
export const PROJECT_PREFIX = '<project>/';

/** Tells a path from the name of something bundled. */
export function isFilePath(reference: string): boolean {
  return /[/\\]|\.(?:[cm]?[jt]s|ya?ml|json)$/i.test(reference);
}
