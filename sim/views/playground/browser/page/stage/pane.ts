import { counted, formatCount, formatDuration } from '../../../../../input/text/quantities.js';
import { formatSeconds } from '../../../../../run/output/run-report.js';
import { describeDifferences } from '../../../film/differences.js';
import type { Film, Frame } from '../../../film/film.js';
import { VERDICT_MEANINGS } from '../../../glossary.js';
import { button, element } from '../dom.js';
import { type LabelledOutcome, verdictHeading } from '../results/result-view.js';
import { followedView, managerView, workerView } from './host-views.js';
import { Gutter } from './wires.js';

const MOST_DIFFERENCES = 2;

function omissions({ undrawnWorkers, instantsPerFrame }: Film): HTMLElement[] {
  return [
    undrawnWorkers > 0 && `${counted(undrawnWorkers, 'more worker is', 'more workers are')} not drawn.`,
    instantsPerFrame > 1 && `This run is long, so one moment in ${formatCount(instantsPerFrame)} is drawn.`,
  ].flatMap((note) => (note === false ? [] : [element('p', { class: 'hint' }, note)]));
}

/** One run's cluster, at one moment. */
export class Pane {
  readonly root: HTMLElement;
  private readonly headline: HTMLElement = element('p', { class: 'headline' });
  private readonly followed: HTMLElement = element('div', { class: 'followed-task' });
  private readonly manager: HTMLElement = element('div', { class: 'manager' });
  private readonly captions: HTMLElement = element('ul', { class: 'captions', 'aria-label': 'What happens' });
  private readonly differences: HTMLElement = element('ul', { class: 'differences' });
  private readonly rows: readonly HTMLElement[];
  private readonly gutters: readonly [Gutter, Gutter];
  private shown: Frame | undefined;

  constructor(
    outcome: LabelledOutcome,
    private readonly film: Film,
    goTo: (timeUs: number) => void,
  ) {
    const { verdict, makespanSeconds } = outcome.result;
    this.rows = film.workers.map(() => element('div', { class: 'worker' }));
    this.gutters = [new Gutter('left', this.rows.length), new Gutter('right', this.rows.length)];
    const workers = element(
      'div',
      { class: 'workers' },
      element(
        'div',
        { class: 'sides' },
        element('b', { class: 'belief' }, 'Manager believes'),
        element('b', { class: 'truth' }, 'In truth'),
      ),
      this.gutters[0].root,
      element('div', {}, ...this.rows),
      this.gutters[1].root,
    );
    const moments = film.keyMoments.map(({ timeUs, text }) => {
      const made = button(`${formatDuration(timeUs)}: ${text}`, () => goTo(timeUs));
      made.className = 'moment';
      return made;
    });
    this.root = element(
      'div',
      { class: 'pane' },
      element(
        'div',
        {},
        verdictHeading(outcome),
        element(
          'p',
          { class: 'hint' },
          verdict === 'ok' ? `Every task ended, after ${formatSeconds(makespanSeconds)}.` : VERDICT_MEANINGS[verdict],
        ),
      ),
      this.headline,
      element('div', {}, this.followed, this.manager, workers, ...omissions(film)),
      element('div', { class: 'commentary' }, this.differences, this.captions),
      element('details', { class: 'moments' }, element('summary', {}, `Key moments (${moments.length})`), ...moments),
    );
  }

  show(frame: Frame, nowUs: number, isPlaying: boolean): void {
    this.captions.setAttribute('aria-live', isPlaying ? 'off' : 'polite');
    // Another run has moved the clock on.
    this.root.classList.toggle('past', frame.timeUs < nowUs);
    if (frame === this.shown) {
      return;
    }
    const { film } = this;
    const moment = film.keyMoments.findLast(({ timeUs }) => timeUs <= frame.timeUs);
    this.headline.replaceChildren(
      moment === undefined
        ? 'No key moment yet.'
        : element('span', {}, element('b', {}, formatDuration(moment.timeUs)), ` ${moment.text}`),
    );
    this.followed.replaceChildren(...(frame.followed ? followedView(film.followedTask, frame.followed) : []));
    this.manager.replaceChildren(...managerView(frame.manager, film.taskCount));
    for (const [position, worker] of frame.workers.entries()) {
      if (worker !== this.shown?.workers[position]) {
        this.rows[position]?.replaceChildren(...workerView(film.workers[position] as Film['workers'][number], worker));
      }
    }
    for (const gutter of this.gutters) {
      gutter.show(frame.wires, frame.timeUs);
    }
    const differences = describeDifferences(film, frame).slice(0, MOST_DIFFERENCES);
    this.differences.replaceChildren(...differences.map((line) => element('li', {}, line)));
    this.captions.replaceChildren(
      ...frame.captions.map(({ side, text }) => element('li', {}, element('b', { class: side }, side), ` ${text}`)),
    );
    this.shown = frame;
  }
}
