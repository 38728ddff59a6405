import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RoomIndex } from '../../../src/manager/room-index.js';
import { Bar, WorkerRecord } from '../../../src/manager/worker-record.js';

const amount = fc.oneof(fc.constant(0), fc.nat(4));
const size = fc.oneof(fc.nat(4), fc.constant(Infinity));
const step = fc.record({
  position: fc.nat(40),
  free: fc.record({ cores: fc.nat(4), memoryBytes: size, diskBytes: size, gpus: amount }),
  isConnected: fc.constantFrom(true, true, true, false),
  need: fc.record({ cores: fc.integer({ min: 1, max: 4 }), memoryBytes: amount, diskBytes: amount, gpus: amount }),
  from: fc.oneof(fc.constant(0), fc.nat(40)),
});

test('the index finds the worker that a scan finds, as workers join and change', () => {
  const matchesScan = (steps) => {
    const index = new RoomIndex([]);
    const workers: WorkerRecord[] = [];
    for (const { position, free, isConnected, need, from } of steps) {
      const worker = workers[position] ?? new WorkerRecord(workers.length, []);
      worker.free = free;
      worker[isConnected ? 'unbar' : 'bar'](Bar.Disconnected);
      if (position < workers.length) {
        index.update(worker, position);
      } else {
        expect(index.add(worker)).toBe(workers.push(worker) - 1);
      }
      const hasRoom = (each) => each.isConnected && Object.keys(need).every((key) => each.free[key] >= need[key]);
      expect(index.nextWithRoom(need, need.cores, from)).toBe(
        workers.findIndex((each) => each.id >= from && hasRoom(each)),
      );
    }
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 120, size: 'max' }), matchesScan), { seed: 1 });
});

test.for([1, 5, 64, 65, 200])('%i workers that are freed at one instant are filled in order of joining', (count) => {
  const need = { cores: 1, memoryBytes: 0, diskBytes: 0, gpus: 0 };
  const index = new RoomIndex([]);
  const workers = Array.from({ length: 211 }, (_, id) => new WorkerRecord(id, id, []));
  const setFreeCores = (position, cores) => {
    workers[position].freeCores = cores;
    index.update(workers[position], position);
  };
  for (const worker of workers) {
    worker.unbar(Bar.Disconnected);
    index.add(worker);
  }
  const freed = Array.from({ length: count }, (_, step) => (step * 37 + 100) % workers.length);
  for (const position of freed) {
    setFreeCores(position, 1);
  }
  for (const position of freed.toSorted((a, b) => a - b)) {
    expect(index.nextWithRoom(need, 1, 0)).toBe(position);
    setFreeCores(position, 0);
  }
  expect(index.nextWithRoom(need, 1, 0)).toBe(-1);
});
