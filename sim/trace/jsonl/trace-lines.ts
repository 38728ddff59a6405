import { NONE } from '../../../src/protocol/ids.js';
import { WORD_BYTES } from '../../input/text/shell-words.js';
import { VERSION } from '../../version.js';
import { TRACE_FORMAT_VERSION, type TraceNames, type TraceRecord } from '../record.js';
import type { RecordListener } from '../trace.js';
import { type ByteSink, ByteWriter } from './byte-writer.js';
import { LineTemplates, type Step, TIME_SLOT } from './line-templates.js';
import { cachingNameWriter } from './name-cache.js';

export interface TraceLineWriter {
  readonly write: RecordListener;
  flush(): void;
}

/**
 * Writes `trace.jsonl`: a header, then a line for each record. This is a closure and not a class, because V8 then takes
 * the buffers for constants, and leaves out most of its checks on them.
 */
export function startTraceLines(names: TraceNames, sink: ByteSink, flushBytes?: number): TraceLineWriter {
  const out = new ByteWriter(sink, flushBytes);
  const view = out.view;
  const templates = new LineTemplates();
  const writeName = cachingNameWriter(out, names);
  // Reading a property whose name varies is several times slower than indexing an array.
  const numbers = new Float64Array(TIME_SLOT + 1);

  function write(record: TraceRecord): void {
    numbers[0] = record.task;
    numbers[1] = record.id;
    numbers[2] = record.host;
    numbers[3] = record.peer;
    numbers[4] = record.file;
    numbers[5] = record.code;
    numbers[6] = record.detail;
    numbers[7] = record.reason;
    numbers[8] = record.value;
    numbers[TIME_SLOT] = record.timeUs;
    for (let step: Step | undefined = templates.firstStepFor(record); step !== undefined; step = step.next) {
      // What goes beyond the step's text is overwritten next.
      const start = out.length;
      view.setFloat64(start, step.firstWord, true);
      view.setFloat64(start + WORD_BYTES, step.secondWord, true);
      view.setFloat64(start + 2 * WORD_BYTES, step.thirdWord, true);
      out.length = start + step.byteCount;
      if (step.slot === NONE) {
        continue;
      }
      const value = numbers[step.slot] as number;
      if (step.nameType !== NONE) {
        writeName(step.nameType, value | 0);
      } else if (Number.isFinite(value)) {
        out.number(value);
      } else {
        out.text('null');
      }
    }
    out.flushIfFull();
  }

  out.text(`${JSON.stringify({ kind: 'header', formatVersion: TRACE_FORMAT_VERSION, version: VERSION })}\n`);
  return { write, flush: (): void => out.flush() };
}
