import { hasAnswer, type PlanReport } from '../../experiments/plan/report.js';
import { findingRows, planHeadline } from '../../experiments/plan/report-lines.js';
import { planTables } from '../../experiments/plan/tables.js';
import { seedCount } from '../../experiments/sweep/grid.js';
import type { SweepReport } from '../../experiments/sweep/report.js';
import {
  describeRun,
  describeUndonePoints,
  pointRows,
  shortLabel,
  sweepHeadline,
} from '../../experiments/sweep/report-lines.js';
import { describeBaseline } from '../../experiments/sweep/tables.js';
import { besideVerdict } from '../../experiments/sweep/task-tally.js';
import { counted, formatCount } from '../../input/text/quantities.js';
import type { Figure } from '../charts/figure.js';
import { renderSvg } from '../charts/render.js';
import { Html, html, htmlList, htmlTable } from './html.js';
import { commandBlock, commandText, type Page, pageOf } from './page-parts.js';
import { type SweepResults, sweepFigures } from './sweep-figures.js';

export interface ReportedSweep extends SweepResults {
  readonly folder: string;
}

/** The page has no script, so it holds each chart at both widths, and its style shows one. */
const WIDTHS_PX = { wide: 860, narrow: 300 };
const MOST_ROWS = 500;

async function figureOf(wide: Figure, narrow: Figure): Promise<Html> {
  const [wideSvg, narrowSvg] = [new Html(await renderSvg(wide.spec)), new Html(await renderSvg(narrow.spec))];
  return html`<figure id="${wide.name}"><h3>${wide.title}</h3><div class="wide">${wideSvg}</div><div class="narrow">${narrowSvg}</div>
<figcaption>${wide.notes.join(' ')}</figcaption></figure>`;
}

function planVerdict(plan: PlanReport): Html {
  return html`<h2>${hasAnswer(plan) ? 'The answer' : 'No answer'}</h2><p>${planHeadline(plan)}.</p>
${htmlTable('Evidence', [], findingRows(plan))}${plan.warnings.map((warning) => html`<p class="warning">Warning: ${warning}</p>`)}`;
}

function planSections(plan: PlanReport): Html[] {
  const answer = hasAnswer(plan) ? shortLabel(plan.answer) : undefined;
  return planTables(plan).map(({ title, rows: [header = [], ...rows], rest }) => {
    const table = htmlTable(
      title,
      header.map((heading) => heading || 'standing'),
      rows,
      rows.findIndex(([value]) => value === answer),
    );
    return html`<section class="plan"><h2>${title}</h2>${table}${rest !== undefined && html`<p>${rest}</p>`}</section>`;
  });
}

function sweepVerdict(report: SweepReport): Html {
  const { axes, unexpected, unexpectedRuns } = report;
  const heading =
    unexpectedRuns === 0
      ? 'Every run was as expected'
      : `${counted(unexpectedRuns, 'run was', 'runs were')} not as expected`;
  const examples = unexpected.map(
    (run) => `${describeRun(axes, run)}: ${run.verdict}${besideVerdict(run.tasks)}. ${run.reason}`,
  );
  const undone = describeUndonePoints(report);
  const rest = unexpectedRuns - unexpected.length;
  return html`<h2>${heading}</h2><p>${sweepHeadline(report)}.</p>${undone !== undefined && html`<p class="warning">${undone}</p>`}${htmlList([...examples, ...(rest > 0 ? [`and ${formatCount(rest)} more, in runs.csv`] : [])])}`;
}

function tableOf(report: SweepReport, heading: string, of: 'metrics' | 'differences'): Html {
  const { header, rows, leftOut } = pointRows(report, of, MOST_ROWS);
  const rest = leftOut > 0 && html`<p>The folder's CSV files have ${counted(leftOut, 'more point')}.</p>`;
  return html`<section><h2>${heading}</h2>${htmlTable(heading, header, rows)}${rest}</section>`;
}

export async function sweepPage(sweep: ReportedSweep): Promise<Page> {
  const { folder, report, plan } = sweep;
  // The plan's own chart and table have its goals.
  const metrics = report.view.metrics.filter((metric) => !plan?.goals.some((goal) => goal.metric === metric));
  const rest = { ...sweep, report: { ...report, view: { ...report.view, metrics } } };
  const narrow = sweepFigures(rest, { widthPx: WIDTHS_PX.narrow, isTitled: false });
  const figures: Html[] = [];
  for (const [position, wide] of sweepFigures(rest, { widthPx: WIDTHS_PX.wide, isTitled: false }).entries()) {
    figures.push(await figureOf(wide, narrow[position] ?? wide));
  }
  const isGood = plan === undefined ? report.unexpectedRuns === 0 : hasAnswer(plan);
  const { baseline } = report.view;
  const means = seedCount(report) === 1 ? 'Figures of the one seed' : 'Means over the seeds, with 95% intervals';
  return pageOf(
    `${plan === undefined ? 'Sweep' : 'Plan'} of ${report.name}`,
    html`<section class="verdict ${isGood ? 'good' : 'bad'}">${plan === undefined ? sweepVerdict(report) : planVerdict(plan)}
${commandBlock('To make every run again, and check its digest:', commandText('replay', folder))}</section>
${plan !== undefined && planSections(plan)}<section><h2>Charts</h2>${figures}</section>${metrics.length > 0 && tableOf(rest.report, means, 'metrics')}
${baseline !== null && tableOf(report, `Differences from ${describeBaseline(report, baseline)}, paired by seed`, 'differences')}`,
  );
}
