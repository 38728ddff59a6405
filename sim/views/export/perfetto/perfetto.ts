import type { ExportSource } from '../export-format.js';
import { Attempts } from './attempts.js';
import { Counters } from './counters.js';
import { EventWriter } from './event-writer.js';
import { Hosts, MANAGER_NAME } from './hosts.js';
import { INCIDENT_KINDS, Incidents } from './incidents.js';
import { Transfers } from './transfers.js';

const KINDS: readonly string[] = [
  'submitted',
  'move',
  'message',
  'process-started',
  'process-ended',
  'transfer-started',
  'transfer-ended',
  'size',
  'gauge',
  ...INCIDENT_KINDS,
];

/** The run in the Trace Event format, with a process for each host. It holds only what is under way. */
export function writePerfetto(source: ExportSource, writeLine: (line: string) => void): number {
  const writer = new EventWriter(writeLine);
  const hosts = new Hosts(writer);
  hosts.pid(MANAGER_NAME);
  const views = [Attempts, Transfers, Incidents, Counters].map((View) => new View(writer, hosts));
  let taskCount = 0;
  let endUs = 0;
  source.read(KINDS, (entry) => {
    taskCount += entry.kind === 'submitted' ? 1 : 0;
    endUs = entry.timeUs;
    for (const view of views) {
      view.add(entry);
    }
  });
  for (const view of views) {
    view.finish(endUs);
  }
  writer.finish();
  return taskCount;
}
