import { NONE } from '../../src/protocol/ids.js';
import { type FieldLayout, RECORD_LAYOUTS, SLOTS } from '../trace/layout.js';
import type { TraceRecord } from '../trace/record.js';
import { NAME_TYPES } from './name-cache.js';
import { WORD_BYTES, wordOf } from './words.js';

/** A record's numbers are held in the order of `SLOTS`, and then comes its time. */
export const TIME_SLOT: number = SLOTS.length;
const STEP_BYTES = 3 * WORD_BYTES;
/** What five bits can tell apart. Only the list of reasons may be longer. */
const MOST_CHOICES = 32;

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

/** The templates of one kind of record. A mask keeps a slot's bits if it is an index into a list of choices. */
interface KindTemplates {
  readonly byShape: Map<number, Step>;
  readonly fileMask: number;
  readonly codeMask: number;
  readonly detailMask: number;
}

function noTemplatesYet(fields: readonly FieldLayout[]): KindTemplates {
  const choices = fields.filter(({ type }) => typeof type !== 'string').map(({ slot }) => slot);
  const maskOf = (slot: FieldLayout['slot']): number => (choices.includes(slot) ? MOST_CHOICES - 1 : 0);
  return { byShape: new Map(), fileMask: maskOf('file'), codeMask: maskOf('code'), detailMask: maskOf('detail') };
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
  const choices =
    (record.file & kind.fileMask) |
    ((record.code & kind.codeMask) << 5) |
    ((record.detail & kind.detailMask) << 10) |
    (record.reason << 15);
  return absent | (choices << 8);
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
