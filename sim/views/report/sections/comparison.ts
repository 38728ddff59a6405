import { isDataObject } from '../../../input/data-document.js';
import { counted } from '../../../input/text/quantities.js';
import type { Calendar } from '../../../scenario/readers/job-log.js';
import { describeTime } from '../../charts/time-axis.js';
import { describeRecord } from '../../diff/diff-report.js';
import type { Branch } from '../../diff/first-difference.js';
import { type Html, html, htmlTable } from '../html.js';
import { type Comparison, partingUsOf } from '../reported-run.js';
import { timeButton } from './buttons.js';

const MOST_CHANGES = 12;
const LONGEST_VALUE = 120;

function inBrief(value: unknown): string {
  if (Array.isArray(value)) {
    return `[${value.map(inBrief).join(', ')}]`;
  }
  if (!isDataObject(value)) {
    return String(value);
  }
  const entries = Object.entries(value).map(([key, inner]) => `${key}: ${inBrief(inner)}`);
  return `{ ${entries.join(', ')} }`;
}

function describeValue(value: unknown): string {
  const text = value === undefined ? 'not set' : inBrief(value).replace(/^\{ (.*) \}$/s, '$1');
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function changeTable({ labels, changes }: Comparison): Html {
  if (changes === undefined || changes.length === 0) {
    return html`<p>${changes === undefined ? 'They have no scenarios to compare.' : 'They are the same.'}</p>`;
  }
  const rows = changes.slice(0, MOST_CHANGES).map(({ path, a, b }) => [path, describeValue(a), describeValue(b)]);
  const rest = changes.length > rows.length && html`<p>And ${counted(changes.length - rows.length, 'more key')}.</p>`;
  return html`${htmlTable('Differences between the scenarios', ['Key', ...labels], rows)}${rest}`;
}

function partingOf(comparison: Comparison, calendar: Calendar | undefined, canZoom: boolean): Html {
  const { labels, parting } = comparison;
  const timeUs = partingUsOf(comparison);
  if (parting === null || timeUs === undefined) {
    return html`<p>They never do: the same things happen at the same times.</p>`;
  }
  const next = ({ records: [first] }: Branch): string =>
    first === undefined || first.kind === 'end'
      ? 'nothing: the run ends'
      : `${first.timeUs > timeUs ? `only at ${describeTime(first.timeUs, calendar)}, ` : ''}${describeRecord(first)}`;
  const time = describeTime(timeUs, calendar);
  const last = parting.before.at(-1);
  const rows = [
    ...(last === undefined ? [] : [['Last in both', describeRecord(last)]]),
    [`Next in ${labels[0]}`, next(parting.a)],
    [`Next in ${labels[1]}`, next(parting.b)],
  ];
  return html`<p class="tasks">They do the same until ${canZoom ? timeButton(timeUs, time) : time}</p>${htmlTable('Where they first part', [], rows)}`;
}

export function comparisonSection(comparison: Comparison, calendar: Calendar | undefined, canZoom: boolean): Html {
  return html`<section class="comparison"><h2>What differs between ${comparison.labels.join(' and ')}</h2><div class="columns">
<div><h3>Their scenarios</h3>${changeTable(comparison)}</div>
<div><h3>Where they first part</h3>${partingOf(comparison, calendar, canZoom)}</div></div></section>`;
}
