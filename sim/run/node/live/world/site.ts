import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { MANAGER } from '../../../../../src/protocol/ids.js';
import { WorkingFolder } from '../machine/working-folder.js';
import { FileStore } from '../net/file-store.js';
import { Gate, type Greeting } from '../net/gate.js';

/** What a run holds of the machine: its folder and the manager's port, with the secret that guards all its ports. */
export class Site {
  readonly secret: Uint8Array = randomBytes(32);
  readonly folder: WorkingFolder;
  readonly gate: Gate;
  readonly store: FileStore;

  constructor(stagedFolder: string | undefined, admit: (socket: Socket, greeting: Greeting) => void) {
    this.folder = new WorkingFolder(stagedFolder);
    this.gate = new Gate(this.secret, { host: MANAGER, incarnation: 0 }, admit);
    this.store = new FileStore(join(this.folder.path, 'manager'));
  }

  close(): void {
    this.folder.close();
    this.gate.close();
  }
}
