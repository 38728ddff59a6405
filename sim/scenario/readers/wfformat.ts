import { append } from '../../../src/support/maps.js';
import { type DataPath, Place, valueAt } from '../../input/data-document.js';
import type { InputText } from '../../input/input-text.js';
import { looksLikeJson } from '../../input/json-document.js';
import { suggest } from '../../input/nearest.js';
import { describeValue, quote } from '../../input/quote.js';
import { US_PER_SECOND } from '../../input/text/quantities.js';
import { validate } from '../../input/validate.js';
import type { ImportedTasks } from '../workload/imported-file.js';
import type { DeclaredFile } from '../workload/source-schema.js';
import type { ImportReport } from './job-log.js';
import { readFlatListing } from './wfformat-flat.js';
import { type Listing, noteOn } from './wfformat-listing.js';
import { standaloneCluster } from './wfformat-machines.js';
import { type ExecutedTask, type Workflow, workflowSchema } from './wfformat-schema.js';

const VERSIONS: readonly string[] = ['1.3', '1.4', '1.5', '1.6'];
const FLAT_VERSIONS: readonly string[] = ['1.3', '1.4'];

/** Where the format keeps what a scenario's keys hold. */
const SPECIFIED_KEYS: Readonly<Record<string, string>> = {
  after: 'parents',
  inputs: 'inputFiles',
  outputs: 'outputFiles',
};
const EXECUTED_KEYS: Readonly<Record<string, string>> = { cores: 'coreCount', memory: 'memoryInBytes' };

export function isWfFormat(input: InputText): boolean {
  if (!looksLikeJson(input.text) || !/"(workflow|schemaVersion)"\s*:/.test(input.text)) {
    return false;
  }
  const has = (key: string): boolean => valueAt(input.json().data, [key]) !== undefined;
  return has('schemaVersion') || (has('workflow') && !has('cluster'));
}

function checkHeader(data: unknown, top: Place): void {
  const version = valueAt(data, ['schemaVersion']);
  if (!VERSIONS.includes(String(version))) {
    const problem =
      version === undefined
        ? 'the workflow has no "schemaVersion"'
        : `WfFormat version ${describeValue(version)} cannot be read`;
    throw top.at('schemaVersion').error(problem, `The versions that can be read are ${VERSIONS.join(', ')}.`);
  }
  const lacks = (path: DataPath): boolean => valueAt(data, path) === undefined;
  if (!lacks(['workflow', 'specification']) && lacks(['workflow', 'execution'])) {
    const hint = 'Add "execution", with an "id" and a "runtimeInSeconds" for each task.';
    throw top.at('workflow').error('the workflow has no "execution", so its tasks have no run times', hint);
  }
}

function positionsById(items: readonly { readonly id: string }[], place: Place): Map<string, number> {
  const positions = new Map<string, number>();
  for (const [position, { id }] of items.entries()) {
    if (positions.has(id)) {
      throw place.at(position, 'id').error(`two tasks have the id ${quote(id)}`, 'Give each task its own id.');
    }
    positions.set(id, position);
  }
  return positions;
}

/** Either end of an edge may declare it. */
function parentsById({ specification }: Workflow, place: Place): Map<string, string[]> {
  const positions = positionsById(specification.tasks, place);
  const parents = new Map<string, string[]>();
  for (const [position, task] of specification.tasks.entries()) {
    for (const key of ['parents', 'children'] as const) {
      for (const [index, other] of task[key]?.entries() ?? []) {
        if (!positions.has(other)) {
          const problem = `task ${quote(task.id)} has ${quote(other)} among its ${key}, but no task has that id`;
          throw place.at(position, key, index).error(problem, suggest(other, [...positions.keys()], 'tasks'));
        }
        append(parents, key === 'parents' ? task.id : other, key === 'parents' ? other : task.id);
      }
    }
  }
  return parents;
}

function sizesById({ specification }: Workflow, place: Place): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const [position, { id, sizeInBytes }] of specification.files?.entries() ?? []) {
    const bytes = Math.round(sizeInBytes);
    if ((sizes.get(id) ?? bytes) !== bytes) {
      throw place.at(position, 'id').error(`the file ${quote(id)} is listed with two sizes`, 'Keep one of the two.');
    }
    sizes.set(id, bytes);
  }
  return sizes;
}

function readListing(input: InputText): Listing {
  const { data, locate } = input.json();
  const top = new Place(locate);
  checkHeader(data, top);
  const written = valueAt(data, ['workflow']);
  if (FLAT_VERSIONS.includes(String(valueAt(data, ['schemaVersion'])))) {
    return readFlatListing(written, locate);
  }
  return {
    workflow: validate(workflowSchema, written, top.at('workflow')),
    specified: top.at('workflow', 'specification', 'tasks'),
    executed: top.at('workflow', 'execution', 'tasks'),
    filesPlace: top.at('workflow', 'specification', 'files'),
    notes: [],
  };
}

function reportOn(kept: number, rounded: number, unspecified: number): ImportReport {
  return {
    format: 'WfFormat',
    read: kept + unspecified,
    kept,
    changed: rounded === 0 ? {} : { 'rounded up to whole cores': rounded },
    dropped: unspecified === 0 ? {} : { 'in "execution" but not in "specification"': unspecified },
  };
}

export function readWfFormat(input: InputText): ImportedTasks {
  const { workflow, specified, executed, filesPlace, notes: listingNotes } = readListing(input);
  const { specification, execution } = workflow;
  const parents = parentsById(workflow, specified);
  const sizes = sizesById(workflow, filesPlace);
  const runPositions = positionsById(execution.tasks, executed);
  const tasks = specification.tasks.map(({ id, inputFiles, outputFiles }, position) => {
    const run: ExecutedTask | undefined = execution.tasks[runPositions.get(id) ?? -1];
    if (run === undefined) {
      const hint = 'Add its "id" and "runtimeInSeconds" to workflow.execution.tasks.';
      throw specified.at(position, 'id').error(`task ${quote(id)} has no run time`, hint);
    }
    return {
      id,
      duration: Math.round(run.runtimeInSeconds * US_PER_SECOND),
      cores: Math.max(1, Math.ceil(run.coreCount ?? 1)),
      memory: Math.round(run.memoryInBytes ?? 0),
      after: parents.get(id),
      inputs: inputFiles ?? [],
      outputs: [...new Set(outputFiles)].map((name) => ({ name, size: sizes.get(name) ?? 0 })),
    };
  });

  const ids = new Set(tasks.map(({ id }) => id));
  const produced = new Set(tasks.flatMap(({ outputs }) => outputs.map(({ name }) => name)));
  const outside = [...new Set(tasks.flatMap(({ inputs }) => inputs))].filter((name) => !produced.has(name));
  const files = outside.map((name): DeclaredFile => ({ name, size: sizes.get(name) ?? 0 }));
  const unsized = [...outside, ...produced].filter((name) => !sizes.has(name));
  const unspecified = [...runPositions.keys()].filter((id) => !ids.has(id));
  const rounded = execution.tasks
    .filter(({ id, coreCount }) => ids.has(id) && (!Number.isInteger(coreCount ?? 1) || coreCount === 0))
    .map(({ id }) => id);
  const notes = [
    ...listingNotes,
    ...noteOn(unsized, 'file', 'Taken as empty, since no size is given'),
    ...noteOn(unspecified, 'task', 'Left out, since they are in "execution" but not in "specification"'),
    ...noteOn(rounded, 'task', 'Rounded up to whole cores'),
  ];

  const placeOf = (index: number, key: string): Place => {
    const executedKey = EXECUTED_KEYS[key];
    return executedKey === undefined
      ? specified.at(index, SPECIFIED_KEYS[key] ?? key)
      : executed.at(runPositions.get(tasks[index]?.id ?? '') ?? 0, executedKey);
  };
  const report = reportOn(tasks.length, rounded.length, unspecified.length);
  const standalone = standaloneCluster(execution.machines ?? [], tasks);
  return { tasks, files, filesPlace, notes, report, placeOf, standalone };
}
