import { InputError } from '../../input/input-error.js';
import { printable } from '../../input/quote.js';
import { CommandScheduler } from '../../plugins/node/command-scheduler.js';
import type { SchedulerSetup } from '../../plugins/wire/protocol.js';
import type { ScenarioOverrides } from '../../scenario/compose.js';
import { NodeEnvironment } from '../../scenario/node/load-environment.js';
import { openScenario } from '../../scenario/node/load-scenario.js';
import { DEFAULT_TIMEOUT_MS } from '../../scenario/part.js';
import { documentFromData, type LoadedScenario, resolveDocument } from '../../scenario/resolve-document.js';
import { COMMAND_MARKER } from '../../scenario/resolve-parts.js';
import type { SystemCode } from '../../scenario/system.js';
import { SYSTEMS } from '../../systems/node/systems.js';

/** A scenario as the command line asks for it. It is plain data, so that it can be sent to a thread. */
export interface ScenarioRequest extends ScenarioOverrides {
  /** A scenario file, a workload file, a bundled name, or `-`. */
  readonly scenario: string;
  /** The path of a module that replaces the whole manager. */
  readonly scheduler?: string;
  /** A shell command that does. */
  readonly schedulerCommand?: string;
  /** The real time after which that module or command, or any part from a file, counts as hung. */
  readonly schedulerTimeoutMs?: number;
  /** The interpreter that has the scenario's system installed. */
  readonly python?: string;
}

/** Both methods share one environment, so no file is read twice. */
export interface OpenedScenario {
  /** `more.set` applies after the request's own. */
  load(more?: ScenarioOverrides): LoadedScenario;
  /** Resolves plain data, such as an edited copy of `LoadedScenario.saved`. Of the request, only the command applies. */
  loadData(document: unknown, overrides?: ScenarioOverrides): LoadedScenario;
}

function managerOf({ scheduler, schedulerCommand }: ScenarioRequest): ScenarioOverrides['manager'] {
  if (schedulerCommand !== undefined) {
    return { use: COMMAND_MARKER, flag: '--scheduler-command' };
  }
  if (scheduler === undefined) {
    return undefined;
  }
  const flag = `--scheduler ${scheduler}`;
  if (!/\.[cm]?[jt]s$/i.test(scheduler)) {
    const hint =
      "For a module that defines a System, use --system. For a scheduler in another language, use --scheduler-command, as in 'python3 mine.py'.";
    throw new InputError('this is not a .ts or .js module', hint, { file: printable(flag) });
  }
  return { use: scheduler, flag };
}

/** What a caller of the library has at hand, and so needs no file for. */
interface InMemory {
  /** Stands for the request's `scenario`. */
  readonly data?: unknown;
  /** What modules would export, by their paths. */
  readonly code?: ReadonlyMap<string, unknown>;
  /** Rewrites the modules that are loaded. */
  readonly babelPlugin?: object;
}

export function openRequest(request: ScenarioRequest, inMemory: InMemory = {}): OpenedScenario {
  const manager = managerOf(request);
  const { schedulerCommand: command, schedulerTimeoutMs: timeoutMs = DEFAULT_TIMEOUT_MS } = request;
  const environment = new NodeEnvironment(
    timeoutMs,
    command === undefined
      ? undefined
      : (setup: SchedulerSetup): CommandScheduler => new CommandScheduler(command, timeoutMs, setup),
  );
  environment.givenCode = inMemory.code;
  environment.babelPlugin = inMemory.babelPlugin;
  const python = request.python ?? (process.env.CLUSTERSIM_PYTHON || 'python3');
  environment.systemCode = (name): SystemCode => SYSTEMS[name]({ python, timeoutMs });
  const resolveData = (data: unknown, overrides?: ScenarioOverrides): LoadedScenario =>
    resolveDocument(documentFromData(data), 'scenario', overrides ?? {}, environment);
  const resolve =
    'data' in inMemory
      ? (overrides: ScenarioOverrides): LoadedScenario => resolveData(inMemory.data, overrides)
      : openScenario(request.scenario, environment);
  return {
    load: (more = {}): LoadedScenario =>
      resolve({
        ...more,
        variant: more.variant ?? request.variant,
        seed: more.seed ?? request.seed,
        manager,
        set: [...(request.set ?? []), ...(more.set ?? [])],
      }),
    loadData: resolveData,
  };
}
