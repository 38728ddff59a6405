import { element } from '../../playground/browser/page/dom.js';

/** Anything shorter is a click. */
const SHORTEST_DRAG_PX = 6;

/** Shows a band while the user drags across a panel, and then reports its ends as parts of the panel's width. */
export function followDrags(
  plot: HTMLElement,
  panelAt: (event: PointerEvent) => DOMRect | undefined,
  onSelect: (from: number, to: number) => void,
): void {
  plot.addEventListener('pointerdown', (down) => {
    const panel = down.button === 0 ? panelAt(down) : undefined;
    if (panel === undefined) {
      return;
    }
    const band = element('div', { class: 'band' });
    const listening = new AbortController();
    const listen = (
      type: 'pointermove' | 'pointerup' | 'pointercancel',
      listener: (event: PointerEvent) => void,
    ): void => window.addEventListener(type, listener, { signal: listening.signal });
    const endsAt = ({ clientX }: PointerEvent): [number, number] => [
      Math.max(panel.left, Math.min(down.clientX, clientX)),
      Math.min(panel.right, Math.max(down.clientX, clientX)),
    ];
    const stop = (): void => {
      listening.abort();
      band.remove();
    };
    listen('pointermove', (event) => {
      const [left, right] = endsAt(event);
      Object.assign(band.style, {
        left: `${left}px`,
        width: `${right - left}px`,
        top: `${panel.top}px`,
        height: `${panel.height}px`,
      });
      plot.append(band);
    });
    listen('pointercancel', stop);
    listen('pointerup', (event) => {
      stop();
      const [left, right] = endsAt(event);
      if (right - left >= SHORTEST_DRAG_PX) {
        // Otherwise a drag within one long bar would also count as a click on it.
        const swallow = (click: Event): void => click.stopImmediatePropagation();
        plot.addEventListener('click', swallow, { capture: true, signal: AbortSignal.timeout(50) });
        onSelect((left - panel.left) / panel.width, (right - panel.left) / panel.width);
      }
    });
  });
}
