import { counted, formatCount, formatNumber } from '../../../../../input/text/quantities.js';
import {
  type Film,
  type FollowedFrame,
  type Gauge,
  type Holding,
  type ManagerFrame,
  TASK_GROUPS,
  type WorkerFrame,
} from '../../../film/film.js';
import { element } from '../dom.js';

type Side = 'belief' | 'truth';

/** A task narrower than this share of its worker has no room for its name. */
const NAMED_SHARE = 1 / 4;
const MOST_NAMED_FILES = 2;

function sized(made: HTMLElement, share: number): HTMLElement {
  made.style.width = `${100 * share}%`;
  return made;
}

function gaugeView({ label, value, limit }: Gauge): HTMLElement {
  const name = element('span', { class: 'name', title: label }, label);
  if (limit === undefined) {
    return element('span', { class: 'gauge' }, name, element('b', {}, formatNumber(value)));
  }
  const bar = element('span', { class: 'meter' }, sized(element('i', {}), Math.min(1, value / limit)));
  const amount = element('b', {}, `${formatNumber(value)}/${formatNumber(limit)}`);
  return element('span', { class: value >= limit ? 'gauge full' : 'gauge' }, name, bar, amount);
}

/** Tasks of one bag differ only in their numbers, so a small box keeps those. */
function labelOf(name: string, share: number): string {
  if (share < NAMED_SHARE) {
    return '';
  }
  return share < 2 * NAMED_SHARE ? name.replace(/^\D+-(?=\d)/, '') : name;
}

function mark(kind: 'task' | 'file', holding: Holding, side: Side, label: string): HTMLElement {
  const { name, isFollowed, isAtOdds } = holding;
  const classes = [kind, holding[side], isFollowed && 'followed', isAtOdds && 'at-odds', label !== '' && 'named'];
  return element('i', { class: classes.filter(Boolean).join(' '), title: name }, element('bdi', { dir: 'ltr' }, label));
}

/** Each task and file has the same place on both sides, so that a difference shows as a gap. */
function sideView({ tasks, files, undrawnFiles }: WorkerFrame, cores: number, side: Side): HTMLElement {
  const room = Math.max(
    cores,
    tasks.reduce((sum, task) => sum + task.cores, 0),
  );
  const busyCores = tasks.reduce((sum, task) => sum + (task[side] === 'there' ? task.cores : 0), 0);
  const taskMarks = tasks.map((task) =>
    sized(mark('task', task, side, labelOf(task.name, task.cores / room)), task.cores / room),
  );
  const interest = ({ isAtOdds, isFollowed }: Holding): number => 2 * Number(isAtOdds) + Number(isFollowed);
  const named = files
    .filter((file) => file.isFollowed || files.length <= MOST_NAMED_FILES)
    .sort((a, b) => interest(b) - interest(a))
    .slice(0, MOST_NAMED_FILES);
  const fileMarks = files.map((file) => mark('file', file, side, named.includes(file) ? file.name : ''));
  const names = (holdings: readonly Holding[]): string =>
    holdings.flatMap((holding) => (holding[side] === 'there' ? [holding.name] : [])).join(', ') || 'none';
  const inWords = `${side === 'belief' ? 'By belief' : 'In truth'}, tasks: ${names(tasks)}. Files: ${names(files)}.`;
  return element(
    'div',
    { class: side, role: 'img', 'aria-label': inWords },
    element('div', { class: busyCores > cores ? 'cores overfull' : 'cores' }, ...taskMarks),
    element('div', { class: 'files' }, ...fileMarks, undrawnFiles > 0 ? `+${undrawnFiles}` : ''),
  );
}

function tag(side: Side, words: string): HTMLElement[] {
  return words === '' ? [] : [element('span', { class: `tag ${side}`, title: `${side}: ${words}` }, words)];
}

export function workerView({ name, cores }: Film['workers'][number], worker: WorkerFrame): HTMLElement[] {
  const trueCores = worker.tasks.reduce((sum, task) => sum + (task.truth === 'there' ? task.cores : 0), 0);
  const head = element(
    'div',
    { class: 'head' },
    element('b', { class: 'name', title: `${name}, with ${counted(cores, 'core')}` }, name),
    ...tag('belief', worker.believedStatus),
    ...tag('truth', trueCores > cores ? `${trueCores} cores in use, of ${cores}` : worker.trueStatus),
    ...worker.gauges.map(gaugeView),
  );
  return [head, sideView(worker, cores, 'belief'), sideView(worker, cores, 'truth')];
}

export function managerView({ status, counts, queue, gauges }: ManagerFrame, taskCount: number): HTMLElement[] {
  const groups = TASK_GROUPS.filter((group) => counts[group] > 0);
  const bar = groups.map((group) => sized(element('i', { class: group }), counts[group] / taskCount));
  const tally = groups.map((group) => element('span', { class: group }, `${formatCount(counts[group])} ${group}`));
  const more = counts.ready > queue.length ? ' \u2026' : '';
  return [
    element('div', { class: 'head' }, element('b', {}, 'manager'), ...tag('truth', status), ...gauges.map(gaugeView)),
    element('div', { class: 'progress' }, ...bar),
    element('div', { class: 'tally' }, ...tally),
    element('div', { class: 'queue' }, `Queue: ${queue.join(', ') || 'empty'}${more}`),
  ];
}

/** The task's way through its states, with the way back that a loop takes. */
export function followedView(name: string, { state, returns }: FollowedFrame): HTMLElement[] {
  const isSent = ['RUNNING', 'WAITING_RETRIEVAL', 'RETRIEVED'].includes(state);
  const isEnded = ['DONE', 'FAILED', 'CANCELLED'].includes(state);
  const states = ['WAITING', 'READY', isSent ? state : 'RUNNING', isEnded ? state : 'DONE'];
  const back = returns === 0 ? '' : `came back ${counted(returns, 'time')}`;
  return [
    element('b', { class: 'name', title: name }, name),
    ...states.map((one) => element('span', { class: 'state', title: one, 'aria-current': String(one === state) }, one)),
    element('span', { class: 'way-back' }, back),
  ];
}
