import { join } from 'node:path';
import { setImmediate as yieldToSignals } from 'node:timers/promises';
import { PACKAGE_ROOT } from '../../../input/node/package-root.js';
import { type Call, type Reply, type Service, valueIn } from './reply.js';

/** Calls a service's methods, wherever they run. */
export interface Pool<Methods extends Service<Methods>> {
  /** How many calls to keep under way, so that no thread waits for its next. */
  readonly concurrency: number;
  call<Name extends keyof Methods & string>(
    method: Name,
    argument: Parameters<Methods[Name]>[0],
  ): Promise<ReturnType<Methods[Name]>>;
  /** Ends the threads, and with them any call that is under way. */
  close(): Promise<void>;
}

const CALLS_PER_THREAD = 3;

export function poolOnThisThread<Methods extends Service<Methods>>(service: Methods): Pool<Methods> {
  return {
    concurrency: 1,
    call: async (method, argument): Promise<never> => {
      await yieldToSignals();
      return service[method](argument as never) as never;
    },
    close: (): Promise<void> => Promise.resolve(),
  };
}

/** `entry` names an entry point of bundle.config.mjs, whose default export comes from `serve`. */
export async function poolOfThreads<Methods extends Service<Methods>>(
  entry: string,
  setup: unknown,
  threads: number,
): Promise<Pool<Methods>> {
  const { Piscina } = await import('piscina');
  const piscina = new Piscina<Call, Reply>({
    filename: join(PACKAGE_ROOT, 'dist/sim/bin', `${entry}.js`),
    workerData: setup,
    minThreads: threads,
    maxThreads: threads,
    // A thread that sleeps between calls would hold back what it has logged.
    atomics: 'disabled',
  });
  return {
    concurrency: CALLS_PER_THREAD * threads,
    call: async (method, argument): Promise<never> => valueIn(await piscina.run({ method, argument })) as never,
    // An answer that arrives while the threads end is an error to piscina, but nobody waits for it any more.
    close: (): Promise<void> => piscina.on('error', () => undefined).destroy(),
  };
}

/**
 * Gives outcomes in the order of their jobs, with at most `concurrency` under way. Jobs are drawn only as they are needed,
 * so memory does not grow with their number. A caller that stops early hears no more of those under way.
 */
export async function* inOrder<Job, Outcome>(
  jobs: Iterable<Job>,
  concurrency: number,
  start: (job: Job) => Promise<Outcome>,
): AsyncGenerator<Outcome> {
  const underWay: Promise<Outcome>[] = [];
  for (const job of jobs) {
    const outcome = start(job);
    // Its error is thrown when its turn comes, and must not count as unhandled before.
    outcome.catch(() => undefined);
    if (underWay.push(outcome) >= concurrency) {
      yield await (underWay.shift() as Promise<Outcome>);
    }
  }
  for (const outcome of underWay) {
    yield await outcome;
  }
}
