import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CostlyTable, PlanQuestion, Sources } from '../../../scenarios/results/publication.js';
import { assert } from '../../../src/support/assert.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { calibrateJobLog } from '../../experiments/calibrate/node/calibrate-job-log.js';
import type { SiteCalibration } from '../../experiments/calibrate/site/calibration.js';
import { parseGoal } from '../../experiments/plan/goal.js';
import { runPlan } from '../../experiments/plan/node/run-plan.js';
import type { PlanReport } from '../../experiments/plan/report.js';
import { parseVaryFlag } from '../../experiments/sweep/axis.js';
import { PACKAGE_ROOT } from '../../input/node/package-root.js';
import { parseYaml } from '../../input/yaml-document.js';
import type { ScenarioOverrides } from '../../scenario/compose.js';
import type { History } from '../../scenario/logs/history.js';
import { bundledFiles, namesIn } from '../../scenario/node/bundled.js';
import { loadLog } from '../../scenario/node/load-log.js';
import { openScenario, scenarioFromData } from '../../scenario/node/load-scenario.js';
import type { Scenario } from '../../scenario/scenario.js';

/** The rows of a table as it was published, by the table's name. */
export type PublishedRows = (name: string) => readonly Readonly<Record<string, unknown>>[];

/** A bundled name must not lead to a file of that name in the working folder. */
function pathOf(target: string): string {
  return bundledFiles().find(({ name }) => name === target)?.path ?? resolve(PACKAGE_ROOT, target);
}

export class NodeSources implements Sources {
  readonly caseNames: readonly string[] = bundledFiles().flatMap(({ name, kind }) => (kind === 'case' ? [name] : []));
  /** What `costlyRows` has given so far. */
  readonly costlyTables: Record<string, readonly object[]> = {};
  private readonly opened: Map<string, ReturnType<typeof openScenario>> = new Map();

  /** Given `publishedRows`, only a sample of each costly table is measured. */
  constructor(
    private readonly publicData?: string,
    private readonly publishedRows?: PublishedRows,
  ) {}

  scenario(target: string, overrides?: ScenarioOverrides): Scenario {
    return getOrCreate(this.opened, target, () => openScenario(pathOf(target)))(overrides).scenario;
  }

  scenarioFromData(document: object): Scenario {
    return scenarioFromData({ version: 1, ...document });
  }

  namesIn(folder: string): string[] {
    return namesIn(resolve(PACKAGE_ROOT, folder));
  }

  readText(path: string): string {
    return readFileSync(resolve(PACKAGE_ROOT, path), 'utf8');
  }

  readJson<Contents>(path: string): Contents {
    return JSON.parse(readFileSync(resolve(PACKAGE_ROOT, path), 'utf8')) as Contents;
  }

  readLog(path: string): History {
    return loadLog(resolve(PACKAGE_ROOT, path)).history;
  }

  publicPath(path: string): string {
    assert(this.publicData !== undefined, 'a publication that reads the public data says so');
    return resolve(this.publicData, path);
  }

  sha256(text: string): string {
    return createHash('sha256').update(text).digest('hex');
  }

  async plan({ scenario, vary, goal, lastSeed }: PlanQuestion): Promise<PlanReport> {
    const axes = [parseVaryFlag(vary, parseYaml)] as const;
    const seeds = { first: 1, last: lastSeed };
    return (await runPlan({ scenario: pathOf(scenario), axes, seeds, goals: [parseGoal(goal)], jobs: 1 })).report;
  }

  calibrateSite(log: string): SiteCalibration {
    return calibrateJobLog({ log });
  }

  costlyRows<Job extends object, Measured>(table: CostlyTable<Job, Measured>): (Job & Measured)[] {
    const published = this.publishedRows?.(table.name) ?? [];
    const rows = table.jobs.map((job, index) => {
      const earlier = published[index];
      const isOfJob = earlier !== undefined && Object.entries(job).every(([key, value]) => earlier[key] === value);
      const isInSample = index % table.checkEvery === 0;
      return isOfJob && !isInSample ? (earlier as Job & Measured) : { ...job, ...table.measure(job) };
    });
    this.costlyTables[table.name] = rows;
    return rows;
  }
}
