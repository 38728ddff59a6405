import { escapeControls } from '../../input/quote.js';
import { counted, formatCount, formatNumber } from '../../input/text/quantities.js';
import { table, wrap } from '../../input/text/text-layout.js';
import type { ImportReport } from '../../scenario/readers/job-log.js';
import type { RunResult } from '../../verdict/result.js';

function reasonRows(verb: string, counts: ImportReport['dropped']): string[][] {
  return Object.entries(counts).map(([reason, count]) => [verb, formatCount(count), escapeControls(reason)]);
}

/** What became of each imported file's records. */
export function importLines(imports: readonly ImportReport[]): string[] {
  return imports.flatMap(({ format, read, kept, changed, dropped }) => {
    const counts = `${counted(read, 'record')} read, ${formatCount(kept)} kept, ${formatCount(read - kept)} dropped`;
    const isUnchanged = Object.keys(changed).length === 0;
    return [
      '',
      ...wrap(`Imported from ${format}: ${counts}${isUnchanged ? ', none changed' : ''}`),
      ...table([...reasonRows('dropped', dropped), ...reasonRows('changed', changed)], '  '),
    ];
  });
}

/** How far a simulated figure is from the recorded one, such as "-55.6%". */
export function describeError(simulated: number, recorded: number): string {
  if (recorded === 0 && simulated !== 0) {
    return 'above a record of 0';
  }
  const percent = simulated === recorded ? 0 : 100 * (simulated / recorded - 1);
  return `${percent > 0 ? '+' : ''}${formatNumber(percent)}%`;
}

/** The error of the simulated waits against the recorded ones, over the same tasks. */
export function waitErrorRows({ metrics, recorded }: RunResult): string[][] {
  if (recorded === null) {
    return [];
  }
  const simulated = recorded.simulated ?? metrics;
  const mean = describeError(simulated.meanWaitSeconds, recorded.meanWaitSeconds);
  const p95 = describeError(simulated.p95WaitSeconds, recorded.p95WaitSeconds);
  const scope = recorded.simulated === undefined ? '' : `, over the ${counted(recorded.tasks, 'task')} with a record`;
  return [['- error', `mean ${mean}, 95th percentile ${p95}${scope}`]];
}
