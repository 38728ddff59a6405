import { EXPORT_MARK } from '../../../input/file-marks.js';
import { OWN_COMMENT } from '../../../scenario/logs/taskvine/fields.js';
import { VERSION } from '../../../version.js';
import { commentJson } from '../export-format.js';

/** Virtual time 0 is 9 September 2001, as readers take a time of 0 for a missing one. */
export const ORIGIN_US = 1e15;
const PID = 1;

/** Frames the log, and stamps each record with the time. */
export class LogWriter {
  nowUs: number = 0;

  constructor(private readonly writeLine: (line: string) => void) {}

  start(): void {
    this.writeLine(`# ${EXPORT_MARK} ${VERSION}. Virtual time 0 is ${ORIGIN_US}.`);
    this.write(`MANAGER ${PID} START 0`);
  }

  end(): void {
    this.write(`MANAGER ${PID} END ${this.nowUs}`);
  }

  write(record: string): void {
    this.writeLine(`${ORIGIN_US + this.nowUs} ${PID} ${record}`);
  }

  comment(facts: Readonly<Record<string, unknown>>): void {
    this.writeLine(`${OWN_COMMENT} ${commentJson(facts)}`);
  }
}
