import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../../input/input-error.js';
import { NodeEnvironment } from '../../../scenario/node/load-environment.js';
import { openScenario } from '../../../scenario/node/load-scenario.js';
import { hostedSystemOf } from '../../../scenario/system.js';
import type { Workload } from '../../../scenario/workload/workload.js';
import type { RunFacts } from '../../../verdict/ledger/facts.js';
import { LogFacts } from '../../logs/log-facts.js';
import { RUN_FILES } from './file-names.js';
import { olderImportSettings } from './older-imports.js';
import { readSummaryAs } from './read-summary.js';
import { readSavedAnalysis, reloadLog } from './saved-analysis.js';

export interface SavedFacts extends Pick<RunFacts, 'workers' | 'cluster' | 'warmUpUs' | 'hostedSystem'> {
  readonly workload: RunFacts['workload'] & Pick<Workload, 'findTask'> & Partial<Pick<Workload, 'histories'>>;
  /** What an import assumed, changed or left out. */
  readonly notes?: readonly string[];
}

const taskTotalSchema = z.object({ tasks: z.object({ total: z.number() }) });

function loadFacts(folder: string): SavedFacts {
  const analysis = readSavedAnalysis(folder);
  if (analysis !== undefined) {
    return new LogFacts(reloadLog(analysis).log.history);
  }
  // The tasks and workers do not depend on the scheduler, so a run that had a command needs none here.
  const environment = new NodeEnvironment(undefined, () => ({ step: (): [] => [] }));
  const set = olderImportSettings(folder);
  const { scenario, notes } = openScenario(join(folder, RUN_FILES.scenario), environment)({ set });
  const { workload, cluster, warmUpUs } = scenario;
  if (set.length > 0 && workload.taskCount !== readSummaryAs(folder, taskTotalSchema).tasks.total) {
    throw new InputError('an earlier version kept other rows of its log');
  }
  return { workload, workers: cluster.workers, cluster, warmUpUs, notes, hostedSystem: hostedSystemOf(scenario) };
}

/** What a trace does not say of its tasks and workers. If that cannot be had, `onLack` is told why. */
export function readFacts(
  folder: string,
  changed: readonly string[],
  onLack: (cause: string) => void,
): SavedFacts | undefined {
  if (changed.includes(RUN_FILES.scenario)) {
    onLack(`${RUN_FILES.scenario} has changed since the run`);
    return undefined;
  }
  try {
    return loadFacts(folder);
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    onLack(`${RUN_FILES.scenario} no longer loads (${error.message.replace(/\n\s*/, '. ')})`);
    return undefined;
  }
}
