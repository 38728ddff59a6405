import { StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';
import type { Remark } from '../../../review.js';
import { element, refusalLines } from '../dom.js';

/** A row of its own below the line, so that it covers no text. */
class RemarkRow extends WidgetType {
  constructor(private readonly remark: Remark) {
    super();
  }

  override toDOM(): HTMLElement {
    return element('div', { class: `remark ${this.remark.severity}` }, ...refusalLines(this.remark));
  }
}

export function offsetOf({ location }: Remark, text: Text): number {
  const { from, to } = text.line(Math.min(location?.line ?? 1, text.lines));
  return Math.min(to, from + (location?.column ?? 1) - 1);
}

function decorate(remarks: readonly Remark[], text: Text): DecorationSet {
  const ranges = remarks.flatMap((remark) => {
    const offset = offsetOf(remark, text);
    const line = text.lineAt(offset);
    const word = /^[^\s,]+/.exec(text.sliceString(offset, line.to))?.[0];
    return [
      Decoration.line({ class: `marked-${remark.severity}` }).range(line.from),
      ...(word === undefined ? [] : [Decoration.mark({ class: 'culprit' }).range(offset, offset + word.length)]),
      Decoration.widget({ widget: new RemarkRow(remark), block: true, side: 1 }).range(line.to),
    ];
  });
  return Decoration.set(ranges, true);
}

export const setRemarks = StateEffect.define<readonly Remark[]>();

/** Remarks move with their lines until the next ones come. */
export const remarkField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, changes, newDoc }): DecorationSet {
    const effect = effects.find((candidate) => candidate.is(setRemarks));
    return effect === undefined ? decorations.map(changes) : decorate(effect.value, newDoc);
  },
  provide: (field) => EditorView.decorations.from(field),
});
