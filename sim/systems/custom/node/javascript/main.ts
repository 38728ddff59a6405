// The process of a system in JavaScript. It serves one run after another: see javascript-peer.ts.
import { readSync, writeFileSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { HostStart, Turn } from '../../../../plugins/hosted/protocol.js';
import { EventLoop } from './event-loop.js';
import type { ModuleAnswer } from './module-source.js';
import { Modules } from './modules.js';
import { forbidRealIo, seedEntropy } from './real-world.js';
import { Runtime } from './runtime.js';
import { VirtualClock } from './virtual-clock.js';

/** Standard output is the program's, to print to. */
const [REQUESTS, ANSWERS] = [4, 5];
const STACK_FRAMES = 50;

const chunk = Buffer.allocUnsafe(1 << 16);
const decoder = new StringDecoder();

/** Each line is answered before the next is sent. */
function read(): unknown {
  const pieces: string[] = [];
  while (!pieces.at(-1)?.endsWith('\n')) {
    const size = readSync(REQUESTS, chunk);
    if (size === 0) {
      process.exit();
    }
    pieces.push(decoder.write(chunk.subarray(0, size)));
  }
  return JSON.parse(pieces.join(''));
}

function write(message: object): void {
  writeFileSync(ANSWERS, `${JSON.stringify(message)}\n`);
}

async function serve(file: string, countsWork: boolean): Promise<never> {
  const modules = new Modules((request) => {
    write(request);
    return read() as ModuleAnswer;
  });
  // Some builds of Node have no inspector.
  const counter = countsWork
    ? new (await import('./work-counter.js')).WorkCounter((path) => modules.has(path))
    : undefined;
  const platform = { file, modules, counter, clock: new VirtualClock() };
  forbidRealIo();
  seedEntropy();
  Error.stackTraceLimit = STACK_FRAMES;
  const fail = (thrown: unknown): void => EventLoop.current.fail(thrown);
  process.on('uncaughtException', fail).on('unhandledRejection', fail);
  const globals = new Set(Reflect.ownKeys(globalThis));
  let runtime: Runtime | undefined;
  for (;;) {
    const request = read() as HostStart | Turn;
    if ('kind' in request) {
      for (const key of Reflect.ownKeys(globalThis).filter((each) => !globals.has(each))) {
        Reflect.deleteProperty(globalThis, key);
      }
      runtime = new Runtime(platform, request);
      write(await runtime.declare());
    } else {
      write(await (runtime as Runtime).turn(request));
    }
  }
}

serve(process.argv[2] as string, process.argv[3] === 'true').catch((defect: unknown) => {
  console.error(defect);
  process.exit(1);
});
