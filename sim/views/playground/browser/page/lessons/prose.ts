import type { Prose } from '../../../lessons/lesson.js';
import { element } from '../dom.js';

/** A figure is made for a page's width, and a lesson has a column. */
function figureView(attributes: Readonly<Record<string, string>>): HTMLElement {
  const enlarged = element('span', { class: 'enlarged', popover: '', tabindex: '0' }, element('img', attributes));
  const enlarge = element('button', { type: 'button' }, 'Enlarge the figure');
  enlarge.popoverTargetElement = enlarged;
  return element('span', {}, element('img', attributes), enlarge, enlarged);
}

export function proseView(prose: Prose): Node | string {
  if (typeof prose === 'string') {
    return prose;
  }
  const { tag, attributes = {}, children } = prose;
  return tag === 'img' ? figureView(attributes) : element(tag, attributes, ...children.map(proseView));
}
