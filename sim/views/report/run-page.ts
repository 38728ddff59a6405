import { metricRows } from '../../run/output/run-report.js';
import { describeVerdict } from '../../run/output/verdict-text.js';
import { waitTables } from '../../run/output/wait-tables.js';
import type { Verdict } from '../../scenario/verdicts.js';
import type { Finding, RunResult } from '../../verdict/result.js';
import { type Html, html, htmlList, htmlTable } from './html.js';
import { commandBlock, commandText, type Page, pageOf } from './page-parts.js';
import type { RunData } from './run-data.js';
import { chartsFor, type RunChart } from './run-figures.js';

export interface ReportedRun {
  readonly folder: string;
  readonly result: RunResult;
  readonly data: RunData;
  /** What was wrong with the folder. */
  readonly warnings: readonly string[];
}

/** What the page's script gets. */
export type PageData = readonly Pick<ReportedRun, 'folder' | 'data'>[];

const MEANINGS: Readonly<Record<Verdict, string>> = {
  ok: 'Every task ended, and no check found a fault in the scheduler.',
  violation: 'The scheduler broke a safety rule.',
  livelock: 'Work keeps going round in a circle, and gets no further.',
  stall: 'Work remains that could run, and nothing under way will advance it.',
  starvation: 'A task waits without end while later ones pass it.',
  decay: 'Scheduling costs more and more for each task, and cores sit idle.',
  leak: 'Something that the scheduler holds keeps growing, though the load does not.',
  'tasks-failed': 'Tasks failed that the workload does not make fail.',
  waste: 'The scheduler left room unused, or did work again, for no reason.',
  blocked: 'Work remains that no correct scheduler could run.',
  inconclusive: 'The run was cut short while it was still making progress.',
};

const TASKS_SHOWN_AT_ONCE = 8;

function taskButtons(tasks: readonly string[]): Html {
  // The script finds the name in JSON, which keeps the characters that a page cannot show.
  const buttons = tasks.map((task) => html`<button type="button" data-task="${JSON.stringify(task)}">${task}</button>`);
  const more = buttons.slice(TASKS_SHOWN_AT_ONCE);
  return html`<div class="tasks">Stories: ${buttons.slice(0, TASKS_SHOWN_AT_ONCE)}</div>${
    more.length > 0 &&
    html`<details><summary>${String(more.length)} more</summary><div class="tasks">${more}</div></details>`
  }`;
}

function findingOf({ kind, message, evidence, tasks }: Finding): Html {
  return html`<div class="finding"><p><strong>${kind}:</strong> ${message}</p>${htmlList(evidence)}${tasks.length > 0 && taskButtons(tasks)}</div>`;
}

function replayLead({ isFromLog, isLive }: RunData, digest: string): string {
  if (isLive) {
    return 'To give its manager the recorded inputs again, and check that the outputs are the same:';
  }
  return `${isFromLog ? 'To judge the log again' : 'To run it again'}, and check that the digest is still ${digest}:`;
}

function verdictOf({ folder, result, data, warnings }: ReportedRun, isOneOfSeveral: boolean): Html {
  const { verdict, findings, expectation } = result;
  const expected = expectation.met && verdict !== 'ok' && ' The scenario expects this.';
  return html`<section class="verdict ${verdict === 'ok' ? 'good' : 'bad'}">
${isOneOfSeveral && html`<p class="run">${data.label}</p>`}<h2>Verdict: ${describeVerdict(result)}</h2><p>${MEANINGS[verdict]}${expected}</p>
${warnings.map((warning) => html`<p class="warning">Warning: ${warning}.</p>`)}
${findings.map(findingOf)}
${!expectation.met && !data.isFromLog && html`<p><strong>Not as expected:</strong></p>${htmlList(expectation.problems.slice(0, 20))}`}
${data.isFromLog && html`<p>This is a real system's log, so all that follows is what its manager believed or was told.</p>`}
${data.isLive && html`<p>This run was live: real processes and sockets, under the real clock.</p>`}
${commandBlock(replayLead(data, result.digest), commandText('replay', folder))}</section>`;
}

function summaryTable(runs: readonly ReportedRun[]): Html {
  // A recorded figure's row is named only by the row above it.
  const columns = runs.map(({ result, data }) => {
    const rows = metricRows(result, data.isFromLog);
    return new Map(rows.map(([name = '', text = ''], row) => [name.replace(/^-/, `${rows[row - 1]?.[0]},`), text]));
  });
  const names = [...new Set(columns.flatMap((column) => [...column.keys()]))].sort(
    (a, b) => Number(a === 'Digest') - Number(b === 'Digest'),
  );
  const header = runs.length > 1 ? ['', ...runs.map(({ data }) => data.label)] : [];
  return htmlTable(
    'Summary',
    header,
    names.map((name) => [name, ...columns.map((column) => column.get(name) ?? '')]),
  );
}

function waitSections(runs: readonly ReportedRun[]): Html[] {
  return runs.flatMap(({ result, data }) => {
    const tables = waitTables(result).map(
      ({ title, rows: [header = [], ...rows] }) => html`<h3>${title}</h3>${htmlTable(title, header, rows)}`,
    );
    return tables.length === 0
      ? []
      : html`<section><h2>Waits${runs.length > 1 && `: ${data.label}`}</h2>${tables}</section>`;
  });
}

function titleOf(runs: readonly ReportedRun[]): string {
  const labels = runs.map(({ data }) => data.label).join(' beside ');
  const [name = '', ...others] = new Set(runs.map(({ result }) => result.name));
  return others.length > 0 || labels.startsWith(name) ? labels : `${name}: ${labels}`;
}

const CONTROLS = html`<div class="controls" role="group" aria-label="Zoom">
<button type="button" data-zoom="in">Zoom in</button><button type="button" data-zoom="out">Zoom out</button>
<button type="button" data-zoom="earlier">Earlier</button><button type="button" data-zoom="later">Later</button>
<button type="button" data-zoom="whole">Whole run</button><output id="window"></output></div>
<p class="lead">Drag across a chart to zoom; or, with the focus on one, press + − ← → or 0. Click a bar for its task's story.</p>
<form id="find"><label>Task <input id="task" list="task-names" required autocomplete="off"></label>
<button>Tell its story</button><datalist id="task-names"></datalist></form>`;

const STORY_DIALOG = html`<dialog id="story" aria-label="A task's story"><button type="button" id="close">Close</button><div id="stories"></div></dialog>`;

/** The verdicts and the summary are in the markup. The script draws the charts and tells the stories. */
export function runPage(runs: readonly ReportedRun[]): Page {
  const charts = chartsFor(runs.map(({ data }) => data));
  const section = (heading: string, of: RunChart['section'], lead: Html | false = false): Html | false => {
    const holders = charts
      .filter((chart) => chart.section === of)
      .map(({ name }) => html`<figure id="${name}"></figure>`);
    return holders.length > 0 && html`<section><h2>${heading}</h2>${lead}${holders}</section>`;
  };
  return pageOf(
    titleOf(runs),
    html`<div class="verdicts">${runs.map((run) => verdictOf(run, runs.length > 1))}</div>
<noscript><p class="warning">The charts and the stories need JavaScript.</p></noscript>
${section('The loop', 'loop')}${section('Over time', 'over time', CONTROLS)}${section('Where the time went', 'in sum')}
<section><h2>Summary</h2>${summaryTable(runs)}</section>${waitSections(runs)}${STORY_DIALOG}`,
  );
}
