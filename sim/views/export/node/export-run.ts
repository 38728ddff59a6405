import { explainSystemError } from '../../../input/node/system-error.js';
import { changedFiles } from '../../../run/node/folder/checksums.js';
import { RUN_FILES } from '../../../run/node/folder/file-names.js';
import { readFacts } from '../../../run/node/folder/read-facts.js';
import { readSummary } from '../../../run/node/folder/read-summary.js';
import { checkTrace, readTrace } from '../../../run/node/folder/read-trace.js';
import type { ExportSource } from '../export-format.js';
import { EXPORT_FORMATS, type ExportFormatName } from '../formats.js';
import { ExportFile } from './export-file.js';

function sourceOf(folder: string, warn: (note: string) => void): ExportSource {
  readSummary(folder);
  checkTrace(folder);
  const changed = changedFiles(folder);
  if (changed.includes(RUN_FILES.trace)) {
    warn(`${RUN_FILES.trace} has changed since the run wrote it`);
  }
  return {
    facts: readFacts(folder, changed, (cause) => warn(`${cause}, so the export lacks workers' sizes and time limits`)),
    read: (kinds, onEntry): void => {
      readTrace(folder, new RegExp(`"kind":"(?:${kinds.join('|')})"`), (entry) => {
        if (kinds.includes(entry.kind)) {
          onEntry(entry);
        }
      });
    },
    warn,
  };
}

/** Writes to standard output if there is no `path`. Returns how many tasks it wrote. */
export async function exportRun(
  folder: string,
  format: ExportFormatName,
  path: string | undefined,
  warn: (note: string) => void,
): Promise<number> {
  const write = await EXPORT_FORMATS[format]();
  const source = sourceOf(folder, warn);
  let file: ExportFile | undefined;
  try {
    file = new ExportFile(path);
    const tasks = write(source, file.writeLine);
    await file.deliver();
    return tasks;
  } catch (error) {
    throw explainSystemError(error, 'write the export', path ?? 'the temporary folder');
  } finally {
    file?.close();
  }
}
