import type { BatchEvent } from '../../trace/batch-events.js';
import type { TraceEntry } from '../../trace/trace-entry.js';

export function describeBatchEntry({ event, job }: TraceEntry): string {
  const phrases: Readonly<Record<BatchEvent, string>> = {
    sbatch: `the cluster accepts job ${job}`,
    'job-id': `the batch client learns the id of job ${job}`,
    scancel: `the batch client cancels job ${job}`,
    'show-job': `the batch client asks for the status of job ${job}`,
    'list-flags': 'the batch client lists the flag files',
    'remove-flags': 'the batch client removes flag files',
    'remove-folder': 'the batch client removes the folder of flag files',
    'channel-refused': `the batch client is refused a channel${job === undefined ? '' : ` for a command on job ${job}`}`,
    'done-flag': `job ${job} writes a done flag`,
    'error-flag': `job ${job} writes an error flag`,
    purged: `the cluster forgets this part of job ${job}`,
    shutdown: 'the batch client begins to shut down',
    stopped: 'the batch client has stopped',
  };
  return phrases[event as BatchEvent] ?? `the batch client: ${event}`;
}
