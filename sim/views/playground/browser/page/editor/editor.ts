import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { type ChangeSpec, EditorState, type Extension } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import type { Remark } from '../../../review.js';
import { byId, onPress } from '../dom.js';
import { offsetOf, remarkField, setRemarks } from './remarks.js';
import { THEME } from './theme.js';

/** The smallest single change from one text to the other, which leaves the caret where it was. */
function changeBetween(before: string, after: string): ChangeSpec {
  let from = 0;
  let shared = 0;
  const shorter = Math.min(before.length, after.length);
  while (from < shorter && before[from] === after[from]) {
    from += 1;
  }
  while (shared < shorter - from && before.at(-1 - shared) === after.at(-1 - shared)) {
    shared += 1;
  }
  return { from, to: before.length - shared, insert: after.slice(from, after.length - shared) };
}

/** The scenario's text. Each case has a history of its own, of which sliders and Reset are steps like any other. */
export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly states: Map<string, EditorState> = new Map();
  private name = '';
  /** What made the last change, unless it was typed. */
  private lastSource: string | undefined;

  constructor(onEdit: (text: string) => void) {
    this.extensions = [
      // The page runs the scenario on this key. Tab is left alone, so that it moves on.
      keymap.of([{ key: 'Mod-Enter', run: (): boolean => true }, ...defaultKeymap, ...historyKeymap]),
      history({ minDepth: 1000 }),
      lineNumbers(),
      highlightSpecialChars(),
      yaml(),
      remarkField,
      THEME,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Scenario in YAML' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) {
          this.lastSource = undefined;
          this.showHistory();
          onEdit(state.doc.toString());
        }
      }),
    ];
    // In a shadow root, CodeMirror needs no <style> element, which the page's security policy would refuse.
    this.view = new EditorView({ parent: byId('editor').attachShadow({ mode: 'open' }) });
    onPress('undo', () => undo(this.view));
    onPress('redo', () => redo(this.view));
  }

  /** Turns to another text. That is no edit. */
  open(name: string, text: string): void {
    this.states.set(this.name, this.view.state);
    this.name = name;
    const kept = this.states.get(name);
    this.view.setState(
      kept?.doc.toString() === text ? kept : EditorState.create({ doc: text, extensions: this.extensions }),
    );
    this.showHistory();
  }

  /** Quick changes from one source, as when a slider is dragged, are undone together. */
  rewrite(text: string, source: string): void {
    this.view.dispatch({
      changes: changeBetween(this.view.state.doc.toString(), text),
      annotations: source === this.lastSource ? [] : isolateHistory.of('before'),
    });
    this.lastSource = source;
  }

  /** A button that is truly disabled would drop the keyboard's focus. */
  private showHistory(): void {
    byId('undo').ariaDisabled = String(undoDepth(this.view.state) === 0);
    byId('redo').ariaDisabled = String(redoDepth(this.view.state) === 0);
  }

  mark(remarks: readonly Remark[]): void {
    this.view.dispatch({ effects: setRemarks.of(remarks) });
    this.view.contentDOM.setAttribute('aria-invalid', String(remarks.some(({ severity }) => severity === 'error')));
    if (remarks.length > 0) {
      byId<HTMLDetailsElement>('scenario').open = true;
    }
  }

  goTo(remark: Remark): void {
    byId<HTMLDetailsElement>('scenario').open = true;
    const anchor = offsetOf(remark, this.view.state.doc);
    this.view.focus();
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
  }
}
