import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulate } from '../../sim/index.js';
import { scratchFolder } from './cli.js';

/** `note` shows in the result's `peakSizes` when something happened, in microseconds. */
const PRELUDE = `
import asyncio, time
from clustersim import *
def note(label, value=None):
    host = current_host()
    host.report_size(label, round(host.now * 1e6) if value is None else value)
async def manager(host): pass
async def worker(host): pass
client = None
declared = {}
`;
const EPILOGUE = `
system = System(**{"manager": manager, "worker": worker, "client": client, "longest_timeout": 100, **declared})
`;

export function pythonSystem(source) {
  const file = join(scratchFolder(), 'mine.py');
  writeFileSync(file, `${PRELUDE}${source}${EPILOGUE}`);
  return file;
}

/** Runs Python that defines some of `manager`, `worker`, `client` and `declared`. A message takes 1 ms. */
export function runPython(source, scenario = {}) {
  return simulate({
    version: 1,
    system: pythonSystem(source),
    cluster: { workers: [{ count: 1 }], network: { latency: '500us' } },
    workload: [{ tasks: [{ id: 'a', duration: '1s' }] }],
    ...scenario,
  });
}
