import { join } from 'node:path';
import { OutputFile } from './output-file.js';
import { StagingFolder } from './staging-folder.js';
import { onStopSignal } from './stop-signals.js';

export type FileContents = ReadonlyMap<string, string | Uint8Array>;

function writeStaged(staging: StagingFolder, files: FileContents, commit: () => void): void {
  // While someone listens, a signal cannot cut this synchronous code short.
  const stopListening = onStopSignal(() => undefined);
  try {
    for (const [name, content] of files) {
      const file = new OutputFile(join(staging.path, name));
      try {
        file.write(content);
        file.finish();
      } finally {
        file.close();
      }
    }
    commit();
  } catch (error) {
    staging.discard();
    throw error;
  } finally {
    stopListening();
  }
}

/** A reader sees the earlier file or the new one, whole. The caller has checked that the name is its to take. */
export function writeWholeFile(folder: string, name: string, content: string): void {
  const staging = new StagingFolder(folder, 'file');
  writeStaged(staging, new Map([[name, content]]), () => staging.replace(name));
}

/** No file appears until all are on the disk. Then those of `findLeaving` go, and `files` come, each in their order. */
export function writeWholeFiles(
  folder: string,
  kind: string,
  files: FileContents,
  findLeaving: () => readonly string[],
): void {
  const staging = new StagingFolder(folder, kind);
  writeStaged(staging, files, () => staging.swap(findLeaving, [...files.keys()]));
}
