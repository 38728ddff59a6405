import type { Admission, Part, TransferServer } from 'clustersim';

type Options = {
  /** How many transfers succeed before the descriptors run out. An open-file limit of 64 allows 57. */
  transfers: number;
  /** Linux queues one connection more than a listener's backlog. */
  backlog: number;
};

/** What an open-file limit of 64 leaves over, after 57 transfers and the socket of the one that is refused. */
const ALWAYS_OPEN = 6;

/** Never closes its copy of an accepted socket, so each transfer costs one descriptor for good. */
const leakingServer: Part<'transferServer', Options> = {
  seam: 'transferServer',
  options: { transfers: 57, backlog: 5 },
  create(_context, builtin, options, gauge): TransferServer {
    const server = builtin();
    let freeDescriptors = options.transfers + 1;
    let unaccepted = 0;
    const limit = ALWAYS_OPEN + freeDescriptors;
    gauge('open descriptors', ALWAYS_OPEN, limit);
    return {
      admit(request): Admission {
        if (freeDescriptors === 0) {
          // The kernel still completes connections until the listen queue is full, but nobody accepts them.
          unaccepted += 1;
          return unaccepted <= options.backlog + 1 ? 'queue' : 'ignore';
        }
        freeDescriptors -= 1;
        gauge('open descriptors', limit - freeDescriptors, limit);
        // The last descriptor goes to the socket, which leaves none to open the file with.
        return freeDescriptors === 0 ? 'refuse' : server.admit(request);
      },
      finished: (): ReturnType<TransferServer['finished']> => server.finished(),
    };
  },
};

export default leakingServer;
