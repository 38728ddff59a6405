import { Console } from 'node:console';
import { workerData } from 'piscina';
import { guardHeap } from '../../../input/node/heap-guard.js';
import { type Call, type Reply, replyWith, type Service } from './reply.js';

/** Makes the default export of a thread's entry point. `open` runs once in each thread, with the pool's set-up. */
export function serve<Setup, Methods extends Service<Methods>>(open: (setup: Setup) => Methods): (call: Call) => Reply {
  // Standard output is for the result, so what a user's part logs goes to standard error.
  globalThis.console = new Console(process.stderr);
  guardHeap();
  let service: Methods | undefined;
  return ({ method, argument }): Reply =>
    replyWith(() => {
      service ??= open(workerData as Setup);
      return service[method as keyof Methods](argument as never);
    });
}
