import { beforeEach, expect, test } from 'vitest';
import { skipWithout } from '../../../support/programs.js';
import { runPython } from '../../../support/systems.js';

beforeEach((context) => skipWithout('python3', context));

/** The worker writes `a`, `b` and `c` at 1, 2 and 3 s. */
const TALK = `
async def manager(host):
    async def serve(link):
        try:
            for position in range(9):
                message = await link.receive()
                note(f"{position} {message.data}")
        except ConnectionClosed as closed:
            note(closed.cause)
    host.listen(1, serve)
async def worker(host):
    if host.incarnation == 0:
        link = await host.connect("manager", 1)
        for second, type in enumerate("abc", 1):
            await asyncio.sleep(second - host.now)
            if link.cause is None: link.send(type, type)
`;
const A = { '0 a': 1_001_000 };

test.for([
  [[], { ...A, '1 b': 2_001_000, '2 c': 3_001_000 }],
  [[{ kind: 'repeat', type: 'b' }], { ...A, '1 b': 2_001_000, '2 c': 3_001_000 }],
  [[{ kind: 'reorder', type: 'b', by: '5s' }], { ...A, '1 b': 7_001_000, '2 c': 7_001_000 }],
  [[{ kind: 'drop', type: 'b' }], { ...A, reset: 2_001_000 }],
  [[{ kind: 'reset', link: 'node0', at: '1.5s' }], { ...A, reset: 1_500_000 }],
  [[{ kind: 'cut', link: 'node0', at: '1.5s', for: '10s' }], { ...A, '1 b': 11_501_000, '2 c': 11_501_000 }],
  [[{ kind: 'cut', link: 'node0', at: '1.5s', for: '40s' }], { ...A, timeout: 31_500_000 }],
  [[{ kind: 'crash', worker: 'node0', at: '1.5s' }], { ...A, closed: 1_501_000 }],
  [[{ kind: 'crash', worker: 'node0', at: '1.5s', silent: true }], { ...A, timeout: 31_500_000 }],
  [[{ kind: 'crash', worker: 'trigger', on: { event: 'a' }, after: '1us' }], { ...A, closed: 1_001_001 }],
  [[{ kind: 'pause', worker: 'node0', at: '1.5s', for: '60s' }], { ...A, '1 b': 61_501_000, '2 c': 61_501_000 }],
])('a connection under %j', ([faults, heard]) => {
  expect(runPython(TALK, { faults }).peakSizes).toEqual(heard);
});

test('a write to a host that has silently restarted resets the connection', () => {
  const source = `
async def manager(host):
    async def serve(link):
        await asyncio.sleep(5 - host.now)
        link.send("hello")
        try: await link.receive()
        except ConnectionClosed as closed: note(closed.cause)
    host.listen(1, serve)
async def worker(host):
    if host.incarnation == 0: await host.connect("manager", 1)
`;
  const faults = [{ kind: 'crash', worker: 'node0', at: '1s', for: '1s', silent: true }];
  expect(runPython(source, { faults }).peakSizes).toEqual({ reset: 5_002_000 });
});

test("asyncio's own streams cross the simulated network", () => {
  const source = `
async def manager(host):
    async def shout(reader, writer):
        writer.write((await reader.read()).upper())
        await writer.drain()
        writer.close()
    async with await asyncio.start_server(shout, port=80) as server:
        await server.serve_forever()
async def worker(host):
    try: await asyncio.open_connection("manager", 81)
    except ConnectionRefusedError: note("refused")
    reader, writer = await asyncio.open_connection("manager", 80)
    writer.write(b"ab")
    writer.write(b"c")
    writer.write_eof()
    note((await reader.read()).decode())
`;
  expect(runPython(source).peakSizes).toEqual({ refused: 2000, ABC: 6000 });
});

test.for([
  ['drop', {}, { '0 b': 1000 }],
  ['reorder', { by: '1s' }, { '0 b': 1000, '1 dispatch': 1_001_000 }],
  ['repeat', { by: '1s' }, { '0 dispatch': 1000, '1 b': 1000, '2 dispatch': 1_001_000 }],
])('a single message suffers a %s, though it has the name of one of ours', ([kind, keys, heard]) => {
  const source = `
async def manager(host):
    host.send("node0", "dispatch")
    host.send("node0", "b")
async def worker(host):
    for position in range(9): note(f"{position} {(await host.receive()).type}")
`;
  const result = runPython(source, { faults: [{ kind, type: 'dispatch', ...keys }] });
  expect(result.peakSizes).toEqual(heard);
  expect(result.findings.map(({ kind }) => kind)).toEqual(['stall']);
});

test.for([
  [[]],
  [[{ kind: 'delay', type: 'beat', nth: 7, by: '2.5s' }]],
  [[{ kind: 'latency', link: 'node1', at: '3s', for: '5s', add: '700ms', jitter: '1s' }]],
  [[{ kind: 'pause', worker: 'trigger', on: { event: 'beat', nth: 9 }, for: '4s' }]],
  [[{ kind: 'crash', worker: 'node0', at: '5002500us', for: '1s', silent: true }]],
])('heartbeats that the programs deliver themselves give the same trace under %j', ([faults]) => {
  const source = `
async def manager(host):
    async def answer(link):
        while True: link.send("answer", (await link.receive()).data)
    host.listen(1, answer)
async def worker(host):
    link = await host.connect("manager", 1)
    for count in range(20):
        link.send("beat", count)
        assert (await link.receive()).data == count
        await asyncio.sleep(1)
    await host.run("a")
    if host.name == "node1": host.move("a", "DONE")
`;
  // A fault that never fires still has every message that it could match go through the world.
  const [short, long] = [{ type: 'other' }, {}].map((keys) =>
    runPython(source, {
      cluster: { workers: [{ count: 2 }], network: { latency: '500us' } },
      faults: [...faults, { kind: 'drop', nth: 1e6, ...keys }],
    }),
  );
  expect(short).toMatchObject({ verdict: 'ok', digest: long.digest });
});
