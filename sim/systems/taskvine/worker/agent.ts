import type { AttemptId, FileId, HostId, TransferId, WorkerId } from '../../../../src/protocol/ids.js';
import type { ToManager } from '../../../../src/protocol/messages.js';
import type { WorkerInput } from '../../../../src/protocol/worker-io.js';
import { Fifo } from '../../../../src/support/fifo.js';
import type { WorkerSurroundings } from '../../../world/programs/worker-program.js';
import { WorkerProgram } from '../../../world/programs/worker-program.js';
import type { WorkerHost } from '../../../world/worker-host.js';

/** What the agent has to tell: a message for the manager, or that it has started a process. */
export type AgentNews = ToManager | { readonly kind: 'started'; readonly attempt: AttemptId };

/**
 * Our own worker agent, which runs the processes and moves the files for a simulated `vine_worker`. That is how the
 * parts for workers apply. Its news wait in a queue, since it cannot take an input in the middle of a step.
 */
export class Agent {
  readonly news: Fifo<AgentNews> = new Fifo();
  readonly address: { readonly worker: WorkerId; readonly incarnation: number };
  private readonly program: WorkerProgram;

  constructor(surroundings: Omit<WorkerSurroundings, 'introduce'>, host: WorkerHost) {
    const { messages, processes } = surroundings;
    this.address = { worker: host.id, incarnation: host.incarnation };
    this.program = new WorkerProgram(
      {
        ...surroundings,
        introduce: (): boolean => true,
        messages: {
          toManager: (message): void => this.news.push(message),
          toPeer: (message): void => messages.toPeer(message),
        },
        processes: {
          kill: (_, attempt): void => processes.kill(host, attempt),
          start: (_, dispatch): void => {
            processes.start(host, dispatch);
            this.news.push({ kind: 'started', attempt: dispatch.attempt });
          },
        },
      },
      host,
    );
    this.program.start();
  }

  receive(input: WorkerInput): void {
    this.program.receive(input);
  }

  fetch(file: FileId, transfer: TransferId, source: HostId): void {
    this.receive({ kind: 'fetch', ...this.address, file, transfer, source });
  }

  evict(file: FileId): void {
    this.receive({ kind: 'evict', ...this.address, file });
  }

  close(): void {
    this.program.close();
  }
}
