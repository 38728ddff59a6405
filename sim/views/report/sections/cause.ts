import { counted, formatCount } from '../../../input/text/quantities.js';
import { formatDate } from '../../charts/dates.js';
import { inUnit, timeUnitFor } from '../../charts/time-axis.js';
import { type Html, html, htmlTable } from '../html.js';
import { momentsOf } from '../moments.js';
import type { ReportedRun } from '../reported-run.js';
import type { RunData } from '../run-data.js';
import { timeButton } from './buttons.js';

/** For a column of times: dates, or one unit for all. */
function clockOf({ calendar, endUs }: RunData, timesUs: readonly number[]): (timeUs: number) => string {
  const unit = timeUnitFor(timesUs.toSorted((a, b) => a - b)[timesUs.length >> 1] || endUs);
  return (timeUs) => (calendar === undefined ? `${inUnit(timeUs, unit)} ${unit.name}` : formatDate(calendar, timeUs));
}

function fetchTable(data: RunData): Html {
  const { sources, sourceCount } = data.fetches;
  const clock = clockOf(
    data,
    sources.map(({ firstUs }) => firstUs),
  );
  const rows = sources.map(({ source, failed, succeeded, causes, firstUs }) => [
    source,
    `${formatCount(failed)} of ${formatCount(failed + succeeded)}`,
    clock(firstUs),
    causes.map(({ cause, count }) => `${formatCount(count)} ${cause}`).join(', '),
  ]);
  const rest =
    sourceCount > sources.length && html`<p>And ${counted(sourceCount - sources.length, 'more source')}.</p>`;
  const title = 'Failed fetches by source';
  return html`<div class="fetches"><h3>${title}</h3>${htmlTable(title, ['Source', 'Failed', 'First asked for', 'How'], rows)}${rest}</div>`;
}

export function causeSection({ data, result }: ReportedRun, isOneOfSeveral: boolean, canZoom: boolean): Html | false {
  const moments = momentsOf(data, result);
  const clock = clockOf(
    data,
    moments.map(({ timeUs }) => timeUs),
  );
  const items = moments.map(({ timeUs, text }) => {
    return html`<li>${canZoom ? timeButton(timeUs, clock(timeUs)) : html`<span>${clock(timeUs)}</span>`}<span>${text}</span></li>`;
  });
  return (
    items.length > 0 &&
    html`<section class="causes"><h2>${result.verdict === 'ok' ? 'What happened on the way' : 'What led to it'}${isOneOfSeveral && `: ${data.label}`}</h2>
<div class="columns"><div><h3>The first of each kind</h3>${canZoom && html`<p class="lead">Press a time to move the charts there.</p>`}<ol class="moments">${items}</ol></div>${data.fetches.total > 0 && fetchTable(data)}</div></section>`
  );
}
