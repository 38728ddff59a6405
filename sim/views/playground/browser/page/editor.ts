import { SCENARIO_FILE } from '../../catalog.js';
import type { Refusal } from '../../messages.js';
import { button, byId, refusalLines } from './dom.js';

/** A plain text area, so that keys, undo and screen readers work as everywhere, with line numbers and errors added. */
export class Editor {
  private readonly area: HTMLTextAreaElement = byId('text');
  private readonly gutter: HTMLElement = byId('gutter');
  private readonly errorBox: HTMLElement = byId('text-error');

  constructor(onEdit: (text: string) => void) {
    this.area.addEventListener('input', () => onEdit(this.area.value));
    this.area.addEventListener('scroll', () => {
      this.gutter.scrollTop = this.area.scrollTop;
    });
  }

  show(text: string): void {
    // Setting even the same text would move the caret.
    if (this.area.value !== text) {
      this.area.value = text;
    }
    this.gutter.textContent = text
      .split('\n')
      .map((_, index) => index + 1)
      .join('\n');
  }

  clearError(): void {
    this.errorBox.replaceChildren();
    this.area.removeAttribute('aria-invalid');
    this.area.style.removeProperty('--error-line');
  }

  /** Returns false if the error has no place in the text. */
  showError(refusal: Refusal): boolean {
    const { file, line, column = 1 } = refusal.location ?? {};
    if (file !== SCENARIO_FILE || line === undefined) {
      return false;
    }
    byId<HTMLDetailsElement>('scenario').open = true;
    this.errorBox.replaceChildren(
      ...refusalLines(refusal, `Line ${line}, column ${column}: `),
      button('Go there', () => this.goTo(line, column)),
    );
    this.area.setAttribute('aria-invalid', 'true');
    this.area.style.setProperty('--error-line', String(line));
    if (document.activeElement !== this.area) {
      this.scrollTo(line);
    }
    return true;
  }

  private goTo(line: number, column: number): void {
    const linesBefore = this.area.value.split('\n', line - 1);
    const offset = linesBefore.reduce((sum, text) => sum + text.length + 1, column - 1);
    this.area.setSelectionRange(offset, offset);
    this.area.focus();
    this.scrollTo(line);
  }

  private scrollTo(line: number): void {
    const lineHeight = Number.parseFloat(getComputedStyle(this.area).lineHeight);
    this.area.scrollTop = line * lineHeight - this.area.clientHeight / 2;
  }
}
