import { closeSync, constants, openSync, statfsSync, writeSync } from 'node:fs';

/** The codes of ext4 and XFS. On a network file system, every direct write would wait for the server. */
const LOCAL_FILE_SYSTEMS: readonly number[] = [0xef53, 0x58465342];
const BLOCK_BYTES = 1 << 22;
const WASM_PAGE_BYTES = 1 << 16;

/** Node has this global, but only the types for browsers declare it. */
declare const WebAssembly: { Memory: new (size: { initial: number }) => { readonly buffer: ArrayBuffer } };

/** Direct writes need memory that starts on a page, and only WebAssembly's is sure to. */
function alignedBlock(): Uint8Array {
  return new Uint8Array(new WebAssembly.Memory({ initial: BLOCK_BYTES / WASM_PAGE_BYTES }).buffer);
}

/**
 * Goes on with a file in large blocks that pass by Linux's page cache. Filling that cache with a huge trace takes more
 * CPU than spelling the trace does, and pushes out what other programs have there.
 */
export class DirectWriter {
  private heldBytes: number = 0;

  private constructor(
    private readonly block: Uint8Array,
    private readonly directDescriptor: number,
    private readonly plainDescriptor: number,
    private position: number,
  ) {}

  /** `position` is the file's length, in whole mebibytes. Undefined where direct writes are not to be had. */
  static open(path: string, plainDescriptor: number, position: number): DirectWriter | undefined {
    try {
      if (process.platform !== 'linux' || !LOCAL_FILE_SYSTEMS.includes(statfsSync(path).type)) {
        return undefined;
      }
      const block = alignedBlock();
      return new DirectWriter(
        block,
        openSync(path, constants.O_WRONLY | constants.O_DIRECT),
        plainDescriptor,
        position,
      );
    } catch {
      return undefined;
    }
  }

  write(bytes: Uint8Array): void {
    for (let taken = 0; taken < bytes.length; ) {
      const part = bytes.subarray(taken, taken + BLOCK_BYTES - this.heldBytes);
      this.block.set(part, this.heldBytes);
      this.heldBytes += part.length;
      taken += part.length;
      if (this.heldBytes === BLOCK_BYTES) {
        this.flush();
      }
    }
  }

  /** Whatever is not written directly goes the plain way, which also reports a real fault, such as a full disk. */
  flush(): void {
    const { block, heldBytes, position } = this;
    let written = heldBytes === BLOCK_BYTES ? this.tryDirectly() : 0;
    while (written < heldBytes) {
      written += writeSync(this.plainDescriptor, block, written, heldBytes - written, position + written);
    }
    this.position += heldBytes;
    this.heldBytes = 0;
  }

  close(): void {
    closeSync(this.directDescriptor);
  }

  private tryDirectly(): number {
    try {
      return writeSync(this.directDescriptor, this.block, 0, BLOCK_BYTES, this.position);
    } catch {
      return 0;
    }
  }
}
