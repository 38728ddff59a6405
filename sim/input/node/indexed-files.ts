import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../input-error.js';
import { jsonDocument } from '../text/escapes.js';
import { listSome } from '../text/quantities.js';
import { sha256OfFile } from './file-chunks.js';
import { readStoredJson, refuseNewerFormat } from './stored-json.js';
import { type FileContents, writeWholeFiles } from './write-whole.js';

const INDEX_FORMAT_VERSION = 1;

/** The SHA-256 of each file. The names must not lead out of the folder. */
const indexSchema = z.object({
  format: z.string(),
  subject: z.string(),
  files: z.record(z.string().regex(/^\w[\w.-]*$/), z.string()),
});

export interface IndexKind {
  /** What writes the files, such as "export". */
  readonly writer: string;
  readonly indexName: string;
  readonly format: string;
}

interface EarlierFiles {
  readonly subject: string | undefined;
  /** Those that are still as they were written. */
  readonly intact: readonly string[];
}

/** Files that share a folder with the user's own. An index of their hashes tells the two apart. */
export class IndexedFiles {
  constructor(
    private readonly folder: string,
    private readonly kind: IndexKind,
  ) {}

  /** Refuses if any of these names is taken by a file that is not ours to replace. */
  inspect(names: readonly string[]): EarlierFiles {
    const { folder, kind } = this;
    const index = this.readIndex();
    const intact = Object.entries(index?.files ?? {})
      .filter(([name, hash]) => this.statusOf(name)?.isFile() && sha256OfFile(join(folder, name)) === hash)
      .map(([name]) => name);
    const own = new Set(index === undefined ? [] : [kind.indexName, ...intact]);
    const unowned = [kind.indexName, ...names].filter((name) => this.statusOf(name) !== undefined && !own.has(name));
    if (unowned.length > 0) {
      const problem = `will not overwrite ${listSome(unowned, 4)}: not an earlier ${kind.writer}, or changed since`;
      throw new InputError(problem, 'Choose another folder for --out.', { file: folder });
    }
    return { subject: index?.subject, intact };
  }

  /** Adds files. Earlier ones of another `subject` all go, so that the folder never mixes two. */
  write(subject: string, files: FileContents): void {
    const { folder, kind } = this;
    const names = [...files.keys()];
    const earlier = this.inspect(names);
    const kept = earlier.subject === subject ? earlier.intact.filter((name) => !files.has(name)) : [];
    const all: FileContents = new Map([
      ...kept.map((name) => [name, readFileSync(join(folder, name))] as const),
      ...files,
    ]);
    const hashes = [...all].map(([name, content]) => [name, createHash('sha256').update(content).digest('hex')]);
    const head = { format: kind.format, formatVersion: INDEX_FORMAT_VERSION, subject };
    const index = jsonDocument({ ...head, files: Object.fromEntries(hashes) });
    // The index comes first and leaves last, so that at every moment it accounts for what is there.
    const findLeaving = (): string[] => [kind.indexName, ...this.inspect(names).intact].reverse();
    writeWholeFiles(folder, kind.writer, new Map([[kind.indexName, index], ...all]), findLeaving);
  }

  private statusOf(name: string): Stats | undefined {
    return lstatSync(join(this.folder, name), { throwIfNoEntry: false });
  }

  private readIndex(): z.infer<typeof indexSchema> | undefined {
    const { indexName, format } = this.kind;
    const path = join(this.folder, indexName);
    const document = this.statusOf(indexName)?.isFile() ? readStoredJson(path) : undefined;
    const { data } = indexSchema.safeParse(document);
    if (data?.format !== format) {
      return undefined;
    }
    refuseNewerFormat(document, INDEX_FORMAT_VERSION, path);
    return data;
  }
}
