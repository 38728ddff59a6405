import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../../input/input-error.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { jsonDocument } from '../../../input/text/escapes.js';
import { namesIn } from '../../../scenario/node/bundled.js';

const WORK_FOLDER = 'slurm';
const CLAIM_FILE = 'work.json';
const CLAIM_FORMAT = 'clustersim-slurm-work';
const CLAIM_FORMAT_VERSION = 1;

interface Claim {
  readonly format: string;
  readonly formatVersion: number;
  readonly identity: string;
  readonly shards: number;
}

function readClaim(path: string): Claim | undefined {
  try {
    const claim = JSON.parse(readFileSync(path, 'utf8')) as Claim;
    return claim.format === CLAIM_FORMAT && claim.formatVersion === CLAIM_FORMAT_VERSION ? claim : undefined;
  } catch {
    return undefined;
  }
}

/** Holds the shards and their logs within `--out` until they are merged. */
export class WorkFolder {
  readonly logs: string;
  readonly path: string;
  private readonly earlier: Claim | undefined;

  constructor(out: string) {
    this.path = resolve(out, WORK_FOLDER);
    this.logs = join(this.path, 'logs');
    this.earlier = readClaim(join(this.path, CLAIM_FILE));
  }

  get earlierShardCount(): number | undefined {
    return this.earlier?.shards;
  }

  /** The same by whichever path, and from whichever login node, the folder is reached. */
  get jobName(): string {
    const place = realpathSync(this.path) + readFileSync(join(this.path, CLAIM_FILE), 'utf8');
    return `clustersim-${createHash('sha256').update(place).digest('hex').slice(0, 12)}`;
  }

  shardFolder(number: number): string {
    return join(this.path, `shard-${number}`);
  }

  claim(identity: string, shards: number): void {
    this.refuseOtherWork(identity, shards);
    const claim: Claim = { format: CLAIM_FORMAT, formatVersion: CLAIM_FORMAT_VERSION, identity, shards };
    try {
      mkdirSync(this.path, { recursive: true });
      if (this.earlier === undefined) {
        writeFileSync(join(this.path, CLAIM_FILE), jsonDocument(claim));
      }
      mkdirSync(this.logs, { recursive: true });
    } catch (error) {
      throw explainSystemError(error, 'make a folder for the shards', this.path);
    }
  }

  remove(): void {
    try {
      rmSync(this.path, { recursive: true, force: true });
    } catch {
      // NFS keeps a log for as long as someone has it open, and the results are safe by now.
    }
  }

  get isNew(): boolean {
    return this.earlier === undefined;
  }

  private refuseOtherWork(identity: string, shards: number): void {
    const { earlier, path: file } = this;
    if (earlier === undefined && namesIn(file).length > 0) {
      const hint = 'Choose another folder for --out, or move it away.';
      throw new InputError('the shards need this folder, and clustersim did not make it', hint, { file });
    }
    if (earlier !== undefined && earlier.identity !== identity) {
      const hint = `Repeat that command, or choose another --out. Or cancel any jobs ${this.jobName}-* and remove this folder.`;
      throw new InputError('this holds unmerged shards of another command, or of other inputs', hint, { file });
    }
    if (earlier !== undefined && earlier.shards !== shards) {
      const hint = `Give --shards ${earlier.shards}, or leave it out.`;
      throw new InputError(`this work was begun in ${earlier.shards} shards, not ${shards}`, hint, { file });
    }
  }
}
