import nodeModule, { createRequire, isBuiltin } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { getOrCreate } from '../../../../../src/support/maps.js';
import type { ModuleAnswer, ModuleRequest } from './module-source.js';

/** CommonJS's, and the two that jiti's output uses. */
const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname', 'jitiImport', 'jitiESMResolve'];
const requireBuiltin = createRequire(import.meta.url);

type Instances = Map<string, { exports: unknown }>;

/** Compiles each of a system's files once, and runs it anew for each host, so that hosts and runs share no state. */
export class Modules {
  private readonly answers: Map<string, ModuleAnswer> = new Map();
  private readonly compiled: Map<string, (...values: unknown[]) => void> = new Map();

  constructor(private readonly ask: (request: ModuleRequest) => ModuleAnswer) {}

  /** Returns the module's default export. */
  instantiate(path: string): unknown {
    const instances: Instances = new Map();
    const exported = this.requireFrom(path, instances)(path) as { default?: unknown } | undefined;
    return exported?.default ?? exported;
  }

  has(path: string): boolean {
    return this.compiled.has(path);
  }

  private find(id: string, from: string): { path: string; code: string } {
    const answer = getOrCreate(this.answers, `${from}\n${id}`, () => this.ask({ kind: 'module', id, from }));
    if ('problem' in answer) {
      throw Object.assign(new Error(answer.problem), { code: answer.errorCode });
    }
    return answer;
  }

  private requireFrom(from: string, instances: Instances): (id: string) => unknown {
    const require = (id: string): unknown => {
      if (id === 'module' || id === 'node:module') {
        const ownRequire = (place: string | URL): unknown =>
          this.requireFrom(String(place).startsWith('file:') ? fileURLToPath(place) : String(place), instances);
        return { ...nodeModule, createRequire: ownRequire };
      }
      return isBuiltin(id) ? requireBuiltin(id) : this.load(this.find(id, from), instances);
    };
    return Object.assign(require, { resolve: (id: string): string => this.find(id, from).path });
  }

  private load({ path, code }: { path: string; code: string }, instances: Instances): unknown {
    if (!instances.has(path)) {
      const module = { exports: {} };
      instances.set(path, module);
      const require = this.requireFrom(path, instances);
      const run = getOrCreate(
        this.compiled,
        path,
        () => compileFunction(code, PARAMETERS, { filename: path }) as () => void,
      );
      const load = async (id: string): Promise<unknown> => require(id);
      const resolve = (id: string): string => pathToFileURL(this.find(id, path).path).href;
      run.call(module.exports, module.exports, require, module, path, dirname(path), load, resolve);
    }
    return instances.get(path)?.exports;
  }
}
