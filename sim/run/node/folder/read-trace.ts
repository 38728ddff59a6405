import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { LIMITS } from '../../../input/limits.js';
import { refuseNewerFormat } from '../../../input/node/stored-json.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { RECORD_LAYOUTS } from '../../../trace/layout.js';
import { TRACE_FORMAT_VERSION } from '../../../trace/record.js';
import type { TraceEntry, TraceLine, TraceLines } from '../../../trace/trace-entry.js';
import { RUN_FILES } from './file-names.js';
import { isPipedTrace } from './piped-trace.js';
import { damaged, missing } from './refusals.js';

const CHUNK_BYTES = 1 << 16;
export const MAX_LINE_LENGTH: number = LIMITS.recordBytes;
/** How the writer starts and ends every line. A line that looks otherwise is never passed over unread. */
const USUAL_LINE = /^\{"timeUs":\d+,"kind":".*\}$/s;

const FIELDS_BY_KIND = new Map(Object.values(RECORD_LAYOUTS).map(({ name, fields }) => [name, fields]));

function parseJson(line: string): Readonly<Record<string, unknown>> | undefined {
  try {
    return JSON.parse(line) ?? undefined;
  } catch {
    return undefined;
  }
}

function isTimeUs(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function parseEntry(line: string): TraceEntry | undefined {
  const entry = parseJson(line);
  const fields = FIELDS_BY_KIND.get(String(entry?.kind));
  if (entry === undefined || fields === undefined || !isTimeUs(entry.timeUs)) {
    return undefined;
  }
  const isSound = fields.every(({ key, type }) => {
    return (
      entry[key] === undefined || entry[key] === null || typeof entry[key] === (type === 'number' ? type : 'string')
    );
  });
  return isSound ? (entry as unknown as TraceEntry) : undefined;
}

function textAt(descriptor: number, position: number): string {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  return chunk.toString('utf8', 0, readSync(descriptor, chunk, 0, CHUNK_BYTES, position));
}

function checkBothEnds(descriptor: number, path: string): void {
  const header = parseJson(textAt(descriptor, 0).split('\n', 1).join(''));
  refuseNewerFormat(header, TRACE_FORMAT_VERSION, path);
  if (header?.formatVersion !== TRACE_FORMAT_VERSION) {
    throw damaged('it does not start with the header of a trace', { file: path, line: 1 });
  }
  const tail = textAt(descriptor, Math.max(0, fstatSync(descriptor).size - CHUNK_BYTES)).trimEnd();
  if (parseEntry(tail.slice(tail.lastIndexOf('\n') + 1))?.kind !== 'end') {
    throw damaged('it is cut short: its last line is not the end of the run', { file: path });
  }
}

/** All but the header and blank lines. */
function* recordLines(descriptor: number, path: string): Generator<TraceLine> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const decoder = new StringDecoder('utf8');
  let lineNumber = 1;
  let unfinished = '';
  for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk)) {
    const lines = decoder.write(chunk.subarray(0, size)).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const text of lines) {
      if (lineNumber > 1 && text.trim() !== '') {
        yield { text, lineNumber };
      }
      lineNumber += 1;
    }
    if (unfinished.length > MAX_LINE_LENGTH) {
      throw damaged('this line is far too long for a record', { file: path, line: lineNumber });
    }
  }
  if (unfinished.trim() !== '') {
    yield { text: unfinished, lineNumber };
  }
}

export function withTrace<Result>(folder: string, use: (descriptor: number, path: string) => Result): Result {
  const path = join(folder, RUN_FILES.trace);
  if (!existsSync(path) || isPipedTrace(folder)) {
    throw missing(folder, RUN_FILES.trace);
  }
  try {
    const descriptor = openSync(path, 'r');
    try {
      return use(descriptor, path);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw explainSystemError(error, 'read it', path);
  }
}

/** Refuses a trace that is missing, cut short or of a newer format, without reading it all. */
export function checkTrace(folder: string): void {
  withTrace(folder, checkBothEnds);
}

/** Lends a folder's trace, to be read line by line. */
export function withTraceLines<Result>(folder: string, use: (trace: TraceLines) => Result): Result {
  return withTrace(folder, (descriptor, path) => {
    checkBothEnds(descriptor, path);
    return use({
      lines: recordLines(descriptor, path),
      parse({ text, lineNumber }: TraceLine): TraceEntry {
        const entry = parseEntry(text);
        if (entry === undefined) {
          throw damaged('this line is not a record of a trace', { file: path, line: lineNumber });
        }
        return entry;
      },
    });
  });
}

/** Streams a folder's trace. Parsing is most of the cost, so it may pass over the lines that `wanted` does not match. */
export function readTrace(folder: string, wanted: RegExp, onEntry: (entry: TraceEntry) => void): void {
  withTraceLines(folder, ({ lines, parse }) => {
    for (const line of lines) {
      if (!USUAL_LINE.test(line.text) || wanted.test(line.text)) {
        onEntry(parse(line));
      }
    }
  });
}
