import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../../../input/node/package-root.js';
import { onStopSignal } from '../../../../input/node/stop-signals.js';
import { clearUp } from './clear-up.js';

/** Its input ends when this process does, however that comes about. */
const AWAIT_OUR_END = 'read -r _; exec "$@"';

export function bundledProgram(name: 'live-worker' | 'live-janitor'): string {
  return join(PACKAGE_ROOT, 'dist/sim/bin', `${name}.js`);
}

/** A private temporary folder for one run. It goes, with all the run's processes, whenever this process ends. */
export class WorkingFolder {
  readonly path: string = realpathSync(mkdtempSync(join(tmpdir(), 'clustersim-live-')));
  private readonly janitor: ChildProcess;
  private readonly stopListening: () => void;

  /** `stagedFolder` holds the half-written files of `--out`. After a SIGKILL it is removed too. */
  constructor(stagedFolder: string | undefined) {
    const folders = stagedFolder === undefined ? [this.path] : [this.path, resolve(stagedFolder)];
    const words = ['-c', AWAIT_OUR_END, 'janitor', process.execPath, bundledProgram('live-janitor'), ...folders];
    this.janitor = spawn('/bin/sh', words, { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
    this.stopListening = onStopSignal(this.close);
    process.on('exit', this.close);
  }

  readonly close = (): void => {
    this.stopListening();
    process.off('exit', this.close);
    clearUp(this.path);
    this.janitor.kill('SIGKILL');
  };
}
