import type { WorkerMachine } from '../../../../../src/protocol/worker-io.js';
import { buildSeam } from '../../../../../src/seams/context.js';
import { WorkerAgent } from '../../../../../src/worker/agent.js';
import type { Briefing } from '../protocol.js';

export interface AgentParts {
  build(): WorkerMachine;
  /** Calls the agent's code, and throws if a part from a file hangs in it. */
  watched<Result>(action: () => Result): Result;
}

/** The scenario loader is far larger than the agent, so a worker loads it only to find its parts. */
export async function loadAgentParts({ parts, setup }: Briefing): Promise<AgentParts> {
  if (parts === undefined) {
    return { build: () => new WorkerAgent(setup), watched: (action) => action() };
  }
  const [{ openRequest }, { callOrHang }, { connectParts }] = await Promise.all([
    import('../../scenario-request.js'),
    import('../call-or-hang.js'),
    import('../../../../plugins/connect-parts.js'),
  ]);
  const request = { scenario: 'scenario', schedulerTimeoutMs: parts.timeoutMs };
  const { seams, calls } = connectParts(openRequest(request, { data: parts.scenario }).load().scenario);
  return {
    build: () => buildSeam(seams.worker, setup, () => new WorkerAgent(setup, seams)),
    watched: (action) => callOrHang(calls, action),
  };
}
