import { NONE } from '../../../src/protocol/ids.js';
import { WORD_BYTES, wordOf } from '../../input/text/shell-words.js';
import { type FieldLayout, RECORD_LAYOUTS, SLOTS } from '../layout.js';
import type { TraceRecord } from '../record.js';
import { NAME_TYPES } from './name-cache.js';

/** A record's numbers are held in the order of `SLOTS`, and then comes its time. */
export const TIME_SLOT: number = SLOTS.length;
const STEP_BYTES = 3 * WORD_BYTES;

/** Where one of a record's numbers goes. */
interface Gap {
  /** `NONE` for no gap at all. */
  readonly slot: number;
  /** An index into `NAME_TYPES`, or `NONE` if the number stands for itself. */
  readonly nameType: number;
}

const NO_GAP: Gap = { slot: NONE, nameType: NONE };

/** A stretch of a line: up to three words of fixed text, and then perhaps a gap. */
export interface Step extends Gap {
  readonly byteCount: number;
  readonly firstWord: number;
  readonly secondWord: number;
  readonly thirdWord: number;
  readonly next: Step | undefined;
}

function stepsFor(text: string, gap: Gap, rest: Step | undefined): Step {
  const isWhole = text.length <= STEP_BYTES;
  const { slot, nameType } = isWhole ? gap : NO_GAP;
  return {
    byteCount: Math.min(text.length, STEP_BYTES),
    firstWord: wordOf(text, 0),
    secondWord: wordOf(text, 1),
    thirdWord: wordOf(text, 2),
    slot,
    nameType,
    next: isWhole ? rest : stepsFor(text.slice(STEP_BYTES), gap, rest),
  };
}

/** The templates of one kind of record. */
interface KindTemplates {
  readonly byShape: Map<number, Step>;
  /** How many choices each slot has, or 0 if it is no index into a list. */
  readonly codeChoices: number;
  readonly detailChoices: number;
}

function noTemplatesYet(fields: readonly FieldLayout[]): KindTemplates {
  const choicesOf = (wanted: FieldLayout['slot']): number => {
    const type = fields.find(({ slot }) => slot === wanted)?.type;
    return Array.isArray(type) ? type.length : 0;
  };
  return { byShape: new Map(), codeChoices: choicesOf('code'), detailChoices: choicesOf('detail') };
}

/** Appends a choice, which may be `NONE`, to a number in mixed radix. */
function withChoice(digits: number, choice: number, choices: number): number {
  return choices === 0 ? digits : digits * (choices + 1) + choice + 1;
}

/** A number that two records of a kind share only if they have the same fields and the same choices. */
function shapeOf(record: TraceRecord, kind: KindTemplates): number {
  const absent =
    (record.task === NONE ? 0x01 : 0) |
    (record.id === NONE ? 0x02 : 0) |
    (record.host === NONE ? 0x04 : 0) |
    (record.peer === NONE ? 0x08 : 0) |
    (record.file === NONE ? 0x10 : 0) |
    (record.code === NONE ? 0x20 : 0) |
    (record.detail === NONE ? 0x40 : 0) |
    (record.value === NONE ? 0x80 : 0);
  const withCode = withChoice(record.reason, record.code, kind.codeChoices);
  return withChoice(withCode, record.detail, kind.detailChoices) * 0x100 + absent;
}

/**
 * Most of a line is the same in many others. A template is that text, with gaps for the rest:
 *
 *     {"timeUs":_,"kind":"move","side":"belief","task":"_","from":"READY","to":"RUNNING","attempt":_,"worker":"_"}
 *
 * Each is made when a record first needs it. A run needs a few dozen.
 */
export class LineTemplates {
  private readonly kinds: readonly KindTemplates[] = Object.values(RECORD_LAYOUTS).map(({ fields }) =>
    noTemplatesYet(fields),
  );

  firstStepFor(record: TraceRecord): Step {
    const kind = this.kinds[record.kind] as KindTemplates;
    const shape = shapeOf(record, kind);
    let template = kind.byShape.get(shape);
    if (template === undefined) {
      template = this.makeTemplate(record);
      kind.byShape.set(shape, template);
    }
    return template;
  }

  private makeTemplate(record: TraceRecord): Step {
    const { name, side, fields } = RECORD_LAYOUTS[record.kind];
    const stretches: [string, Gap][] = [['{"timeUs":', { slot: TIME_SLOT, nameType: NONE }]];
    let text = `,"kind":"${name}","side":"${side}"`;
    for (const { key, slot, type } of fields) {
      const value = record[slot];
      if (value === (slot === 'reason' ? 0 : NONE)) {
        continue;
      }
      if (typeof type === 'string') {
        const nameType = type === 'number' ? NONE : NAME_TYPES.indexOf(type);
        const quote = nameType === NONE ? '' : '"';
        stretches.push([`${text},"${key}":${quote}`, { slot: SLOTS.indexOf(slot), nameType }]);
        text = quote;
      } else {
        text += `,"${key}":${JSON.stringify(type[value] ?? value)}`;
      }
    }
    const end = stepsFor(`${text}}\n`, NO_GAP, undefined);
    return stretches.reduceRight((rest, [before, gap]) => stepsFor(before, gap, rest), end);
  }
}
