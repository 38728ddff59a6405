import { InputError } from '../../../../../input/input-error.js';
import type { Catalog } from '../../../catalog.js';
import { PLAYGROUND_LIMITS, USE_THE_COMMAND_LINE } from '../../../limits.js';
import type { Answers, Progress, Reply, Requests } from '../../../messages.js';

/** A request was given up, by the user or for a newer one. */
export class Stopped extends Error {}

/** Asks the worker one thing at a time. A simulation is synchronous, so to stop it is to replace the worker. */
export class WorkerClient {
  onProgress: (progress: Progress) => void = () => undefined;
  private readonly address: string;
  private worker: Worker | undefined;
  private abandon: ((cause: Error) => void) | undefined;
  private lastRequest: Promise<unknown> = Promise.resolve();
  private stopCount = 0;

  constructor(
    source: string,
    private readonly profiles: Catalog['profiles'],
  ) {
    this.address = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  }

  /** Waits for the earlier requests. */
  ask<Kind extends keyof Requests>(kind: Kind, request: Requests[Kind]): Promise<Answers[Kind]> {
    const { stopCount } = this;
    const answer = this.lastRequest.then(() =>
      stopCount === this.stopCount ? this.send(kind, request) : Promise.reject(new Stopped()),
    );
    this.lastRequest = Promise.allSettled([answer]);
    return answer;
  }

  /** Gives up every open request. */
  stop(cause: Error = new Stopped()): void {
    this.stopCount += 1;
    if (this.abandon !== undefined && this.worker !== undefined) {
      this.worker.onmessage = null;
      this.worker.terminate();
      this.worker = undefined;
      this.abandon(cause);
      this.abandon = undefined;
    }
  }

  private async send<Kind extends keyof Requests>(kind: Kind, request: Requests[Kind]): Promise<Answers[Kind]> {
    this.worker ??= new Worker(this.address);
    const { worker } = this;
    const { realSeconds } = PLAYGROUND_LIMITS;
    const problem = `this has taken more than the playground's limit of ${realSeconds} s`;
    const timer = setTimeout(() => this.stop(new InputError(problem, USE_THE_COMMAND_LINE)), realSeconds * 1000);
    try {
      return await new Promise((resolve, reject) => {
        this.abandon = reject;
        worker.onerror = ({ message }): void => this.stop(new Error(message ?? 'the browser refused a web worker'));
        worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
          if ('progress' in data) {
            this.onProgress(data.progress);
            return;
          }
          this.abandon = undefined;
          if ('answer' in data) {
            resolve(data.answer as Answers[Kind]);
          } else {
            reject(new InputError(data.refusal.problem, data.refusal.hint, data.refusal.location));
          }
        };
        worker.postMessage({ kind, profiles: this.profiles, ...request });
      });
    } finally {
      clearTimeout(timer);
    }
  }
}
