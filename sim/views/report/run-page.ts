import { type Html, html } from './html.js';
import { type Page, pageOf } from './page-parts.js';
import type { Comparison, ReportedRun } from './reported-run.js';
import { chartsFor, type RunChart, sharedCalendar } from './run-figures.js';
import { causeSection } from './sections/cause.js';
import { comparisonSection } from './sections/comparison.js';
import { notableSection } from './sections/notable.js';
import { importSections, summarySection } from './sections/summary.js';
import { verdictSection } from './sections/verdict.js';
import { groupTables, statisticsTable } from './sections/wait-tables.js';

const ZOOM_CONTROLS = html`<div class="zoom"><div class="controls" role="group" aria-label="Zoom">
<button type="button" data-zoom="in" aria-label="Zoom in">+</button><button type="button" data-zoom="out" aria-label="Zoom out">−</button>
<button type="button" data-zoom="earlier" aria-label="Earlier">←</button><button type="button" data-zoom="later" aria-label="Later">→</button>
<button type="button" data-zoom="whole">Whole run</button><output id="window"></output></div>
<div id="overview" tabindex="0" role="group" aria-label="The whole run, with the part that the charts show"></div></div>
<p class="lead">The strip is the whole run: busy cores, with a red tick for each attempt that went wrong. To zoom, drag across it or
a chart, turn the wheel over it or the timeline, or press + − ← → or 0 there. The address keeps what you see.</p>`;

const SEARCH = html`<form id="find" role="search"><label>Find a task <input id="task" type="search" autocomplete="off" placeholder="name, or user:NAME"></label>
<button>Tell its story</button><label hidden>Colour by <select id="colour"></select></label></form><div id="found" class="tasks" role="status"></div>`;

const STORY_DIALOG = html`<dialog id="story" aria-label="A task's story"><div class="tasks actions"><button type="button" id="locate">Show on the timeline</button><button type="button" id="close" autofocus>Close</button></div><div id="stories"></div></dialog>`;

function titleOf(runs: readonly ReportedRun[]): string {
  const labels = runs.map(({ data }) => data.label).join(' beside ');
  const [name = '', ...others] = new Set(runs.map(({ result }) => result.name));
  return others.length > 0 || labels.startsWith(name) ? labels : `${name}: ${labels}`;
}

function sectionOf(heading: string, content: Html, id: string): Html | false {
  return content.markup !== '' && html`<section id="${id}"><h2>${heading}</h2>${content}</section>`;
}

/** The words and the tables are in the markup. The script draws the charts and tells the stories. */
export function runPage(runs: readonly ReportedRun[], comparisons: readonly Comparison[]): Page {
  const all = runs.map(({ data }) => data);
  const charts = chartsFor(all);
  const areSeveral = runs.length > 1;
  const canZoom = charts.some(({ section }) => section === 'over time');
  const hasTimeline = charts.some(({ name }) => name === 'timeline');
  const figures = (of: RunChart['section']): Html[] =>
    charts
      .filter(({ section }) => section === of)
      .map(({ name }) => html`${name === 'timeline' && SEARCH}<figure id="${name}"></figure>`);
  const [description, ...others] = new Set(runs.map((run) => run.description));
  const isShared = others.length === 0;
  const areUnequal = new Set(runs.map(({ result }) => result.findings.length > 0)).size > 1;
  const nothing = html`<p>There is nothing to draw over time: ${all.some(({ timeline }) => timeline.attemptCount > 0) ? 'no time passed' : 'no task was sent to a worker'}.</p>`;
  const waits = html`${statisticsTable(runs)}${figures('waits')}${runs.map((run) => groupTables(run, areSeveral))}`;
  return pageOf(
    titleOf(runs),
    html`${isShared && description !== undefined && html`<p class="description">${description}</p>`}
<div class="verdicts${areUnequal && ' stacked'}">${runs.map((run) => verdictSection(run, areSeveral, isShared ? undefined : run.description))}</div>
<noscript><p class="warning">The charts and the stories need JavaScript.</p></noscript>
${runs.map((run) => causeSection(run, areSeveral, canZoom))}
${comparisons.map((comparison) => comparisonSection(comparison, sharedCalendar(all), canZoom))}
${canZoom && sectionOf('Over time', html`${ZOOM_CONTROLS}${figures('over time')}`, 'over-time')}
${sectionOf(all.some(({ hasLoop }) => hasLoop) ? 'The loop' : 'How far the tasks got', html`${!canZoom && nothing}${figures('loop')}`, 'loop')}
${all.map((data) => notableSection(data, areSeveral))}${!hasTimeline && SEARCH}
${sectionOf('Waits', waits, 'waiting')}${sectionOf('Where the time went', html`${figures('in sum')}`, 'in-sum')}
${summarySection(runs)}${importSections(runs)}${STORY_DIALOG}`,
  );
}
