import type { Zoom } from './zoom.js';

/** A wheel that turns this soon after the page moved is still scrolling it, whatever has come under the pointer. */
const SCROLLING_MS = 300;
const PIXELS_PER_LINE = 30;
const ZOOM_PER_PIXEL = 0.003;
const MOST_PIXELS_PER_TURN = 250;

let lastScrollMs = -Infinity;
window.addEventListener('wheel', (event) => {
  lastScrollMs = event.defaultPrevented ? lastScrollMs : event.timeStamp;
});

/** Zooms about the pointer, and pans sideways. `shareAt` gives the pointer's place as a part of the window, if it has one. */
export function followWheel(target: HTMLElement, zoom: Zoom, shareAt: (event: WheelEvent) => number | undefined): void {
  const turn = (event: WheelEvent): void => {
    const share = shareAt(event);
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const hasNowhereToGo = zoom.isWhole && (isSideways || event.deltaY > 0);
    if (share === undefined || (!event.ctrlKey && (hasNowhereToGo || event.timeStamp - lastScrollMs < SCROLLING_MS))) {
      return;
    }
    event.preventDefault();
    if (isSideways) {
      const shift = (event.deltaX * scale) / target.clientWidth;
      zoom.select(shift, 1 + shift);
    } else {
      const pixels = Math.max(-MOST_PIXELS_PER_TURN, Math.min(MOST_PIXELS_PER_TURN, event.deltaY * scale));
      const factor = Math.exp(pixels * ZOOM_PER_PIXEL);
      zoom.select(share - share * factor, share + (1 - share) * factor);
    }
  };
  target.addEventListener('wheel', turn, { passive: false });
}
