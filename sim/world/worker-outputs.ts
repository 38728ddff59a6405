import type { WorkerOutput } from '../../src/protocol/worker-io.js';
import type { WorkerHost } from './worker-host.js';
import type { World } from './world.js';

/** Carries out what an agent asks for. */
export function applyWorkerOutput(world: World, host: WorkerHost, output: WorkerOutput): void {
  if (output.kind === 'start-process') {
    world.processes.start(host, output.dispatch);
  } else if (output.kind === 'result') {
    world.transport.toManager(output);
  } else {
    applyRarerOutput(world, host, output);
  }
}

function applyRarerOutput(
  world: World,
  host: WorkerHost,
  output: Exclude<WorkerOutput, { kind: 'start-process' | 'result' }>,
): void {
  switch (output.kind) {
    case 'stored':
    case 'fetch-failed':
    case 'download':
      world.transport.toManager(output);
      break;
    case 'heartbeat':
      if (world.hasStarted) {
        world.transport.toManager(output);
      } else {
        world.manager.introduce(output);
      }
      break;
    case 'stop-process':
      world.processes.stop(host, output.attempt, 'killed');
      break;
    case 'set-timer':
    case 'cancel-timer':
      host.timers.apply(output);
      break;
    case 'send-stream':
      world.streams.send(host.id, output);
      break;
    case 'abort-stream':
      world.streams.abort(output.transfer);
      break;
    case 'delete-file':
      host.disk.delete(output.file);
      break;
    case 'exit':
      host.exitUnlessHeld();
      break;
    default:
      world.transport.toPeer(output);
  }
}
