import { join } from 'node:path';
import type { DataObject } from '../../../input/data-document.js';
import { InputError } from '../../../input/input-error.js';
import { PACKAGE_ROOT } from '../../../input/node/package-root.js';
import { printable } from '../../../input/quote.js';
import { shellQuote } from '../../../input/text/escapes.js';
import type { PythonSetup } from '../../../plugins/node/fork-server.js';
import { ForkedRun } from '../../../plugins/node/fork-server.js';
import { SchedulerFault } from '../../../scenario/part-error.js';
import type { Dialect } from '../dialect.js';
import { dialectOf, PROTOCOLS } from '../dialect.js';
import type { DriverSetup } from '../driver-commands.js';
import { START_US } from '../manager/manager-host.js';
import { addressOf, EPOCH_US } from '../names.js';
import type { Delivery, RealManager, Resumption, Stretch } from '../real-manager.js';
import { ManagerLogs } from './manager-logs.js';
import { shimLibrary } from './shim-library.js';
import { readStretch, resumptionLine } from './shim-lines.js';

const INSTALL_HINT = `Install TaskVine with "conda env create -p ./vine -f ${shellQuote(join(PACKAGE_ROOT, 'python/environments/taskvine-7.16.4.yml'))}", and give --python vine/bin/python.`;
const HIGHEST_PROTOCOL_TRIED = 64;

/** By the greeting of each server. */
const dialects: WeakMap<object, Dialect> = new WeakMap();

/** One run of the manager, under the shim. */
class ManagerProcess {
  private readonly run: ForkedRun;
  private readonly logs: ManagerLogs;

  constructor(setup: PythonSetup) {
    const module = 'clustersim.taskvine.driver';
    this.run = new ForkedRun({ ...setup, module, preload: shimLibrary(), installHint: INSTALL_HINT });
    this.logs = new ManagerLogs(this.run.folder);
  }

  get greeting(): DataObject {
    return this.run.greeting;
  }

  start(setup: DriverSetup): Stretch {
    return this.exchange(JSON.stringify(setup));
  }

  resume(resumption: Resumption): Stretch {
    return this.exchange(resumptionLine(resumption));
  }

  recoveryOf(vineId: number): ReturnType<RealManager['recoveryOf']> {
    return this.logs.recoveryOf(vineId);
  }

  lastMessages(): string[] {
    return this.logs.lastMessages();
  }

  close(logFolder: string | undefined): void {
    try {
      this.run.end();
      this.logs.close(logFolder);
    } finally {
      this.run.release();
    }
  }

  private exchange(line: string): Stretch {
    return readStretch(this.run.exchange(line), () => this.logs.newTransactions());
  }
}

/** The bindings do not tell the protocol's version. So a worker of each connects, and the manager keeps only one. */
function findProtocol(probe: ManagerProcess): number | undefined {
  const kept = new Set(Array.from({ length: HIGHEST_PROTOCOL_TRIED }, (_, index) => index + 1));
  let deliveries = [...kept].flatMap((socket): Delivery[] => [
    { kind: 'open', socket, value: addressOf(socket) },
    { kind: 'text', socket, value: `taskvine ${socket} probe Linux x86_64 0.0.0\n` },
  ]);
  let stretch = probe.start({
    seed: 0,
    epochUs: EPOCH_US,
    startUs: START_US,
    tune: {},
    scheduler: null,
    maxForsaken: null,
  });
  do {
    stretch = probe.resume({ nowUs: stretch.untilUs, horizonUs: 0, deliveries, commands: [], hasMoreCommands: false });
    deliveries = [];
    for (const action of stretch.actions) {
      kept.delete(action.kind === 'close' ? action.socket : 0);
    }
  } while (stretch.waits !== 'turn');
  return kept.size === 1 ? [...kept][0] : undefined;
}

function probeDialect(probe: ManagerProcess, { python }: PythonSetup): Dialect {
  const version = String(probe.greeting.version);
  const refusal = (problem: string): InputError =>
    new InputError(`its TaskVine ${printable(version)} ${problem}`, INSTALL_HINT, { file: printable(python) });
  let protocol: number | undefined;
  try {
    protocol = findProtocol(probe);
  } catch (thrown) {
    throw thrown instanceof SchedulerFault
      ? refusal(`did not start: ${[thrown.message, ...probe.lastMessages().slice(-1)].map(printable).join(': ')}`)
      : thrown;
  } finally {
    probe.close(undefined);
  }
  if (protocol === undefined || !PROTOCOLS.includes(protocol)) {
    const known = `the simulated workers speak only ${PROTOCOLS.join(', ')}, as 7.10, 7.11 and 7.14 to 7.17 do`;
    throw refusal(`speaks ${protocol === undefined ? 'an unknown protocol' : `protocol ${protocol}`}, and ${known}`);
  }
  return dialectOf(version, protocol);
}

export function openManager(setup: PythonSetup): RealManager {
  const process = new ManagerProcess(setup);
  const dialect = dialects.get(process.greeting);
  if (dialect !== undefined) {
    return Object.assign(process, { dialect });
  }
  const found = probeDialect(process, setup);
  dialects.set(process.greeting, found);
  return Object.assign(new ManagerProcess(setup), { dialect: found });
}
