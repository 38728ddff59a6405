import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import {
  type Axis,
  type GivenAxis,
  parseVaryFlag,
  pathOfAssignment,
  VARIANT_PATH,
} from '../../../experiments/sweep/axis.js';
import type { Manifest } from '../../../experiments/sweep/manifest.js';
import { defineSweep } from '../../../experiments/sweep/node/define.js';
import { readManifest, SWEEP_FILES } from '../../../experiments/sweep/node/manifest-file.js';
import { rowsOf } from '../../../experiments/sweep/node/outputs.js';
import { withRows } from '../../../experiments/sweep/node/read-sweep.js';
import { continueSweep, isOfThisBuild } from '../../../experiments/sweep/node/saved-sweep.js';
import { isWorthRetrying } from '../../../experiments/sweep/row.js';
import type { Shard } from '../../../experiments/sweep/shard.js';
import type { Sweep } from '../../../experiments/sweep/sweep.js';
import { readSweepFile, type SweepDescription } from '../../../experiments/sweep/sweep-file.js';
import { checkMetric, defaultView, findBaseline, type View } from '../../../experiments/sweep/view.js';
import { InputError } from '../../../input/input-error.js';
import { holdsSweep } from '../../../input/node/own-files.js';
import { printable } from '../../../input/quote.js';
import { parseYaml } from '../../../input/yaml-document.js';
import { isFilePath } from '../../../scenario/environment.js';
import { isSweepFile } from '../../../scenario/is-sweep-file.js';
import { readDocument } from '../../../scenario/node/load-file.js';
import { printNote } from '../../printing/terminal.js';
import type { SweepArguments } from './command.js';

/** A larger file is a workload or a scenario, and is not worth parsing twice. */
const LARGEST_SWEEP_FILE_BYTES = 1_000_000;
const DEFINING_FLAGS = ['vary', 'set', 'variant', 'seed', 'seeds', 'warm-up', 'scheduler'] as const;

/** What the command line asks for. */
export interface SweepTarget {
  readonly sweep: Sweep;
  readonly view: View;
  readonly shard: Shard | undefined;
  readonly out: string | undefined;
}

export function sweepFileAt(path: string): SweepDescription | undefined {
  const stats = /\.(ya?ml|json)$/i.test(path) && existsSync(path) ? statSync(path) : undefined;
  const document = stats?.isFile() && stats.size <= LARGEST_SWEEP_FILE_BYTES ? readDocument(path) : undefined;
  if (document === undefined || !isSweepFile(document.data)) {
    return undefined;
  }
  const described = readSweepFile(document, parseYaml);
  const beside = isAbsolute(described.scenario) ? described.scenario : join(dirname(path), described.scenario);
  return existsSync(beside) || isFilePath(described.scenario) ? { ...described, scenario: beside } : described;
}

/** Flags replace what the file says. One that varies or sets a path replaces the file's axis of that path. */
function axesOf(given: SweepArguments, fromSweepFile: readonly GivenAxis[]): GivenAxis[] {
  const flagged = (given.vary ?? []).map((text) => parseVaryFlag(text, parseYaml));
  const fixedPaths = [
    ...(given.set ?? []).map(pathOfAssignment),
    ...(given.variant === undefined ? [] : [VARIANT_PATH]),
    ...(given['warm-up'] === undefined ? [] : ['warmUp']),
  ];
  const clash = flagged.find(({ path }) => fixedPaths.includes(path));
  if (clash !== undefined) {
    throw new InputError('another flag gives this one value', 'Keep one of the two.', clash.location);
  }
  const kept = fromSweepFile
    .filter(({ path }) => !fixedPaths.includes(path))
    .map((axis) => flagged.find(({ path }) => path === axis.path) ?? axis);
  return [...kept, ...flagged.filter((axis) => !kept.includes(axis))];
}

function viewOf(given: SweepArguments, axes: readonly Axis[], fallback: View): View {
  const named = given.metric?.flatMap((text) => text.split(','));
  const metrics = named?.map((name) => checkMetric(name, { file: `--metric ${printable(name)}` })) ?? fallback.metrics;
  const location = { file: `--baseline ${printable(given.baseline ?? '')}` };
  const baseline = given.baseline === undefined ? fallback.baseline : findBaseline(axes, given.baseline, location);
  return { metrics: [...new Set(metrics)], baseline };
}

export function fixedWarmUp(flag: string | undefined): GivenAxis[] {
  return flag === undefined
    ? []
    : [{ path: 'warmUp', values: [flag], location: { file: '--warm-up' }, folder: undefined }];
}

function fromScenario(given: SweepArguments): SweepTarget {
  const file = sweepFileAt(given.scenario);
  const axes = axesOf(given, file?.axes ?? []);
  const { seed } = given;
  const fixed = [...(file?.fixed ?? []), ...fixedWarmUp(given['warm-up'])];
  const { sweep, notes, recordsWaits } = defineSweep({
    ...given,
    scenario: file?.scenario ?? given.scenario,
    variant: given.variant ?? file?.variant,
    seeds: given.seeds ?? (seed === undefined ? file?.seeds : { first: seed, last: seed }),
    axes,
    fixed,
  });
  const usual = defaultView(axes, recordsWaits);
  const written = given.baseline === undefined ? file?.baseline : undefined;
  const view = viewOf(given, axes, {
    metrics: file?.metrics ?? usual.metrics,
    baseline: written === undefined ? usual.baseline : findBaseline(axes, written.text, written.location),
  });
  notes.forEach(printNote);
  return { sweep, view, shard: given.shard, out: given.out };
}

/** Then any version can draw the sweep again, since its rows are not mixed with those of another. */
function needsNoRun(given: SweepArguments, folder: string, manifest: Manifest): boolean {
  if (!manifest.complete || given.shard !== undefined || resolve(given.out ?? folder) !== resolve(folder)) {
    return false;
  }
  // Reading every row also refuses a journal that lacks one.
  const retriable = withRows(folder, manifest, (rowOf) => Array.from(rowsOf(manifest, rowOf), isWorthRetrying));
  return !(given.retry && retriable.includes(true));
}

function fromFolder(given: SweepArguments, folder: string): SweepTarget {
  const flag = DEFINING_FLAGS.find((name) => given[name] !== undefined);
  if (flag !== undefined) {
    const hint = 'Leave it out, or name the scenario in place of the folder.';
    throw new InputError(`--${flag} cannot change a sweep that has begun`, hint, { file: folder });
  }
  const manifest = readManifest(folder);
  const { sweep, view, shard } = manifest;
  const isRedrawn = !isOfThisBuild(sweep) && needsNoRun(given, folder, manifest);
  return {
    sweep: isRedrawn ? sweep : continueSweep(sweep, folder, given.schedulerCommand),
    view: viewOf(given, sweep.axes, view),
    shard: given.shard ?? shard,
    out: given.out ?? folder,
  };
}

/** The argument is a scenario, a workload, a sweep file, or the folder or manifest of a sweep that has begun. */
export function openSweepTarget(given: SweepArguments): SweepTarget {
  const folder = basename(given.scenario) === SWEEP_FILES.manifest ? dirname(given.scenario) : given.scenario;
  return holdsSweep(folder) ? fromFolder(given, folder) : fromScenario(given);
}
