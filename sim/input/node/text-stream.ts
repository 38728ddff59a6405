import { InputError } from '../input-error.js';
import { InputText } from '../input-text.js';
import { LIMITS } from '../limits.js';
import type { LineInput } from '../line-input.js';
import { checkFitsInHeap } from '../memory.js';
import { formatBytes, formatCount } from '../text/quantities.js';
import { decodeChunks } from './decode-text.js';

const HEAD_CHARACTERS = 65_536;
const SIZE_HINT = 'Cut it down to the part that you want to simulate.';

/** A text that is read once: first its head, to see what it is, and then all of it, by lines or as a whole. */
export class TextStream implements LineInput {
  readonly head: readonly string[];
  endsInMidLine: boolean = false;
  private readonly unread: Iterator<string>;
  private opening: string = '';
  private bytesRead: number = 0;
  private mostBytes: number = LIMITS.logBytes;

  /** `storedBytes` is the size on disk, by which a file that is too large is refused before it is read. */
  constructor(
    chunks: Iterable<Buffer>,
    readonly file: string,
    private readonly storedBytes: number = 0,
  ) {
    this.unread = decodeChunks(this.counted(chunks), file);
    let isWhole = false;
    while (!isWhole && this.opening.length <= HEAD_CHARACTERS) {
      const next = this.unread.next();
      isWhole = next.done === true;
      this.opening += next.value ?? '';
    }
    const lines = this.opening.slice(0, HEAD_CHARACTERS).split('\n');
    const isLastWanted = isWhole ? lines.at(-1) !== '' : lines.length === 1;
    this.head = isLastWanted ? lines : lines.slice(0, -1);
  }

  *lines(): Generator<string> {
    let partial = '';
    let linesRead = 0;
    for (const piece of this.pieces()) {
      const lines = piece.split('\n');
      lines[0] = partial + lines[0];
      if (lines[0].length > LIMITS.lineCharacters) {
        const problem = `the line is longer than the limit of ${formatCount(LIMITS.lineCharacters)} characters`;
        throw new InputError(problem, 'A log has one record to a line.', { file: this.file, line: linesRead + 1 });
      }
      partial = lines.pop() as string;
      linesRead += lines.length;
      yield* lines;
    }
    this.endsInMidLine = partial !== '';
    if (this.endsInMidLine) {
      yield partial;
    }
  }

  whole(): InputText {
    this.mostBytes = LIMITS.fileBytes;
    let text = '';
    for (const piece of this.pieces()) {
      checkFitsInHeap({ textBytes: this.bytesRead });
      text += piece;
    }
    return new InputText(text, this.file);
  }

  /** Reads what a reader has left, so that damage there is noticed too. */
  finish(): void {
    while (this.unread.next().done !== true) {}
  }

  private *pieces(): Generator<string> {
    this.checkSize();
    yield this.opening;
    for (let next = this.unread.next(); next.done !== true; next = this.unread.next()) {
      yield next.value;
    }
  }

  private *counted(chunks: Iterable<Buffer>): Generator<Buffer> {
    for (const chunk of chunks) {
      this.bytesRead += chunk.length;
      this.checkSize();
      yield chunk;
    }
  }

  private checkSize(): void {
    if (Math.max(this.storedBytes, this.bytesRead) > this.mostBytes) {
      const isUnpacked = this.storedBytes > 0 && this.storedBytes <= this.mostBytes;
      const problem = `the file ${isUnpacked ? 'unpacks to' : 'holds'} more than the limit of ${formatBytes(this.mostBytes)}`;
      throw new InputError(problem, SIZE_HINT, { file: this.file });
    }
  }
}
