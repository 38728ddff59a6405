import { counted, formatCount, formatNumber } from '../../../input/text/quantities.js';
import { formatSeconds, metricRows } from '../../../run/output/run-report.js';
import { rateUnitFor } from '../../charts/load-charts.js';
import { type Html, html, htmlList, htmlTable } from '../html.js';
import { commandBlock, commandText } from '../page-parts.js';
import type { ReportedRun } from '../reported-run.js';

/** The section on waits has these, each in one unit. A row that begins with a dash belongs to the one above it. */
const TOLD_ELSEWHERE = /^(Wait|Slowdown|Response|- .*)$/;

function rowsOf({ result, data }: ReportedRun, unit: ReturnType<typeof rateUnitFor>): Map<string, string> {
  const rows = new Map(metricRows(result, data.isFromLog).map(([name = '', text = '']) => [name, text]));
  const rate = `${formatNumber(result.metrics.tasksPerSecond * unit.seconds)} tasks/${unit.name}`;
  rows.set('Makespan', `${formatSeconds(result.makespanSeconds)}, at ${rate}`);
  const isIdle = (name: string): boolean =>
    data.endUs === data.startUs && ['Makespan', 'Queue', 'Utilization'].includes(name);
  return new Map([...rows].filter(([name]) => !TOLD_ELSEWHERE.test(name) && !isIdle(name)));
}

function replayBlock({ folder, data: { isFromLog, isLive }, result }: ReportedRun): Html {
  const lead = isLive
    ? 'To give its manager the recorded inputs again, and check that the outputs are the same:'
    : `${isFromLog ? 'To judge the log again' : 'To run it again'}, and check that the digest is still ${result.digest}:`;
  return commandBlock(lead, commandText('replay', folder));
}

export function summarySection(runs: readonly ReportedRun[]): Html {
  const unit = rateUnitFor(Math.max(...runs.map(({ result }) => result.metrics.tasksPerSecond)));
  const columns = runs.map((run) => rowsOf(run, unit));
  const names = [...new Set(columns.flatMap((column) => [...column.keys()]))].sort(
    (a, b) => Number(a === 'Digest') - Number(b === 'Digest'),
  );
  const header = runs.length > 1 ? ['Figure', ...runs.map(({ data }) => data.label)] : [];
  const rows = names.map((name) => [name, ...columns.map((column) => column.get(name) ?? '')]);
  return html`<section class="summary"><h2>Summary</h2>${htmlTable('Summary', header, rows)}${runs.map(replayBlock)}</section>`;
}

function importOf({ result: { imports = [], site }, notes }: ReportedRun): Html {
  const files = imports.map(({ format, read, kept, changed, dropped }) => {
    const rows = Object.entries({ Dropped: dropped, Changed: changed }).flatMap(([verb, counts]) =>
      Object.entries(counts).map(([reason, count]) => [verb, formatCount(count), reason]),
    );
    const counts = `From ${format}: ${counted(read, 'record')} read, and ${formatCount(kept)} kept${rows.length === 0 ? ' unchanged' : ''}.`;
    return html`<p>${counts}</p>${rows.length > 0 && htmlTable('Changes to the records', ['What', 'Records', 'Why'], rows)}`;
  });
  const unmodelled = site?.unmodelled.length
    ? [`The model leaves out ${counted(site.unmodelled.length, 'setting')} of the site, which summary.json lists.`]
    : [];
  return html`${files}${htmlList([...notes, ...unmodelled])}`;
}

/** Runs of one import share a section. */
export function importSections(runs: readonly ReportedRun[]): Html[] {
  const distinct = new Map(runs.map((run) => [importOf(run).markup, run]));
  return [...distinct]
    .filter(([markup]) => markup !== '')
    .map(
      ([, run]) =>
        html`<section class="import"><h2>What was imported${distinct.size > 1 && `: ${run.data.label}`}</h2>${importOf(run)}</section>`,
    );
}
