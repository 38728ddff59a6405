import type { Slider } from '../../../catalog.js';
import { type ScenarioText, splitAmount } from '../../../scenario-text.js';
import { byId, element } from '../dom.js';

interface Row {
  readonly slider: Slider;
  readonly input: HTMLInputElement;
  readonly shownValue: HTMLElement;
  readonly note: HTMLElement;
}

function showRow({ slider, input, shownValue, note }: Row, written: string | undefined): void {
  const { min, max, unit } = slider;
  const parts = splitAmount(written);
  input.setAttribute('aria-valuetext', written ?? 'absent');
  shownValue.textContent = parts === undefined ? (written ?? '\u2013') : `${parts.amount} ${parts.unit}`.trim();
  input.disabled = parts?.unit !== unit;
  if (parts === undefined || input.disabled) {
    note.textContent = `To slide it, write ${slider.path} as a number${unit === '' ? '' : ` of ${unit}`}.`;
    return;
  }
  const { amount } = parts;
  // The range grows to hold a typed value. It stays as it is while the slider itself moves.
  if (input.valueAsNumber !== amount) {
    input.min = String(Math.min(min, amount));
    input.max = String(Math.max(max, amount));
    input.value = String(amount);
  }
  note.textContent = amount < min || amount > max ? `Outside the usual ${min} to ${max}, and run as typed.` : '';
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
    for (const row of this.rows) {
      if (scenario.isReadable) {
        showRow(row, scenario.valueAt(row.slider.path));
      } else {
        row.input.disabled = true;
      }
    }
  }

  private addRow(slider: Slider, id: string): Row {
    const { label, path, min, max, step, unit } = slider;
    const range = { min: String(min), max: String(max), step: String(step) };
    const input = element('input', { id, type: 'range', title: path, 'aria-describedby': `${id}-note`, ...range });
    input.addEventListener('input', () => this.onMove(path, `${input.value}${unit}`));
    const shownValue = element('b', { 'aria-hidden': 'true' });
    const note = element('span', { id: `${id}-note`, class: 'note' });
    const caption = element('label', { for: id }, label);
    byId('sliders').append(element('div', { class: 'slider' }, caption, input, shownValue, note));
    return { slider, input, shownValue, note };
  }
}
