import type { TopLevelSpec } from 'vega-lite';
import type { SiteCalibration } from '../../sim/experiments/calibrate/site/calibration.js';
import type { PlanReport } from '../../sim/experiments/plan/report.js';
import type { ScenarioOverrides } from '../../sim/scenario/compose.js';
import type { History } from '../../sim/scenario/logs/history.js';
import type { Scenario } from '../../sim/scenario/scenario.js';

export type Cell = string | number;
/** A line of a CSV file, by column. */
type Row<Columns> = { readonly [Column in keyof Columns]: Cell };

/** A table that takes long to make. It is published as `NAME.csv`, with a row for each job. */
export interface CostlyTable<Job, Measured> {
  readonly name: string;
  readonly jobs: readonly Job[];
  /** The check measures one job in this many, and takes the others from the published file. */
  readonly checkEvery: number;
  measure(job: Job): Measured;
}

export interface PlanQuestion {
  readonly scenario: string;
  readonly vary: string;
  readonly goal: string;
  readonly lastSeed: number;
}

/** What results are made from. Paths start at the repository's root. */
export interface Sources {
  readonly caseNames: readonly string[];
  scenario(target: string, overrides?: ScenarioOverrides): Scenario;
  scenarioFromData(document: object): Scenario;
  namesIn(folder: string): string[];
  readText(path: string): string;
  readJson<Contents>(path: string): Contents;
  readLog(path: string): History;
  /** Only for a publication that `needsPublicData`. */
  publicPath(path: string): string;
  sha256(text: string): string;
  plan(question: PlanQuestion): Promise<PlanReport>;
  calibrateSite(log: string): SiteCalibration;
  costlyRows<Job extends Row<Job>, Measured extends Row<Measured>>(
    table: CostlyTable<Job, Measured>,
  ): (Job & Measured)[];
}

export interface Page {
  /** The paragraphs and tables below the title, in Markdown. */
  readonly blocks: readonly string[];
  /** Each becomes `NAME.svg`, and needs a table of the same name. */
  readonly figures?: Readonly<Record<string, TopLevelSpec>>;
  /** Each becomes `NAME.csv`. */
  readonly tables?: Readonly<Record<string, readonly object[]>>;
}

/** A line of the index. */
export interface Listing {
  /** Its page is `results/NAME.md`. */
  readonly name: string;
  readonly title: string;
  /** How it is made, in a sentence. */
  readonly method: string;
  /** What was fitted and what predicted, in a few words. */
  readonly basis: string;
}

export interface Publication extends Listing {
  /** Its files must all be called `NAME.*`, so that they are known when the data is not at hand. */
  readonly needsPublicData?: boolean;
  make(sources: Sources): Page | Promise<Page>;
}
