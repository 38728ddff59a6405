import { lstatSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { sha256OfFile } from '../../../input/node/file-chunks.js';
import { holdsSweep } from '../../../input/node/own-files.js';
import { withdrawReport } from '../../../input/node/report-file.js';
import { onStopSignal } from '../../../input/node/stop-signals.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { describeDifference } from '../difference.js';
import type { Manifest } from '../manifest.js';
import type { SweepReport } from '../report.js';
import { fingerprintOf, type RunRow } from '../row.js';
import { Journal } from './journal.js';
import { lockFolder } from './lock.js';
import { readManifest, SWEEP_FILES, writeManifest } from './manifest-file.js';
import type { DrawCharts } from './outputs.js';
import { outputNames, rowsOf, writeOutputs } from './outputs.js';

const STAGING = '.clustersim-outputs';

function refuseUnownedFiles(folder: string, names: readonly string[], hashes: Manifest['files']): void {
  const unowned = [...new Set(names)].filter((name) => {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    return (
      stats !== undefined && !(stats.isFile() && name in hashes && hashes[name] === sha256OfFile(join(folder, name)))
    );
  });
  if (unowned.length > 0) {
    const them = unowned.length === 1 ? 'it' : 'them';
    throw new InputError(
      `the folder has ${unowned.join(', ')}: this sweep did not write ${them}, or someone has changed ${them} since`,
      `Choose another folder for --out, or move ${them} away.`,
      { file: folder },
    );
  }
}

/** Gives the manifest that the folder has, if it is of the same sweep, and refuses a folder that is not ours to write. */
function inspect(folder: string, wanted: Manifest): Manifest | undefined {
  if (!holdsSweep(folder)) {
    const names = [SWEEP_FILES.manifest, SWEEP_FILES.journal, RUN_FILES.summary, ...outputNames(wanted)];
    refuseUnownedFiles(folder, names, {});
    return undefined;
  }
  const found = readManifest(folder);
  const difference = describeDifference(found, wanted);
  if (difference !== undefined) {
    const hint = 'Choose another folder for --out, or remove this one.';
    throw new InputError(`this folder holds a different sweep: ${difference}`, hint, { file: folder });
  }
  // Writing through a link would change a file elsewhere.
  const links = [SWEEP_FILES.manifest, SWEEP_FILES.journal].filter((name) =>
    lstatSync(join(folder, name), { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  refuseUnownedFiles(folder, [...links, ...outputNames(wanted), ...Object.keys(found.files)], found.files);
  return found;
}

/** A sweep's folder, locked for writing. At every moment, its manifest accounts for each file of ours in it. */
class SweepFolder {
  readonly journal: Journal;
  private manifest: Manifest;
  /** Whether this start made the manifest, and has added no run yet. */
  private isBare: boolean;

  constructor(
    private readonly path: string,
    private readonly wanted: Manifest,
  ) {
    const found = inspect(path, wanted);
    this.manifest = found ?? wanted;
    this.isBare = found === undefined;
    if (found === undefined) {
      writeManifest(path, wanted);
    }
    this.journal = new Journal(join(path, SWEEP_FILES.journal), wanted.sweep, 'write');
  }

  add(row: RunRow): void {
    this.withdrawOutputs();
    this.journal.add(row);
    this.isBare = false;
  }

  /** A start that failed before its first run, as with a mistyped command, must not claim the folder. */
  abandon(): void {
    if (this.isBare) {
      this.remove();
    }
  }

  remove(): void {
    rmSync(join(this.path, SWEEP_FILES.journal), { force: true });
    rmSync(join(this.path, SWEEP_FILES.manifest), { force: true });
  }

  /** Writes the tables and charts, once the journal has every run. */
  async finish(drawCharts: DrawCharts | undefined): Promise<SweepReport> {
    const { path, wanted, journal } = this;
    const staging = join(path, STAGING);
    journal.flush();
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging);
    try {
      const report = await writeOutputs(staging, wanted, journal.rowOf, drawCharts);
      const names = readdirSync(staging).sort();
      const files = Object.fromEntries(names.map((name) => [name, sha256OfFile(join(staging, name))]));
      this.withdrawOutputs();
      refuseUnownedFiles(path, names, {});
      this.save({ ...wanted, files });
      for (const name of names) {
        renameSync(join(staging, name), join(path, name));
      }
      this.save({
        ...wanted,
        files,
        complete: true,
        digests: Array.from(rowsOf(wanted, journal.rowOf), fingerprintOf),
      });
      return report;
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }

  /** Tables that no longer tell the whole story must not stay. */
  private withdrawOutputs(): void {
    const { files } = this.manifest;
    const names = Object.keys(files);
    if (names.length > 0) {
      refuseUnownedFiles(this.path, names, files);
      withdrawReport(this.path);
      this.save({ ...this.wanted, files });
      for (const name of names) {
        rmSync(join(this.path, name), { force: true });
      }
      this.save(this.wanted);
    }
  }

  private save(manifest: Manifest): void {
    writeManifest(this.path, manifest);
    this.manifest = manifest;
  }
}

/** Makes or resumes the folder of the sweep that `wanted` describes, and holds its lock during `work`. */
export async function withSweepFolder<Result>(
  path: string,
  wanted: Manifest,
  work: (folder: SweepFolder) => Promise<Result>,
): Promise<Result> {
  try {
    mkdirSync(path, { recursive: true });
    const unlock = await lockFolder(path);
    const stopListening = onStopSignal(unlock);
    let folder: SweepFolder | undefined;
    try {
      folder = new SweepFolder(path, wanted);
      return await work(folder);
    } catch (thrown) {
      folder?.abandon();
      throw thrown;
    } finally {
      folder?.journal.close();
      stopListening();
      unlock();
    }
  } catch (thrown) {
    throw explainSystemError(thrown, "write the sweep's files", path);
  }
}
