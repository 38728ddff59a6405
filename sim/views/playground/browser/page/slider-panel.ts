import type { Slider } from '../../catalog.js';
import { type ScenarioText, splitAmount } from '../../scenario-text.js';
import { byId, element } from './dom.js';

interface Row {
  readonly slider: Slider;
  readonly input: HTMLInputElement;
  readonly shownValue: HTMLElement;
}

/** Each slider shows, and rewrites, one value in the scenario's text. */
export class SliderPanel {
  private sliders: readonly Slider[] = [];
  private rows: Row[] = [];

  constructor(private readonly onMove: (path: string, value: string) => void) {}

  show(sliders: readonly Slider[], scenario: ScenarioText): void {
    if (sliders !== this.sliders) {
      this.sliders = sliders;
      byId('sliders').replaceChildren();
      this.rows = sliders.map((slider, position) => this.addRow(slider, `slider-${position}`));
    }
    for (const { slider, input, shownValue } of this.rows) {
      const written = scenario.valueAt(slider.path);
      const parts = splitAmount(written);
      input.disabled = parts?.unit !== slider.unit;
      input.value = String(parts?.amount ?? input.value);
      input.setAttribute('aria-valuetext', written ?? 'absent');
      shownValue.textContent = parts === undefined ? '\u2013' : `${parts.amount} ${parts.unit}`.trim();
    }
  }

  private addRow(slider: Slider, id: string): Row {
    const { label, path, min, max, step, unit } = slider;
    const range = { min: String(min), max: String(max), step: String(step) };
    const input = element('input', { id, type: 'range', title: path, ...range });
    input.addEventListener('input', () => this.onMove(path, `${input.value}${unit}`));
    const shownValue = element('span', { class: 'value', 'aria-hidden': 'true' });
    byId('sliders').append(
      element('div', { class: 'slider' }, element('label', { for: id }, label), shownValue, input),
    );
    return { slider, input, shownValue };
  }
}
