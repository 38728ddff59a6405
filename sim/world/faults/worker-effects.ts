import type { Target } from '../../scenario/faults/fault.js';
import type { WorkerEffect } from '../../scenario/faults/worker-faults.js';
import type { Host } from '../host.js';
import type { Uses } from '../services.js';
import type { WorkerHost } from '../worker-host.js';
import type { ApplyEffect, Injection } from './injection.js';

/** `begin` starts an effect on one host, and returns how to undo it. */
function lasting<Victim extends Host>(
  hosts: readonly Victim[],
  begin: (host: Victim, injection: Injection) => () => void,
): ApplyEffect | undefined {
  if (hosts.length === 0) {
    return undefined;
  }
  return (injection): void => {
    const repairs = hosts.map((host) => begin(host, injection));
    injection.endWith(() => {
      for (const repair of repairs) {
        repair();
      }
    });
  };
}

function whileIn<Item>(set: Set<Item>, item: Item): () => void {
  set.add(item);
  return (): void => {
    set.delete(item);
  };
}

/** The workers return together, once the last has gone. */
function drain(hosts: readonly WorkerHost[], injection: Injection): void {
  const exited: WorkerHost[] = [];
  let staying = hosts.length;
  for (const host of hosts) {
    host.onNextEnd((event) => {
      if (event === 'exited') {
        exited.push(host);
      }
      if (--staying === 0) {
        injection.endWith(() => {
          for (const gone of exited) {
            gone.start();
          }
        });
      }
    });
    host.drain();
  }
}

function slow({ processes }: Uses<'processes'>, host: WorkerHost, factor: number): () => void {
  const undo = whileIn(host.openFaults().slowdowns, { factor });
  processes.slowdownChanged(host);
  return (): void => {
    undo();
    processes.slowdownChanged(host);
  };
}

function idleOut(host: WorkerHost, idleUs: number, injection: Injection): void {
  injection.awaitHits();
  const awaitEnd = (): void =>
    host.onNextEnd((event, wasDraining) => {
      awaitEnd();
      if (event === 'exited' && !wasDraining) {
        injection.hit({ host: host.id });
        injection.endWith(() => host.start());
      }
    });
  if (host.exitWhenIdle(idleUs)) {
    awaitEnd();
  }
}

function forEach(
  hosts: readonly WorkerHost[],
  act: (host: WorkerHost, injection: Injection) => void,
): ApplyEffect | undefined {
  if (hosts.length === 0) {
    return undefined;
  }
  return (injection): void => {
    for (const host of hosts) {
      act(host, injection);
    }
  };
}

/** Slowness and a bad disk belong to the machine, and outlast restarts. The rest need a running agent. */
export function prepareWorkerEffect(
  world: Uses<'hosts' | 'processes'>,
  effect: WorkerEffect,
  target: Target,
): ApplyEffect | undefined {
  const up = target.hosts.map((id) => world.hosts.get(id)).filter((host) => host.isUp);
  const all = target.hosts.flatMap((id) => world.hosts.workers[id] ?? []);
  switch (effect.kind) {
    case 'crash':
      return lasting(up, (host) => {
        host.end('crashed', effect.silent);
        return (): void => host.start();
      });
    case 'pause':
      return lasting(up, (host) => host.pause());
    case 'slow':
      return lasting(all, (host) => slow(world, host, effect.factor));
    case 'fail-tasks':
      return lasting(all, (host, injection) => {
        injection.awaitHits();
        return whileIn(host.openFaults().failingTasks, { injection, ...effect });
      });
    case 'disk-full':
      return lasting(all, (host, injection) => {
        injection.awaitHits();
        return whileIn(host.openFaults().fullDisks, injection);
      });
    case 'join':
      return forEach(
        all.filter((host) => host.incarnation < 0),
        (host) => host.start(),
      );
    case 'idle-exit':
      return forEach(all, (host, injection) => idleOut(host, effect.idleUs, injection));
    case 'drain': {
      const staying = all.filter((host) => host.isUp && !host.isDraining);
      return staying.length === 0 ? undefined : (injection): void => drain(staying, injection);
    }
  }
}
