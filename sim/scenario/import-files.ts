import type { DataObject } from '../input/data-document.js';
import type { LoadedFile, ScenarioEnvironment } from './environment.js';
import type { LayeredDocument } from './layers.js';
import { withoutIgnored } from './workload/ignore-requests.js';
import { type ImportedSource, isJobLog } from './workload/imported-file.js';
import { reshaped } from './workload/reshape.js';
import { retimed } from './workload/retime.js';
import type { Source } from './workload/source-schema.js';

/** Reads the `file` source at this position in the workload. */
export function importFile(
  source: Source,
  position: number,
  merged: LayeredDocument,
  environment: ScenarioEnvironment,
): LoadedFile<ImportedSource> {
  const sourcePlace = merged.top.at('workload', position);
  const place = sourcePlace.at('file');
  const reference = { path: source.file as string, folder: merged.folderOf(place.path), sha256: source.sha256, place };
  const loaded = environment.workloadFile(reference, {
    values: source.options ?? {},
    place: sourcePlace.at('options'),
    isForSite: merged.data.site !== undefined,
  });
  const { file, contents } = loaded.contents;
  const kept = withoutIgnored(reshaped(contents, source, sourcePlace), source, sourcePlace);
  return { ...loaded, contents: { file, contents: retimed(kept, source, sourcePlace) } };
}

export function importFiles(
  sources: readonly Source[],
  merged: LayeredDocument,
  environment: ScenarioEnvironment,
): { imports: Map<number, ImportedSource>; savedSources: DataObject[] } {
  const imports = new Map<number, ImportedSource>();
  const savedSources = [...(merged.data.workload as DataObject[])];
  for (const [position, source] of sources.entries()) {
    if (source.file !== undefined) {
      const { path, sha256, contents } = importFile(source, position, merged, environment);
      imports.set(position, contents);
      // An "ignore" is always saved, which tells this from a run that was saved before jobs had requests.
      savedSources[position] = {
        ...(isJobLog(contents.contents) && { ignore: [] }),
        ...savedSources[position],
        file: path,
        sha256,
      };
    }
  }
  return { imports, savedSources };
}
