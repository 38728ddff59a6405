import type { Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import { declareBag } from './bag.js';
import { declareBatches } from './batches.js';
import { BlockWorkload } from './block-workload.js';
import { Catalog } from './catalog.js';
import { checkCycles } from './check-cycles.js';
import { checkEnds } from './check-ends.js';
import { checkFit } from './check-fit.js';
import { declareComputations } from './computations.js';
import { type ImportedSource, isJobLog } from './imported-file.js';
import { type ImportedWorkload, shifted } from './imported-workload.js';
import { declareJobLog, type LogCluster } from './job-log-block.js';
import { declareFiles, declareTaskList } from './listed-tasks.js';
import { declareLoops } from './loops.js';
import { declareReduction } from './reduction.js';
import { SourceDraws } from './source-draws.js';
import type { Source } from './source-schema.js';
import type { LinkSource, TaskBlock } from './task-block.js';
import type { Workload } from './workload.js';

interface WorkloadSetup extends LogCluster {
  readonly sources: readonly Source[];
  /** The contents of each `file` source, by its position. */
  readonly imports: ReadonlyMap<number, ImportedSource>;
  readonly seed: number;
  readonly workerCount: number;
  /** Of the fastest worker. */
  readonly topSpeed: number;
  readonly allowsMisfits?: boolean;
  /** Of the list of sources. */
  readonly place: Place;
}

/** Declares sources in order. Those with no name are called bag, bag2 and so on. */
class SourceDeclarer {
  private readonly unnamedCounts: Map<string, number> = new Map();

  constructor(
    private readonly catalog: Catalog,
    private readonly setup: WorkloadSetup,
  ) {}

  declare(source: Source, position: number): LinkSource {
    const { catalog } = this;
    const { bag, batches, reduction, loops, computations, tasks, files } = source;
    const begin = (kind: string, given: string | undefined): [string, SourceDraws, Place] => {
      const name = given ?? this.defaultName(kind);
      const place = this.setup.place.at(position, kind);
      return [name, new SourceDraws(this.setup.seed, name, place), place];
    };
    if (bag !== undefined) {
      return declareBag(catalog, bag, ...begin('bag', bag.name));
    }
    if (batches !== undefined) {
      return declareBatches(catalog, batches, ...begin('batches', batches.name));
    }
    if (reduction !== undefined) {
      return declareReduction(catalog, reduction, ...begin('reduction', reduction.name));
    }
    if (loops !== undefined) {
      return declareLoops(catalog, loops, ...begin('loops', loops.name));
    }
    if (computations !== undefined) {
      return declareComputations(catalog, computations, ...begin('computations', computations.name));
    }
    if (files !== undefined) {
      const [, draws, place] = begin('files', undefined);
      declareFiles(catalog, files, draws, place);
      return (): TaskBlock[] => [];
    }
    if (tasks !== undefined) {
      const [, draws, place] = begin('tasks', source.name);
      return declareTaskList(
        catalog,
        { tasks, placeOf: (index, key) => place.at(index, key) },
        source.name,
        draws,
        place,
      );
    }
    const [, draws, place] = begin('file', source.name);
    const { file, contents } = this.setup.imports.get(position) as ImportedSource;
    return isJobLog(contents)
      ? declareJobLog(catalog, { file, log: contents }, source, this.setup, place)
      : this.declareImportedTasks(contents, source, draws, place);
  }

  private declareImportedTasks(
    contents: ImportedWorkload,
    source: Source,
    draws: SourceDraws,
    place: Place,
  ): LinkSource {
    const imported = shifted(contents, source.prefix ?? '', source.at ?? 0);
    declareFiles(this.catalog, imported.files, draws, imported.filesPlace);
    const link = declareTaskList(this.catalog, imported, source.name, draws, place);
    if (contents.recordedWaitsUs === undefined) {
      return link;
    }
    const recordedWaitsUs = Float64Array.from(contents.recordedWaitsUs, (waitUs) => waitUs ?? Number.NaN);
    const users = contents.tasks.map(({ pool }) => pool);
    return (): TaskBlock[] =>
      link().map((block) => ({ ...block, history: { first: block.first, recordedWaitsUs, users } }));
  }

  private defaultName(kind: string): string {
    const count = (this.unnamedCounts.get(kind) ?? 0) + 1;
    this.unnamedCounts.set(kind, count);
    return count === 1 ? kind : `${kind}${count}`;
  }
}

/** A listed name is checked as it is declared, but a later source may generate the same one. */
function checkNameClashes(catalog: Catalog, workload: BlockWorkload, place: Place): void {
  const hint = 'Rename it, or give the source that generates the other a different name.';
  const task = catalog.taskNames.findClash();
  if (task !== undefined) {
    throw workload.placeOf(task, 'id').error(`two tasks have the id ${quote(workload.taskName(task))}`, hint);
  }
  const file = catalog.files[catalog.fileNames.findClash() ?? -1];
  if (file !== undefined) {
    const origin = file.producer < 0 ? place : workload.placeOf(file.producer, 'outputs');
    throw origin.error(`two files have the name ${quote(workload.fileName(file.id))}`, hint);
  }
}

export function buildWorkload(setup: WorkloadSetup): Workload {
  const catalog = new Catalog(setup.workerCount);
  const declarer = new SourceDeclarer(catalog, setup);
  const linkers = setup.sources.map((source, position) => declarer.declare(source, position));
  if (catalog.taskNames.size === 0) {
    throw setup.place.error('the workload has no tasks', 'Add a source such as "- bag: { count: 100, duration: 1s }".');
  }
  const workload = new BlockWorkload(
    linkers.flatMap((link) => link()),
    catalog,
    [...setup.imports.values()].map(({ contents }) => contents.report),
  );
  checkNameClashes(catalog, workload, setup.place);
  checkCycles(workload);
  checkEnds(workload, setup.topSpeed);
  if (!setup.allowsMisfits) {
    checkFit(workload, setup.workerKinds);
  }
  return workload;
}
