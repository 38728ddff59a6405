import { FileChunks } from './file-chunks.js';
import { TextStream } from './text-stream.js';

/** A text file that is being read. It closes itself at its end. */
export class OpenText extends TextStream {
  readonly canBeReopened: boolean;

  constructor(private readonly chunks: FileChunks) {
    super(chunks.contents(), chunks.file, chunks.sizeBytes);
    this.canBeReopened = chunks.canBeReopened;
  }

  /** Of the whole file as it is stored. It reads whatever is left. */
  sha256(): string {
    this.finish();
    return this.chunks.sha256();
  }

  /** For a file that will not be read to its end. */
  close(): void {
    this.chunks.close();
  }
}

/** Opens a file or a pipe, plain or gzipped, or standard input for `-`. */
export function openLines(path: string): OpenText {
  const chunks = new FileChunks(path);
  try {
    return new OpenText(chunks);
  } catch (thrown) {
    chunks.close();
    throw thrown;
  }
}
