import type { PythonSetup } from '../../plugins/node/fork-server.js';
import type { SystemCode, SystemName } from '../../scenario/system.js';
import { customSystem } from '../custom/node/custom.js';
import { dask } from '../dask/node/dask.js';
import { taskVine } from '../taskvine/node/taskvine.js';

export const SYSTEMS: Readonly<Record<SystemName, (setup: PythonSetup) => SystemCode>> = {
  taskvine: taskVine,
  dask: dask,
  custom: customSystem,
};
