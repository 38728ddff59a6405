import type { Lesson } from './lessons/lesson.js';

/** Moves one number in a scenario's text. */
export interface Slider {
  readonly label: string;
  /** Dotted, as `--set` takes it. */
  readonly path: string;
  readonly min: number;
  readonly max: number;
  readonly step: number;
  /** Written after the number. */
  readonly unit: string;
}

export interface CatalogEntry {
  readonly name: string;
  readonly kind: 'case' | 'example' | 'lesson';
  readonly text: string;
  /** One sentence on what the variant `fixed` changes. */
  readonly fix: string | undefined;
  readonly sliders: readonly Slider[];
  /** The page opens with it, unless a link says otherwise. */
  readonly isFirst: boolean;
}

/** The bundled files that a page carries. */
export interface Catalog {
  readonly version: string;
  readonly entries: readonly CatalogEntry[];
  readonly lessons: readonly Lesson[];
  /** The text of each, by name. */
  readonly profiles: Readonly<Record<string, string>>;
}

/** All that decides a run, and all that a link holds. */
export interface Setup {
  /** Of the catalog's entry that it started from. */
  readonly name: string;
  readonly text: string;
  /** Undefined for the scenario's own default. */
  readonly variant: string | undefined;
  readonly seed: number | undefined;
}

/** One of the runs that stand side by side. */
export interface RunSpec extends Setup {
  readonly label: string;
  /** Each is `path=value`, as `--set` takes it. */
  readonly set?: readonly string[];
  readonly isKnownByName: boolean;
}

/** Whether the command line has this text under the entry's name. */
export function isKnownByName(entry: CatalogEntry, text: string): boolean {
  return entry.kind !== 'lesson' && text === entry.text;
}

/** Stands for the edited text in messages, and names its download. */
export const SCENARIO_FILE = 'scenario.yaml';
