import { InputError } from '../../../../../input/input-error.js';
import type { Catalog } from '../../../catalog.js';
import { PLAYGROUND_LIMITS, USE_THE_COMMAND_LINE } from '../../../limits.js';
import type { Answers, Progress, Reply, Requests } from '../../../messages.js';

/** A new worker takes about this long to get going, so one that is about to finish is worth waiting for. */
const GRACE_MS = 1000;

/** A request was given up, by the user or for a newer one. */
export class Stopped extends Error {}

/** Asks the worker one thing at a time. A simulation is synchronous, so to stop it is to replace the worker. */
export class WorkerClient {
  onProgress: (progress: Progress) => void = () => undefined;
  private readonly address: string;
  private worker: Worker | undefined;
  private whenFree: Promise<unknown> = Promise.resolve();
  /** Of the requests since the last `stop`. */
  private wanted: AbortController = new AbortController();

  constructor(
    source: string,
    private readonly profiles: Catalog['profiles'],
  ) {
    this.address = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  }

  /** Waits for the earlier requests. One that was given up ends in `Stopped`, whatever became of it. */
  async ask<Kind extends keyof Requests>(kind: Kind, request: Requests[Kind]): Promise<Answers[Kind]> {
    const { signal } = this.wanted;
    const answer = this.whenFree.then(() => this.send({ kind, ...request }, signal));
    this.whenFree = Promise.allSettled([answer]);
    return (await answer.finally(() => signal.throwIfAborted())) as Answers[Kind];
  }

  /** Gives up every open request. */
  stop(): void {
    this.wanted.abort(new Stopped());
    this.wanted = new AbortController();
  }

  private async send(request: object, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    this.worker ??= new Worker(this.address);
    const { worker } = this;
    const timers: ReturnType<typeof setTimeout>[] = [];
    try {
      return await new Promise((resolve, reject) => {
        const giveUp = (cause: Error): void => {
          worker.terminate();
          this.worker = undefined;
          reject(cause);
        };
        const { realSeconds } = PLAYGROUND_LIMITS;
        const problem = `this has taken more than the playground's limit of ${realSeconds} s`;
        timers.push(setTimeout(() => giveUp(new InputError(problem, USE_THE_COMMAND_LINE)), realSeconds * 1000));
        signal.onabort = (): number => timers.push(setTimeout(() => giveUp(new Stopped()), GRACE_MS));
        worker.onerror = ({ message }): void => giveUp(new Error(message ?? 'the browser refused a web worker'));
        worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
          if ('answer' in data) {
            resolve(data.answer);
          } else if ('refusal' in data) {
            reject(new InputError(data.refusal.problem, data.refusal.hint, data.refusal.location));
          } else if (!signal.aborted) {
            this.onProgress(data.progress);
          }
        };
        worker.postMessage({ profiles: this.profiles, ...request });
      });
    } finally {
      signal.onabort = null;
      timers.forEach(clearTimeout);
    }
  }
}
