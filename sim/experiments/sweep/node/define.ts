import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { STANDARD_INPUT } from '../../../input/node/file-chunks.js';
import { printable } from '../../../input/quote.js';
import { type OpenedScenario, openRequest, type ScenarioRequest } from '../../../run/node/scenario-request.js';
import type { ScenarioOverrides } from '../../../scenario/compose.js';
import type { LoadedScenario } from '../../../scenario/resolve-document.js';
import { recordsWaits, shareLeftOut } from '../../../scenario/workload/imported-file.js';
import { VERSION } from '../../../version.js';
import type { SeedRange } from '../../explore/explorer.js';
import { checkAxes, type GivenAxis, labelOf, VARIANT_PATH } from '../axis.js';
import { type Change, changesBetween } from '../changes.js';
import { checkSize, describePoint, pointCount, valuesAt } from '../grid.js';
import { METRIC_NAMES } from '../row.js';
import type { PointInput } from '../sweep.js';
import { type InputFile, inputsOf, jsonWithPaths, type Sweep, scenarioAt } from '../sweep.js';

export interface SweepRequest extends ScenarioRequest {
  readonly axes: readonly GivenAxis[];
  /** The default is the scenario's own seed. */
  readonly seeds?: SeedRange;
  /** Each has one value. They apply before `set`. */
  readonly fixed?: readonly GivenAxis[];
}

export interface DefinedSweep {
  readonly sweep: Sweep;
  readonly notes: string[];
  /** The first point that takes jobs from a log. */
  readonly logPoint: number | undefined;
  /** Whether any point gives a worker a price. */
  readonly hasPrices: boolean;
  /** Whether any point has a log with recorded waits. */
  readonly recordsWaits: boolean;
  readonly pointInputs: readonly PointInput[];
}

/** Several numbers that were read as one value, such as `2-4`, `2 3 4` or `[2,3]`. */
const NEAR_LIST = /^[[{"]*\d+[-;:,. ]+\d/;
const LIST_HINT = 'Write a range as 2..4 and a list as 2,3,4, with no brackets.';

export function commandSha256(command: string | undefined): string | null {
  return command === undefined ? null : createHash('sha256').update(command).digest('hex');
}

/** Input files count by their contents, so that shards agree wherever their machines keep them. */
export function sweepId(sweep: Omit<Sweep, 'id'>): string {
  const { version, axes, seeds, metrics, inputs } = sweep;
  const hashes = new Map(inputs.map(({ path, sha256 }) => [path, sha256]));
  const hash = createHash('sha256').update(JSON.stringify([version, axes, seeds, metrics, sweep.commandSha256]));
  for (const point of sweep.changes.keys()) {
    hash.update(jsonWithPaths(scenarioAt(sweep, point), hashes));
  }
  return hash.digest('hex');
}

function overridesAt({ axes, fixed = [], set = [], seeds }: SweepRequest, point: number): ScenarioOverrides {
  const values = valuesAt(axes, point);
  const chosen = axes.flatMap(
    (axis, position) => axis.settings?.get(values[position]) ?? { ...axis, values: [values[position]] },
  );
  const variant = chosen.find(({ path }) => path === VARIANT_PATH);
  // A whole is set before its parts, which it would otherwise replace.
  const varied = chosen.filter((axis) => axis !== variant).sort((a, b) => a.path.length - b.path.length);
  const assignment = ({ path, values: [value] }: GivenAxis): string => `${path}=${JSON.stringify(value)}`;
  return {
    variant: variant && labelOf(variant.values[0]),
    seed: seeds?.first,
    set: [...fixed.map(assignment), ...set, ...varied.map(assignment)],
    setOrigins: new Map([...fixed, ...varied].map((axis) => [assignment(axis), axis])),
    allowsMisfits: true,
  };
}

function loadPoint(opened: OpenedScenario, request: SweepRequest, point: number): LoadedScenario {
  const overrides = overridesAt(request, point);
  try {
    return opened.load(overrides);
  } catch (thrown) {
    if (!(thrown instanceof InputError) || request.axes.length === 0) {
      throw thrown;
    }
    const variantAxis = request.axes.find(({ path }) => path === VARIANT_PATH);
    const isOfVariant = variantAxis !== undefined && thrown.location?.file.startsWith('--variant ');
    const where = `This is at the point ${printable(describePoint(request.axes, point))}.`;
    const slip = valuesAt(request.axes, point).some(
      (value) => typeof value !== 'number' && NEAR_LIST.test(labelOf(value)),
    );
    const advice = slip && thrown.code === 'not-a-number' ? LIST_HINT : thrown.hint;
    const hint = advice === undefined ? where : `${advice}\n  ${where}`;
    throw new InputError(thrown.problem, hint, isOfVariant ? variantAxis.location : thrown.location, thrown.code);
  }
}

/** The scenario as the request has it, before any axis changes it. */
export function loadWithoutAxes(opened: OpenedScenario, request: SweepRequest): LoadedScenario {
  return opened.load(overridesAt({ ...request, axes: [] }, 0));
}

function refusePipe({ path }: InputFile): void {
  const stats = path === STANDARD_INPUT ? undefined : statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() && !stats?.isDirectory()) {
    const problem = 'a sweep cannot take its workload from a pipe, since each thread and each replay reads it again';
    throw new InputError(problem, 'Save it as a file, and name that.');
  }
}

/** A bare log's GPUs are spread over its workers, so a smaller cluster would get larger nodes, and seem to do. */
function refuseShiftingGpus(axes: readonly GivenAxis[], changes: readonly (readonly Change[])[]): void {
  const gpusPath = 'cluster.workers.0.gpus';
  const counts = axes.find(({ path }) => path === 'cluster.workers.0.count');
  const isVaried = axes.some(({ path }) => `${gpusPath}.`.startsWith(`${path}.`) || /^(variant|workload)\b/.test(path));
  if (counts !== undefined && !isVaried && changes.flat().some(([path]) => path.join('.') === gpusPath)) {
    const problem = 'the log does not say how many GPUs a worker has, and its jobs need them';
    throw new InputError(problem, `Give them with --set ${gpusPath}=N.`, counts.location);
  }
}

/** Resolves the scenario at every point, so that any bad value is refused before a run starts. */
export function defineSweep(
  request: SweepRequest,
  opened: OpenedScenario = openRequest({ ...request, set: [] }),
  checkPoint?: (loaded: LoadedScenario, point: number) => void,
): DefinedSweep {
  checkAxes(request.axes);
  checkSize({ axes: request.axes, seeds: request.seeds ?? { first: 1, last: 1 } });
  const notes = new Set<string>();
  const inputs = new Map<string, InputFile>();
  const changes: Change[][] = [];
  let first: DataObject | undefined;
  let logPoint: number | undefined;
  let hasPrices = false;
  let hasWaits = false;
  const pointInputs: PointInput[] = [];
  for (let point = 0; point < pointCount(request.axes); point++) {
    const loaded = loadPoint(opened, request, point);
    checkPoint?.(loaded, point);
    const document = JSON.parse(JSON.stringify(loaded.saved)) as DataObject;
    first ??= document;
    logPoint ??= loaded.scenario.workload.histories.length > 0 ? point : undefined;
    hasPrices ||= loaded.scenario.cluster.workers.some(({ pricePerHour }) => pricePerHour > 0);
    const files = [...loaded.imports.values()].map(({ contents }) => contents);
    hasWaits ||= files.some(recordsWaits);
    pointInputs.push({
      cores: loaded.scenario.cluster.workers.reduce((sum, { capacity }) => sum + capacity.cores, 0),
      imports: files.map(({ report }) => report),
      shareLeftOut: Math.max(0, ...files.map(shareLeftOut)),
      workers: loaded.scenario.cluster.workers.length,
      meteredWorkers: loaded.scenario.cluster.workers.filter(({ watts }) => watts !== undefined).length,
    });
    changes.push(changesBetween(first, document));
    for (const input of inputsOf(document)) {
      inputs.set(input.path, input);
    }
    for (const note of loaded.notes) {
      notes.add(note);
    }
  }
  inputs.forEach(refusePipe);
  refuseShiftingGpus(request.axes, changes);
  const scenario = first as DataObject;
  const sweep = {
    version: VERSION,
    name: String(scenario.name),
    axes: request.axes.map(({ path, values }) => ({ path, values })),
    seeds: request.seeds ?? { first: Number(scenario.seed), last: Number(scenario.seed) },
    metrics: METRIC_NAMES,
    inputs: [...inputs.values()],
    commandSha256: commandSha256(request.schedulerCommand),
    scenario,
    changes,
  };
  return {
    sweep: { id: sweepId(sweep), ...sweep },
    notes: [...notes],
    logPoint,
    hasPrices,
    recordsWaits: hasWaits,
    pointInputs,
  };
}
