import type { SingleBar } from 'cli-progress';

const PROGRESS_AFTER_MS = 1000;

async function startBar(): Promise<SingleBar> {
  const { SingleBar } = await import('cli-progress');
  // It changes no setting of the terminal, so that nothing needs restoring after Ctrl-C.
  return new SingleBar({
    stream: process.stderr,
    format: '[{bar}] {percentage}%  {text}',
    barsize: 20,
    clearOnComplete: true,
    hideCursor: false,
    linewrap: true,
    gracefulExit: false,
  });
}

/** A bar on standard error. It appears only on a terminal, and only once the work has taken a while. */
export class Progress {
  private readonly fromMs: number = process.stderr.isTTY ? performance.now() + PROGRESS_AFTER_MS : Infinity;
  private bar: SingleBar | undefined = undefined;

  /** `share` is from 0 to 1. */
  async show(share: number, describe: () => string): Promise<void> {
    if (performance.now() < this.fromMs) {
      return;
    }
    const payload = { text: describe() };
    if (this.bar === undefined) {
      this.bar = await startBar();
      this.bar.start(1, share, payload);
    }
    this.bar.update(share, payload);
  }

  /** Clears the line. A later `show` starts a new bar. */
  stop(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
