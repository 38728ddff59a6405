// Replaces what a program would take from the real machine, other than time.
import childProcess from 'node:child_process';
import crypto from 'node:crypto';
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import net from 'node:net';
import workerThreads from 'node:worker_threads';
import zlib from 'node:zlib';
import { EventLoop } from './event-loop.js';

const USE_MESSAGES = "Use the host's send, or its connect and listen";
const USE_SYNC = 'Use its synchronous form';

function refusal(what: string, fix: string): () => never {
  // Not an arrow function, since some of what it replaces are classes.
  return function refuse(): never {
    const error = Object.assign(new Error(`${what} cannot be simulated. ${fix}`), { name: 'RealWorldError' });
    // A program that catches it and tries again would otherwise look stalled.
    EventLoop.current.fail(error);
    throw error;
  };
}

function namesOf(owner: object, isWanted: (name: string) => boolean): string[] {
  return Object.getOwnPropertyNames(owner).filter(
    (name) => isWanted(name) && typeof Reflect.get(owner, name) === 'function',
  );
}

/** Anything that would answer from outside the run, at a moment that no seed decides. */
export function forbidRealIo(): void {
  const withSyncTwin = (owner: object): string[] => namesOf(owner, (name) => `${name}Sync` in owner);
  const lookUps = (owner: object): string[] => namesOf(owner, (name) => /^(lookup|resolve|reverse)/.test(name));
  const methods = (owner: object): string[] => namesOf(owner, (name) => name !== 'constructor');
  const resolvers = [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype];
  const subtle = Object.getPrototypeOf(crypto.subtle) as object;
  const useRun = "Run the workload's tasks with host.run";
  const forbidden: (readonly [owner: object, names: string[], what: string, fix: string])[] = [
    [net.Socket.prototype, ['connect'], 'a real socket', USE_MESSAGES],
    [net.Server.prototype, ['listen'], 'a real socket', USE_MESSAGES],
    [dgram.Socket.prototype, ['bind', 'connect', 'send'], 'a real socket', USE_MESSAGES],
    [globalThis, ['fetch', 'WebSocket', 'EventSource'], 'a real request', USE_MESSAGES],
    ...resolvers.map((owner): [object, string[], string, string] => [
      owner,
      lookUps(owner),
      'a look-up of a real host',
      USE_MESSAGES,
    ]),
    [childProcess.ChildProcess.prototype, ['spawn'], 'a real process', useRun],
    [childProcess, ['spawnSync', 'execSync', 'execFileSync'], 'a real process', useRun],
    [workerThreads, ['Worker', 'MessageChannel', 'BroadcastChannel'], 'a thread', 'Call the function instead'],
    [globalThis, ['MessageChannel', 'BroadcastChannel'], "a thread's channel", 'Use setImmediate'],
    [Atomics, ['wait', 'waitAsync'], 'a blocking sleep', 'Use setTimeout'],
    [fs, [...withSyncTwin(fs), 'watch', 'watchFile'], 'waiting for a real file', `${USE_SYNC}, or host.append`],
    [fs.promises, methods(fs.promises), 'waiting for a real file', `${USE_SYNC}, or host.append`],
    [
      zlib,
      [...withSyncTwin(zlib), ...namesOf(zlib, (name) => name.startsWith('create'))],
      'compression on a thread',
      USE_SYNC,
    ],
    [crypto, withSyncTwin(crypto), 'cryptography on a thread', USE_SYNC],
    [subtle, methods(subtle), 'cryptography on a thread', 'Use the synchronous functions of node:crypto'],
  ];
  for (const [owner, names, what, fix] of forbidden) {
    for (const name of names.filter((each) => each in owner)) {
      Object.defineProperty(owner, name, { value: refusal(what, fix), writable: true, configurable: true });
    }
  }
}

function draw(): number {
  return EventLoop.current.random();
}

function fill<Target extends ArrayBufferView | ArrayBuffer>(target: Target, offset = 0, size?: number): Target {
  const view = ArrayBuffer.isView(target) ? target : new DataView(target);
  const unit = (view as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  const part = bytes.subarray(offset * unit, size === undefined ? undefined : (offset + size) * unit);
  part.set(part.map(() => draw() * 256));
  return target;
}

function randomUUID(): string {
  const digit = (mark: string): string => Math.floor(mark === 'x' ? draw() * 16 : 8 + draw() * 4).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, digit);
}

/** Node's form with a callback, which comes last. */
function orCallback(make: (...numbers: number[]) => unknown): (...given: unknown[]) => unknown {
  return (...given) => {
    const callback = typeof given.at(-1) === 'function' ? (given.pop() as () => void) : undefined;
    const made = make(...(given as number[]));
    return callback === undefined ? made : void setImmediate<unknown[]>(callback, null, made);
  };
}

/** Each host draws from a stream of its own. */
export function seedEntropy(): void {
  Object.assign(Math, { random: draw });
  // `crypto.getRandomValues` of the module calls this one.
  Object.assign(Object.getPrototypeOf(crypto.webcrypto), { randomUUID, getRandomValues: fill });
  Object.assign(crypto, {
    randomUUID,
    randomFillSync: fill,
    randomBytes: orCallback((size) => fill(Buffer.alloc(size))),
    randomInt: orCallback((...bounds) => {
      const [low = 0, high = 0] = [0, ...bounds].slice(-2);
      return low + Math.floor(draw() * (high - low));
    }),
  });
}
