import { exactSeconds } from '../../../../../run/output/csv-rows.js';
import type { Film, Frame } from '../../../film/film.js';
import { type Stop, splice } from '../../../film/reel.js';
import { byId, element, onPress } from '../dom.js';
import type { LabelledOutcome } from '../results/result-view.js';
import { Pane } from './pane.js';

/** After a hidden tab or a slow frame, the film goes on from where it was. */
const LONGEST_TICK_MS = 100;

/** Plays the films of several runs on one clock. It waits while they are scrolled out of view. */
export class Player {
  private readonly scrubber: HTMLInputElement = byId('scrubber');
  private readonly speed: HTMLSelectElement = byId('speed');
  private panes: readonly Pane[] = [];
  private stops: readonly Stop[] = [];
  private position = 0;
  /** Both last from one film to the next, so that an edit shows its effect at the same moment. */
  private nowUs = 0;
  private isPlaying = false;
  private isInView = false;
  private animation = 0;

  constructor() {
    onPress('play', () => {
      if (!this.isPlaying && this.position === this.stops.length - 1) {
        this.position = 0;
      }
      this.setPlaying(!this.isPlaying);
    });
    onPress('step', () => this.pauseAt(this.position + 1));
    onPress('step-back', () => this.pauseAt(this.position - 1));
    onPress('key-next', () => {
      const next = this.stops.findIndex(({ isKeyMoment }, position) => isKeyMoment && position > this.position);
      this.pauseAt(next < 0 ? this.position : next);
    });
    onPress('key-back', () =>
      this.pauseAt(this.stops.findLastIndex(({ isKeyMoment }, position) => isKeyMoment && position < this.position)),
    );
    this.scrubber.addEventListener('input', () => this.pauseAt(this.scrubber.valueAsNumber));
    const watcher = new IntersectionObserver(
      (entries) => {
        this.isInView = entries.at(-1)?.isIntersecting ?? false;
      },
      { rootMargin: '0px 0px -10%' },
    );
    watcher.observe(byId('panes'));
  }

  /** The next film starts from its beginning, and by itself unless the user has asked for less motion. */
  rewind(): void {
    this.suspend();
    this.nowUs = 0;
    this.isPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  }

  playFromStart(): void {
    byId('stage').scrollIntoView();
    byId('play').focus();
    this.position = 0;
    this.setPlaying(true);
  }

  /** Until the next film comes. */
  suspend(): void {
    cancelAnimationFrame(this.animation);
  }

  load(outcomes: readonly LabelledOutcome[], films: readonly Film[]): void {
    this.stops = splice(films);
    const positionAt = (wantedUs: number): number => this.stops.findLastIndex(({ timeUs }) => timeUs <= wantedUs);
    this.panes = outcomes.map(
      (outcome, run) => new Pane(outcome, films[run] as Film, (timeUs) => this.pauseAt(positionAt(timeUs))),
    );
    byId('panes').replaceChildren(...this.panes.map(({ root }) => root));
    const last = this.stops.length - 1;
    this.scrubber.max = String(last);
    const ticks = this.stops.flatMap(({ isKeyMoment }, position) => (isKeyMoment ? [position] : []));
    byId('ticks').replaceChildren(
      ...ticks.map((position) => {
        const tick = element('i', { class: 'tick' });
        tick.style.left = `${(100 * position) / Math.max(1, last)}%`;
        return tick;
      }),
    );
    this.position = Math.max(0, positionAt(this.nowUs));
    this.setPlaying(this.isPlaying);
  }

  private pauseAt(position: number): void {
    this.position = Math.max(0, Math.min(this.stops.length - 1, position));
    this.setPlaying(false);
  }

  private setPlaying(isPlaying: boolean): void {
    this.suspend();
    this.isPlaying = isPlaying;
    byId('play').textContent = isPlaying ? 'Pause' : 'Play';
    byId('stage').classList.toggle('playing', isPlaying);
    this.show();
    if (isPlaying) {
      this.playOn(performance.now(), 0);
    }
  }

  /** `restedMs` is how long the present stop has been shown, at the usual speed. */
  private playOn(lastMs: number, restedMs: number): void {
    this.animation = requestAnimationFrame((nowMs) => {
      const tickMs = this.isInView ? Math.min(LONGEST_TICK_MS, nowMs - lastMs) : 0;
      let leftMs = restedMs + tickMs * Number(this.speed.value);
      const from = this.position;
      for (let stop = this.stop; leftMs >= stop.dwellMs && this.position < this.stops.length - 1; stop = this.stop) {
        leftMs -= stop.dwellMs;
        this.position += 1;
      }
      if (this.position === this.stops.length - 1) {
        this.setPlaying(false);
        return;
      }
      if (this.position !== from) {
        this.show();
      }
      this.playOn(nowMs, leftMs);
    });
  }

  private get stop(): Stop {
    return this.stops[this.position] as Stop;
  }

  private show(): void {
    const { timeUs, frames } = this.stop;
    const time = `${exactSeconds(timeUs)} s`;
    this.nowUs = timeUs;
    this.scrubber.value = String(this.position);
    this.scrubber.setAttribute('aria-valuetext', time);
    byId('clock').textContent = time;
    for (const [run, pane] of this.panes.entries()) {
      pane.show(frames[run] as Frame, timeUs, this.isPlaying);
    }
  }
}
