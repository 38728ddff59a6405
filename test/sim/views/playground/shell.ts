import { BIN, execute, scratchFolder } from '../../../support/cli.js';

/** Runs a command as the page shows it, in an empty folder. The function stands in for npx, which may go online. */
export function digestInShell(command) {
  const script = `npx() { [ "$1" = clustersim ] && shift && "$NODE" "$BIN" "$@"; }\n${command}\n`;
  const { stdout, stderr } = execute('bash', ['-c', script], {
    cwd: scratchFolder(),
    env: { NODE: process.execPath, BIN },
  });
  return /Digest +(\w+)/.exec(stdout)?.[1] ?? stderr;
}
