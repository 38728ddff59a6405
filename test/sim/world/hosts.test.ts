import { expect, test } from 'vitest';
import { scenarioFromData } from '../../../sim/scenario/node/load-scenario.js';
import { decodeRecord } from '../../../sim/trace/decode-record.js';
import { startTraceLines } from '../../../sim/trace/jsonl/trace-lines.js';
import { RecordKind } from '../../../sim/trace/record.js';
import { FaultInjector } from '../../../sim/world/faults/injector.js';
import { World } from '../../../sim/world/world.js';
import { MANAGER } from '../../../src/protocol/ids.js';

const SECOND_US = 1_000_000;

/** Two workers and a manager, each with a program that only notes what reaches it. */
function bareWorld(faults = [], changeFaults = (built) => built) {
  const scenario = scenarioFromData({
    version: 1,
    cluster: { workers: [{ count: 2 }], network: { latency: '1ms' } },
    workload: [{ bag: { count: 1, duration: 1 } }],
    faults,
  });
  const world = new World({ ...scenario, faults: changeFaults(scenario.faults) });
  const seen = [];
  for (const host of [world.hosts.manager, ...world.hosts.workers]) {
    host.install(() => ({
      receive: (input) => seen.push({ at: world.engine.nowUs / SECOND_US, host: host.id, input }),
    }));
    host.start();
  }
  new FaultInjector({ ...world, hasTaskEnded: () => false }).start();
  const at = (seconds, action) => world.engine.at(seconds * SECOND_US, action, undefined);
  const received = (kind) => seen.filter(({ input }) => input.kind.startsWith(kind));
  return { world, at, received };
}

test('a program names its own types of message, any number of them, and a fault selects by them', () => {
  const types = Array.from({ length: 300 }, (_, index) => `op-${index}`);
  const onlyOp299 = ([fault]) => [{ ...fault, effect: { ...fault.effect, types: new Set(['op-299']) } }];
  const { world, at, received } = bareWorld([{ kind: 'drop', type: 'get' }], onlyOp299);
  const names = { task: String, host: String, file: String, label: (code) => world.trace.labels[code] };
  const chunks = [];
  const writer = startTraceLines(names, (bytes) => chunks.push(Buffer.from(bytes)));
  const routed = [];
  world.trace.on(RecordKind.Message, writer.write);
  world.trace.onCode(RecordKind.Message, world.trace.labelCode('op-256'), (record) =>
    routed.push(decodeRecord(record, names).type),
  );
  at(1, () => {
    for (const kind of types) {
      world.transport.send(0, 1, { kind, payload: [kind] });
    }
  });
  world.engine.run();
  writer.flush();

  const lines = Buffer.concat(chunks).toString().trim().split('\n').slice(1);
  expect(received('op-').map(({ input }) => input.payload[0])).toEqual(types.slice(0, -1));
  expect(received('op-')[0]).toMatchObject({ at: 1.002, host: 1 });
  expect(lines.map((line) => JSON.parse(line).type)).toEqual(types);
  expect(routed).toEqual(['op-256']);
});

test.for([
  ['manager', MANAGER],
  ['node1', 1],
])('on %s, a timer waits out a pause and dies in a crash', ([worker, id]) => {
  const { world, received } = bareWorld([
    { kind: 'pause', worker, at: 1, for: 4 },
    { kind: 'crash', worker, at: 7, for: 1 },
  ]);
  for (const seconds of [2, 6, 9]) {
    world.hosts.get(id).timers.apply({ kind: 'set-timer', timer: seconds, atUs: seconds * SECOND_US });
  }
  world.engine.run();
  expect(received('timer').map(({ at, input }) => [input.timer, at])).toEqual([
    [2, 5],
    [6, 6],
  ]);
  expect(world.hosts.get(id)).toMatchObject({ isUp: true, incarnation: 1 });
});

test.for([
  ['manager', MANAGER],
  ['node0', 0],
])('the disk of %s survives a crash up to its last sync', ([worker, id]) => {
  const { world } = bareWorld([{ kind: 'crash', worker, at: 1, for: 1 }]);
  const { disk } = world.hosts.get(id);
  disk.append('kept');
  disk.store(7);
  disk.sync();
  disk.append('lost');
  disk.store(8);
  world.engine.run();
  expect([disk.readLog(), disk.has(7), disk.has(8)]).toEqual([['kept'], true, false]);
});
