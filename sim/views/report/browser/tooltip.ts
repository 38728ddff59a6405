import { element } from '../../playground/browser/page/dom.js';

const OFFSET_PX = 14;

/** The page's one tooltip. It stays within the window, and Escape or a scroll hides it. */
export class Tooltip {
  private readonly box: HTMLElement = element('div', { id: 'tooltip', role: 'tooltip', hidden: '' });

  constructor() {
    document.body.append(this.box);
    window.addEventListener('scroll', () => this.hide(), { passive: true });
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && this.hide());
  }

  show(text: string, { clientX, clientY }: MouseEvent): void {
    const { box } = this;
    box.replaceChildren(...text.split('\n').map((line) => element('div', {}, line)));
    box.hidden = false;
    const { clientWidth, clientHeight } = document.documentElement;
    const fitsBelow = clientY + OFFSET_PX + box.offsetHeight <= clientHeight;
    box.style.left = `${Math.max(0, Math.min(clientX + OFFSET_PX, clientWidth - box.offsetWidth - 4))}px`;
    box.style.top = `${fitsBelow ? clientY + OFFSET_PX : clientY - OFFSET_PX - box.offsetHeight}px`;
  }

  hide(): void {
    this.box.hidden = true;
  }
}
