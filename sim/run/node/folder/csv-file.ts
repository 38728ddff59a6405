import { stringify } from 'csv-stringify/sync';
import type { OutputFile } from '../../../input/node/output-file.js';
import { US_PER_SECOND } from '../../../input/text/quantities.js';
import { asciiSet, ByteWriter } from '../../../trace/jsonl/byte-writer.js';
import type { CsvCell, CsvRow } from '../../output/csv-rows.js';

/** Text of these needs no quotes. */
const PLAIN_CHARACTERS = asciiSet(/[\w .:/-]/);
/** No spreadsheet takes a text that starts with one of these for a formula. */
const PLAIN_STARTS = asciiSet(/\w/);
const MAX_NUMBER_BYTES = 32;
const MICROSECOND_DIGITS = 6;

/** Most cells are numbers and plain names. The library costs ten times what writing them does, so it gets the rest. */
export class CsvFile {
  private readonly out: ByteWriter;

  constructor(file: Pick<OutputFile, 'write'>, columns: CsvRow) {
    this.out = new ByteWriter((bytes) => file.write(bytes));
    this.add(columns);
  }

  add(row: CsvRow): void {
    const out = this.out;
    for (let column = 0; column < row.length; column++) {
      out.makeRoom(MAX_NUMBER_BYTES);
      if (column > 0) {
        out.character(',');
      }
      this.writeCell(row[column] as CsvCell);
    }
    out.character('\n');
    out.flushIfFull();
  }

  flush(): void {
    this.out.flush();
  }

  private writeCell(cell: CsvCell): void {
    const out = this.out;
    if (typeof cell === 'number') {
      out.number(cell);
    } else if (typeof cell === 'object') {
      const seconds = Math.floor(cell.timeUs / US_PER_SECOND);
      out.number(seconds);
      out.character('.');
      out.digits(cell.timeUs - seconds * US_PER_SECOND, MICROSECOND_DIGITS);
    } else if (cell !== '') {
      const isWritten = PLAIN_STARTS[cell.charCodeAt(0)] === 1 && out.plainText(cell, PLAIN_CHARACTERS);
      if (!isWritten) {
        out.text(stringify([[cell]], { escape_formulas: true, eof: false }));
      }
    }
  }
}
