import { type DataObject, isDataObject, valueAt } from '../input/data-document.js';
import { InputError } from '../input/input-error.js';
import { counted } from '../input/text/quantities.js';
import { validate } from '../input/validate.js';
import { composeScenario, type ScenarioOverrides } from './compose.js';
import type { ScenarioDocument, ScenarioEnvironment } from './environment.js';
import { importFile } from './import-files.js';
import { logMachine } from './log-machine.js';
import type { JobLog } from './readers/job-log.js';
import { type LoadedScenario, resolveDocument } from './resolve-document.js';
import type { Scenario } from './scenario.js';
import { DEFAULT_TIME_LIMIT_DAYS, SCENARIO_VERSION, scenarioSchema } from './schema.js';
import { type ImportedSource, isJobLog } from './workload/imported-file.js';
import type { ImportedWorkload } from './workload/imported-workload.js';
import { sourceSchema } from './workload/source-schema.js';

const US_PER_DAY = 86_400_000_000;

/** A workload file that is run with no scenario. */
interface BareWorkload {
  /** As a scenario's `file` would give it. */
  readonly path: string;
  /** As messages name it. */
  readonly file: string;
  readonly name: string;
}

type Standalone = ImportedWorkload['standalone'] & { readonly source?: DataObject };

function documentFor({ path, file }: BareWorkload, keys: DataObject, source: DataObject = {}): ScenarioDocument {
  return {
    data: { version: SCENARIO_VERSION, ...keys, workload: [{ file: path, ...source }] },
    locate: () => ({ file }),
  };
}

/** The machine depends on the reader's options, so the flags that give those apply before the rest. */
function importAlone(
  bare: BareWorkload,
  { set: flags = [], setOrigins }: ScenarioOverrides,
  environment: ScenarioEnvironment,
): ImportedSource {
  const set = flags.filter((flag) => /^\s*workload(\.0|\[0\])\./.test(flag));
  const { merged } = composeScenario(documentFor(bare, {}), { set, setOrigins }, environment);
  const source = validate(sourceSchema, valueAt(merged.data, ['workload', 0]), merged.top.at('workload', 0));
  return importFile(source, 0, merged, environment).contents;
}

function standaloneLog(log: JobLog, groups: readonly DataObject[], hasQueueFromProfile: boolean): Standalone {
  const { worker, isWholeMachine, source, notes } = logMachine(log, groups);
  // A reservation of whole nodes would take all of a worker that stands for many.
  const besideProfile = isWholeMachine ? { scheduler: { backfill: { wholeWorkers: false } } } : {};
  // A scenario's own keys beat its profile, so the default must give way here.
  const keys = {
    cluster: { workers: [worker] },
    ...(hasQueueFromProfile ? besideProfile : { scheduler: { queue: 'easy' } }),
  };
  // Some logs count their time from 1970.
  const lastDay = Math.ceil(log.jobs.reduce((lastUs, job) => Math.max(lastUs, job.submitUs), 0) / US_PER_DAY);
  const isLate = lastDay > DEFAULT_TIME_LIMIT_DAYS / 2;
  return {
    keys: isLate ? { ...keys, limits: { time: `${lastDay + DEFAULT_TIME_LIMIT_DAYS}d` } } : keys,
    source,
    notes,
  };
}

/** What the flags alone say of the workers. */
function givenGroups(bare: BareWorkload, overrides: ScenarioOverrides, environment: ScenarioEnvironment): DataObject[] {
  const { merged } = composeScenario(documentFor(bare, { cluster: { workers: [{}] } }), overrides, environment);
  const groups = valueAt(merged.data, ['cluster', 'workers']);
  return Array.isArray(groups) ? groups.filter(isDataObject) : [];
}

function isQueueSetByProfile(
  bare: BareWorkload,
  { set: flags = [], setOrigins }: ScenarioOverrides,
  environment: ScenarioEnvironment,
): boolean {
  const set = flags.filter((flag) => /^\s*profile\s*=/.test(flag));
  const { merged } = composeScenario(documentFor(bare, {}), { set, setOrigins }, environment);
  return valueAt(merged.data, ['scheduler', 'queue']) !== undefined;
}

function notesOnQueue({ scheduler, cluster }: Scenario): string[] {
  if (!scheduler.backfill.wholeWorkers || cluster.workers.length > 1) {
    return [];
  }
  return [
    'With one worker, each reservation takes the whole machine. Set cluster.workers.0.count and .cores to its nodes.',
  ];
}

function missingSize({ jobs }: JobLog, file: string): InputError {
  const widest = jobs.reduce((most, { cores }) => Math.max(most, cores), 1);
  const hint = `Give its cores with --set cluster.workers.0.cores=N. The widest job needs ${counted(widest, 'core')}.`;
  return new InputError('the log does not say how large its machine is', hint, { file });
}

/** Runs the file on the machine that it describes, or on a site. */
export function resolveBareWorkload(
  bare: BareWorkload,
  overrides: ScenarioOverrides,
  environment: ScenarioEnvironment,
): LoadedScenario {
  if (overrides.set?.some((flag) => /^\s*site\s*[.=]/.test(flag))) {
    return resolveDocument(documentFor(bare, {}), bare.name, overrides, environment);
  }

  const { file, contents } = importAlone(bare, overrides, environment);
  const { keys, source, notes }: Standalone = isJobLog(contents)
    ? standaloneLog(
        contents,
        givenGroups(bare, overrides, environment),
        isQueueSetByProfile(bare, overrides, environment),
      )
    : contents.standalone;
  const document = documentFor(bare, keys, source);
  if (isJobLog(contents) && contents.machineCores === undefined) {
    const { merged } = composeScenario(document, overrides, environment);
    if (valueAt(merged.data, ['cluster', 'workers', 0, 'cores']) === undefined) {
      // A mistyped key may be the reason, and is then the better thing to report.
      validate(scenarioSchema, merged.data, merged.top);
      throw missingSize(contents, file);
    }
  }
  const loaded = resolveDocument(document, bare.name, overrides, environment);
  return { ...loaded, notes: [...loaded.notes, ...notes, ...notesOnQueue(loaded.scenario)] };
}
