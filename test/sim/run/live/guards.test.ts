import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { liveNotes } from '../../../../sim/run/node/live/live-scenario.js';
import { MAX_FRAME_BYTES, readFrames, writeFrame } from '../../../../sim/run/node/live/net/frames.js';
import { Gate, MAX_UNPROVEN_CONNECTIONS } from '../../../../sim/run/node/live/net/gate.js';
import { refuseUnreal } from '../../../../sim/run/node/live/refusals.js';
import { localName } from '../../../../sim/run/node/live/worker/task-script.js';
import { scratchFolder } from '../../../support/cli.js';
import { listed, workers } from '../../../support/runs.js';
import { live, load, named, simulated } from './worlds.js';

function stranger(port) {
  const socket = connect(port, '127.0.0.1').on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  return socket.resume();
}

const closing = (socket) => new Promise((resolve) => socket.on('close', resolve));

describe('a gate', () => {
  const secret = randomBytes(32);

  async function openGate(host, key = secret) {
    const frames = [];
    const gate = new Gate(key, { host, incarnation: 0 }, (socket) => readFrames(socket, (frame) => frames.push(frame)));
    onTestFinished(() => gate.close());
    await gate.open();
    return { gate, frames };
  }

  async function expectToAdmit({ gate, frames }) {
    writeFrame((await openGate(1)).gate.dial(gate.address), { limitUs: Infinity });
    await vi.waitFor(() => expect(frames).toEqual([{ limitUs: Infinity }]), 60_000);
  }

  test('drops another secret, and a greeting that was meant for another host or incarnation', async () => {
    const target = await openGate(0);
    const { address } = target.gate;
    const friend = (await openGate(1)).gate;
    const other = (await openGate(1, randomBytes(32))).gate;
    const sockets = [
      other.dial(address),
      friend.dial({ ...address, host: 2 }),
      friend.dial({ ...address, incarnation: 1 }),
    ];
    for (const socket of sockets) {
      writeFrame(socket.resume(), { kind: 'kill' });
    }
    await Promise.all(sockets.map(closing));
    await expectToAdmit(target);
  });

  test('drops a frame that is too large or is garbage', async () => {
    const target = await openGate(0);
    const friend = (await openGate(1)).gate;
    const tooLarge = Buffer.alloc(4);
    tooLarge.writeUInt32BE(MAX_FRAME_BYTES + 1);
    for (const bytes of [tooLarge, Buffer.from([0, 0, 0, 3, 1, 2, 3])]) {
      const socket = friend.dial(target.gate.address).resume();
      socket.write(bytes);
      await closing(socket);
    }
    await expectToAdmit(target);
  });

  test('keeps few silent connections, and still admits its own', async () => {
    // Only the limit can close one, since the wait for a greeting never ends.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const target = await openGate(0);
    const { port } = target.gate.address;
    const oldest = stranger(port);
    const oldestClosed = closing(oldest);
    await once(oldest, 'connect');
    let newest = oldest;
    for (let count = 0; count < MAX_UNPROVEN_CONNECTIONS; count++) {
      newest = stranger(port);
      await once(newest, 'connect');
    }
    await oldestClosed;
    await expectToAdmit(target);
    vi.advanceTimersByTime(10_000);
    await closing(newest);
  });
});

test('strangers on every port are dropped, and the run goes on', async () => {
  const flag = join(scratchFolder(), 'dropped');
  let ports = [];
  const meddle = (run) => {
    if (ports.length === 0) {
      const { site, workers } = run.live;
      ports = [site.gate.address.port, ...workers.flatMap(({ process }) => process?.address?.port ?? [])];
      const talkers = ports.flatMap((port) => {
        stranger(port).write('GET /');
        return [Buffer.alloc(80), Buffer.alloc(100_000, 0xff)].map((garbage) => {
          const socket = stranger(port);
          socket.write(garbage);
          return closing(socket);
        });
      });
      void Promise.all(talkers).then(() => writeFileSync(flag, ''));
    }
  };
  const command = `until [ -e '${flag}' ]; do sleep 0.02; done; echo hello > f`;
  const workload = listed(
    { id: 'make', duration: 0, requires: 'a', command, outputs: [{ name: 'f' }] },
    { id: 'use', duration: 0, requires: 'b', command: 'test "$(cat f)" = hello', inputs: ['f'] },
  );
  const { result } = await live({ cluster: named('a', 'b'), workload }, { meddle });
  expect(ports).toHaveLength(3);
  expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 2 }, metrics: { attempts: 2, transferredBytes: 6 } });
});

describe('tasks', () => {
  test("files' names stay in the task's folder, and its environment holds nothing of the run's", async () => {
    const folder = scratchFolder();
    const names = ['../x', join(folder, 'escaped'), '..', "it's $(here)", '-n'];
    const command = `env > '${folder}/env'; ls -A > '${folder}/listing'`;
    const { result } = await live({
      cluster: workers(1),
      workload: listed(
        { id: 'make', duration: 0, outputs: names.map((name) => ({ name, size: 3 })) },
        { id: 'look', duration: 0, inputs: names, command },
      ),
    });
    const linesOf = (name) => readFileSync(join(folder, name), 'utf8').trim().split('\n');
    const added = linesOf('env')
      .flatMap((line) => /^(\w+)=/.exec(line)?.[1] ?? [])
      .filter((key) => !(key in process.env) && !['PWD', 'SHLVL', '_', 'TMPDIR'].includes(key));
    expect(result.tasks.done).toBe(2);
    expect(readdirSync(folder).sort()).toEqual(['env', 'listing']);
    expect(linesOf('listing').sort()).toEqual(
      ['..%2Fx', names[1].replaceAll('/', '%2F'), '%2E.', "it's $(here)", '-n'].sort(),
    );
    expect(added.sort()).toEqual(['CLUSTERSIM_INPUTS', 'CLUSTERSIM_OUTPUTS', 'CLUSTERSIM_RANK', 'CLUSTERSIM_TASK']);
  });

  test('any two names become two single steps of a path', () => {
    const name = fc.string({
      unit: fc.constantFrom('.', '/', '%', '2', 'E', 'F', '\0', 'é'.repeat(99)),
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(name, name, (one, other) => {
      const local = localName({ id: 1, name: one, bytes: 0 });
      expect(local).not.toMatch(/^\.{0,2}$|\//);
      expect(Buffer.byteLength(local)).toBeLessThan(256);
      expect(one !== other && local === localName({ id: 2, name: other, bytes: 0 })).toBe(false);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('a command fails by its status, or by leaving no plain file for an output', async () => {
    const { result } = await live({
      cluster: workers(1, 3),
      scheduler: { retry: { maxFailures: 0 } },
      workload: listed(
        { id: 'status', duration: 0, command: 'exit 3' },
        { id: 'link', duration: 0, command: 'ln -s .. f', outputs: [{ name: 'f' }] },
      ),
    });
    expect(result.failureReasons).toEqual({ 'task-failed': 2 });
  });

  test('a simulation runs no command', async () => {
    const flag = join(scratchFolder(), 'ran');
    const { result } = await simulated({
      cluster: workers(1),
      workload: listed({ id: 't', duration: 5, command: `: > '${flag}'` }),
    });
    expect([result.makespanSeconds, existsSync(flag)]).toEqual([5, false]);
  });

  test("a worker's part runs in the worker's process, and its exception is a finding", async () => {
    const part = join(scratchFolder(), 'part.mjs');
    const step = `(input, now) => { if (input.kind === 'dispatch') throw new Error('pid ' + process.pid); return agent.step(input, now); }`;
    writeFileSync(
      part,
      `export default { seam: 'worker', create(_, builtin) { const agent = builtin(); return { step: ${step} }; } };`,
    );
    const { result } = await live({
      cluster: workers(1),
      parts: { worker: part },
      workload: listed({ id: 't', duration: 0 }),
    });
    expect(result.verdict).toBe('violation');
    expect(result.findings[0].details).toMatchObject({
      host: 'node0',
      error: { kind: 'threw', text: expect.stringMatching(/^pid \d+$/) },
    });
    expect(result.findings[0].details.error.text).not.toBe(`pid ${process.pid}`);
  });
});

describe('before anything starts', () => {
  const plain = { cluster: workers(2), workload: listed({ id: 't', duration: 1 }) };

  test.each([
    [
      { faults: [{ kind: 'slow', worker: 'node0', factor: 2, at: 0 }] },
      /the fault "slow" \(faults.0\) cannot be run live/,
    ],
    [{ faults: [{ kind: 'disk-full', worker: 'node0', at: 0 }] }, /"disk-full"/],
    [{ workload: [{ computations: { steps: [{ duration: 1 }] } }] }, /"computations" workload/],
    [{ cluster: workers(65) }, /65 workers.*at most 64/],
    [{ cluster: workers(1, 1025) }, /1,025 cores/],
    [{ workload: [{ bag: { count: 100_001, duration: 0 } }] }, /100,001 tasks/],
    [{ workload: [{ bag: { count: 5, duration: 0, output: { size: '1GB' } } }] }, /5 GB of files/],
    [{ workload: [{ bag: { count: 3, duration: '1h' } }] }, /would take at least/],
  ])('%j is refused', (keys, message) => {
    expect(() => refuseUnreal(load({ ...plain, ...keys }).scenario, 's.yaml')).toThrow(message);
  });

  test('what is ignored is noted, and so is a long wait', () => {
    const long = load({ ...plain, workload: [{ bag: { count: 8, duration: '10s' } }] });
    expect(liveNotes(long.scenario)).toEqual([expect.stringContaining('at least 40 s')]);
    const modelled = { cluster: { ...workers(2), network: { latency: '1ms' } }, costs: { taskStart: '1s' } };
    expect(liveNotes(load(plain).scenario)).toEqual([]);
    expect(liveNotes(load({ ...plain, ...modelled }).scenario)).toEqual([
      expect.stringContaining('latencies are ignored'),
      expect.stringContaining('"costs" are ignored'),
    ]);
  });
});
