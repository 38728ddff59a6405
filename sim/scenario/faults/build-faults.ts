import type { Place } from '../../input/data-document.js';
import type { ChosenParts } from '../part.js';
import { survivesManagerFault } from '../part.js';
import type { ClusterConfig } from '../scenario.js';
import type { ChosenSystem } from '../system.js';
import { isHosted } from '../system.js';
import type { Workload } from '../workload/workload.js';
import { buildClientFault } from './client-faults.js';
import { Directory, type WorkerGroup } from './directory.js';
import type { Fault } from './fault.js';
import { mayCrashManager } from './fault.js';
import { buildLinkFault } from './link-faults.js';
import { buildMessageFault } from './message-faults.js';
import type { FaultKeys } from './schema.js';
import type { UntimedFault } from './targets.js';
import { buildTiming } from './timing.js';
import { buildWorkerFault } from './worker-faults.js';

/** What faults can name. */
interface FaultSetting {
  readonly cluster: ClusterConfig;
  readonly groups: readonly WorkerGroup[];
  readonly workload: Workload;
  readonly parts: ChosenParts;
  readonly system?: ChosenSystem | undefined;
}

function buildUntimed(keys: FaultKeys, directory: Directory, place: Place): UntimedFault {
  switch (keys.kind) {
    case 'cut':
    case 'partition':
    case 'latency':
    case 'bandwidth':
    case 'reset':
      return buildLinkFault(keys, directory, place);
    case 'drop':
    case 'delay':
    case 'repeat':
    case 'reorder':
      return buildMessageFault(keys, directory, place);
    case 'cancel':
    case 'resubmit':
    case 'shutdown':
      return buildClientFault(keys, directory, place);
    default:
      return buildWorkerFault(keys, directory, place);
  }
}

export function buildFaults(faults: readonly FaultKeys[], setting: FaultSetting, place: Place): Fault[] {
  if (faults.length === 0) {
    return [];
  }
  const directory = new Directory(setting.cluster, setting.groups, setting.workload, isHosted(setting.system));
  return faults.map((keys, position) => {
    const untimed = buildUntimed(keys, directory, place.at(position));
    if (mayCrashManager([untimed]) && !survivesManagerFault(setting, 'crash')) {
      const declare = `A manager or worker part that recovers from the journal says so with "survives: ['crash']". A whole scheduler has no disk: pause it, or cut its link.`;
      const hint = setting.system === undefined ? declare : 'Pause it, or cut its link.';
      throw place
        .at(position)
        .error("this scenario's scheduler does not declare that it survives a crash of the manager", hint);
    }
    return { isOptional: keys.optional, ...untimed, ...buildTiming(keys, untimed.pick, directory, place.at(position)) };
  });
}
