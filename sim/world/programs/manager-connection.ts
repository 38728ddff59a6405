import type { TaskId } from '../../../src/protocol/ids.js';
import type { FromClient } from '../../../src/protocol/messages.js';

export interface RequestReceiver {
  receive(request: FromClient): void;
}

/**
 * The client's way to the manager. A manager that restarts may have missed any request, so each is kept until its
 * tasks have ended, and then sent again in order. The manager ignores a submission that it already has.
 */
export class ManagerConnection {
  /** Absent if the manager cannot crash. */
  private openRequests: FromClient[] | undefined;

  constructor(
    private readonly manager: RequestReceiver,
    mayCrash: boolean,
    private readonly hasEnded: (task: TaskId) => boolean,
  ) {
    this.openRequests = mayCrash ? [] : undefined;
  }

  send(request: FromClient): void {
    this.openRequests?.push(request);
    this.manager.receive(request);
  }

  resend(): void {
    this.openRequests = this.openRequests?.filter((request) => !this.isSettled(request));
    for (const request of [...(this.openRequests ?? [])]) {
      this.manager.receive(request);
    }
  }

  private isSettled(request: FromClient): boolean {
    if (request.kind === 'cancel') {
      return this.hasEnded(request.task);
    }
    return Array.from({ length: request.count }, (_, index) => request.first + index).every(this.hasEnded);
  }
}
