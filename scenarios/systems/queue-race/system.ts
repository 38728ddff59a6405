// A whole system on the npm library p-queue. The options `race` and `scan` each plant a bug.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host, Submission, System, SystemSetup } from 'clustersim';
import PQueue from 'p-queue';

const ANSWER_MS = 120_000;

async function manager(host: Host): Promise<void> {
  const { workers, options } = host.setup;
  const freeWorkers = [...workers];
  const queue = new PQueue({ concurrency: workers.length });
  const awaited = new Map<string, (outcome: unknown) => void>();
  const done = new Set<string>();

  function isDone(task: string): boolean {
    return options.scan ? [...done].some((each) => each === task) : done.has(task);
  }

  async function attempt(task: string): Promise<void> {
    const worker = freeWorkers.shift() as string;
    const outcome = await new Promise((resolve) => {
      awaited.set(task, resolve);
      setTimeout(resolve, ANSWER_MS, 'unanswered');
      host.send(worker, 'run', task, task);
    });
    awaited.delete(task);
    if (outcome !== 'success') {
      await sleep(1000);
      void queue.add(() => attempt(task));
    }
    freeWorkers.push(worker);
  }

  async function finish(task: string): Promise<void> {
    if (isDone(task)) {
      return;
    }
    // The race: while this waits for the database, a second result for the task passes the check above.
    if (!options.race) {
      done.add(task);
    }
    await sleep(20);
    done.add(task);
    host.move(task, 'DONE');
  }

  for (;;) {
    const { type, data } = await host.receive();
    if (type === 'submit') {
      void queue.addAll((data as Submission).tasks.map((task) => (): Promise<void> => attempt(task)));
    } else if (type === 'outcome') {
      const { task, outcome } = data as { task: string; outcome: string };
      awaited.get(task)?.(outcome);
      if (outcome === 'success') {
        void finish(task);
      }
    }
  }
}

async function worker(host: Host): Promise<void> {
  const succeeded = new Set<string>();
  for (;;) {
    const task = (await host.receive()).data as string;
    const outcome = succeeded.has(task) ? 'success' : await host.run(task);
    if (outcome === 'success') {
      succeeded.add(task);
    }
    host.send('manager', 'outcome', { task, outcome }, task);
  }
}

export default function system({ workers }: SystemSetup): System {
  // A task may be tried on each dead worker in turn.
  return { name: 'p-queue', manager, worker, longestTimeoutMs: ANSWER_MS * workers.length };
}
