import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

/** The page's style sheet does not reach into the editor, but its variables do. */
export const THEME: Extension = [
  EditorView.theme({
    '&': { border: '1px solid var(--edge)', borderRadius: '4px', fontSize: 'var(--code-size)' },
    '&.cm-focused': { outline: '2px solid var(--accent)' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.5' },
    '.cm-content': { caretColor: 'var(--ink)', minHeight: '6rem' },
    // A line that wraps must not look like one that is indented less.
    '.cm-line': { paddingLeft: '5ch', textIndent: '-4.5ch' },
    '.cm-gutters': { color: 'var(--faint)', background: 'var(--ground)', border: 'none' },
    '.marked-error': { background: 'var(--bad-wash)' },
    '.marked-warning': { background: 'var(--warn-wash)' },
    '.culprit': { textDecoration: 'underline wavy var(--bad)' },
    '.remark': { padding: '0.3rem 0.5rem', font: '0.85rem / 1.35 var(--sans)', whiteSpace: 'normal' },
    '.remark.error': { borderLeft: '4px solid var(--bad)', background: 'var(--bad-wash)' },
    '.remark.warning': { borderLeft: '4px solid var(--warn)', background: 'var(--warn-wash)' },
    '.remark p': { margin: '0' },
    '.remark .problem': { fontWeight: 'bold' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.comment, color: 'var(--faint)', fontStyle: 'italic' },
      { tag: tags.string, color: 'var(--good)' },
    ]),
  ),
];
