import { type ExportSource, integerIds } from '../export-format.js';
import { LogWriter } from './log-writer.js';
import { TaskLines } from './task-lines.js';
import { WorkerLines } from './worker-lines.js';

const KINDS: readonly string[] = [
  'submitted',
  'recovery',
  'move',
  'process-started',
  'process-ended',
  'worker-belief',
  'transfer-started',
  'transfer-ended',
  'end',
];

export function writeTransactions(source: ExportSource, writeLine: (line: string) => void): number {
  const names: string[] = [];
  source.read(['submitted', 'recovery'], ({ task = '' }) => names.push(task));
  const log = new LogWriter(writeLine);
  const workers = new WorkerLines(source, log);
  const tasks = new TaskLines(integerIds(names), workers, log);
  log.start();
  source.read(KINDS, (entry) => {
    log.nowUs = entry.timeUs;
    workers.add(entry);
    tasks.add(entry);
    if (entry.kind === 'end') {
      log.end();
    }
  });
  return names.length;
}
