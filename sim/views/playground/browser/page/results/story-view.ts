import { counted } from '../../../../../input/text/quantities.js';
import { exactSeconds } from '../../../../../run/output/csv-rows.js';
import { type Story, storyHeading } from '../../../../explain/story.js';
import type { StoryLine } from '../../../../explain/story-line.js';
import { PLAYGROUND_LIMITS } from '../../../limits.js';
import { element } from '../dom.js';

function row(time: string, { side, text }: Pick<StoryLine, 'side' | 'text'>): HTMLElement {
  const cells = side === undefined ? ['', '', text] : [time, side, text];
  return element('tr', { class: side ?? 'gap' }, ...cells.map((cell) => element('td', {}, cell)));
}

/** A long story keeps its beginning and its end. */
function shortened(lines: readonly StoryLine[]): readonly StoryLine[] {
  const half = PLAYGROUND_LIMITS.storyLines / 2;
  const left = lines.length - PLAYGROUND_LIMITS.storyLines;
  const gap = { timeUs: 0, text: `${counted(left, 'more line')}, which "clustersim explain" prints` };
  return left > 0 ? [...lines.slice(0, half), gap, ...lines.slice(-half)] : lines;
}

export function storyView(story: Story): HTMLElement[] {
  const { lines, standing } = story;
  const headings = ['Time (s)', 'Side', 'Event'].map((heading) => element('th', { scope: 'col' }, heading));
  const rows = [
    ...shortened(lines).map((line) => row(exactSeconds(line.timeUs), line)),
    ...standing.map((statement) => row('at the end', statement)),
  ];
  const table = element(
    'table',
    {},
    element('thead', {}, element('tr', {}, ...headings)),
    element('tbody', {}, ...rows),
  );
  return [
    element('p', {}, storyHeading(story)),
    lines.length === 0 ? element('p', {}, 'The run ended before this task was submitted.') : table,
  ];
}
