import { getOrCreate } from '../../../../src/support/maps.js';
import { InputError } from '../../../input/input-error.js';
import type { LineInput } from '../../../input/line-input.js';
import { BadLine, readLines } from '../line-reading.js';
import { isMadeByMiniTask } from './fields.js';

interface Links {
  readonly inputs: Set<string>;
  readonly outputs: Set<string>;
}

/** Each task's files. TaskVine writes a task here only when it has ended. */
export interface TaskGraph {
  readonly file: string;
  readonly links: ReadonlyMap<string, Links>;
  readonly sizes: ReadonlyMap<string, number>;
}

const OPENING = /^(digraph|# taskvine taskgraph|FILE |TASK T)/;
const DOT_INPUT = /^"file-(.+)" -> "task-(-?\d+)";$/;
const DOT_OUTPUT = /^"task-(-?\d+)" -> "file-(.+)";$/;
const DOT_OTHER = /^(digraph .*\{|node .*;|\}|"(file|task)-[^"]*" \[.*\];)$/;
/** A mini-task has no number. It is written as a dash and an address, which may be negative. */
const LISTED_TASK = /^TASK T(-{0,2}\d+) ".*" INPUTS( |$)/s;
const LISTED_FILE = /^FILE (\S+) ".*" (-?\d{1,15})$/s;
const LISTED_OPENING = /^(TASK T-{0,2}\d+|FILE \S+) "/;

class GraphReader {
  readonly sizes: Map<string, number> = new Map();
  private readonly links: Map<string, Links> = new Map();
  /** The inputs of each mini-task, by the file that it makes. */
  private readonly sources: Map<string, Set<string>> = new Map();
  /** The first line of a record whose quoted command or path has line breaks. */
  private opening: string | undefined;

  read(line: string): void {
    if (this.opening !== undefined && LISTED_OPENING.test(line)) {
      throw new BadLine('the record before this one is incomplete');
    }
    const text = this.opening === undefined ? line : `${this.opening}\n${line}`;
    const [, inputName, reader] = DOT_INPUT.exec(text) ?? [];
    const [, writer = '', outputName] = DOT_OUTPUT.exec(text) ?? [];
    const [, listedTask] = LISTED_TASK.exec(text) ?? [];
    const [, listedFile, size] = LISTED_FILE.exec(text) ?? [];
    if (inputName !== undefined) {
      this.linksOf(reader).inputs.add(inputName);
    } else if (outputName !== undefined) {
      this.linksOf(writer).outputs.add(outputName);
      this.setAsideMiniTask(writer, outputName);
    } else if (listedTask !== undefined) {
      const links = listedLinks(text);
      this.links.set(listedTask, links);
      this.setAsideMiniTask(listedTask, [...links.outputs][0] ?? '');
    } else if (listedFile !== undefined) {
      this.sizes.set(listedFile, Number(size));
    } else if (LISTED_OPENING.test(text)) {
      this.opening ??= line;
      return;
    } else if (!text.startsWith('#') && !DOT_OTHER.test(text)) {
      throw new BadLine('this is not a line of a task graph');
    }
    this.opening = undefined;
  }

  /** A task that reads what a mini-task makes needs what that is made from. */
  linksOfTasks(): Map<string, Links> {
    for (const { inputs } of this.links.values()) {
      // The loop also visits what it adds.
      for (const name of inputs) {
        for (const source of this.sources.get(name) ?? []) {
          inputs.add(source);
        }
      }
      for (const name of [...inputs].filter((input) => this.sources.has(input))) {
        inputs.delete(name);
      }
    }
    return this.links;
  }

  private linksOf(task: string = ''): Links {
    return getOrCreate(this.links, task, () => ({ inputs: new Set(), outputs: new Set() }));
  }

  private setAsideMiniTask(task: string, output: string): void {
    if (task.startsWith('-') || isMadeByMiniTask(output)) {
      this.sources.set(output, this.linksOf(task).inputs);
      this.links.delete(task);
    }
  }
}

/** Reads both forms: Graphviz up to 7.15, and lists from 7.16. */
export function readTaskGraph(input: LineInput): TaskGraph {
  if (!input.head.some((line) => OPENING.test(line.trim()))) {
    const hint = 'Move it away from the transactions log, to do without a graph.';
    throw new InputError('this is not a TaskVine task graph', hint, { file: input.file });
  }
  const reader = new GraphReader();
  readLines(input, (text) => reader.read(text));
  return { file: input.file, links: reader.linksOfTasks(), sizes: reader.sizes };
}

function listedLinks(text: string): Links {
  const afterProgram = text.slice(text.lastIndexOf('"') + 1);
  const words = afterProgram.trim().split(/\s+/);
  const outputsAt = words.indexOf('OUTPUTS');
  if (words[0] !== 'INPUTS' || outputsAt < 0) {
    throw new BadLine('the task lacks INPUTS or OUTPUTS');
  }
  return { inputs: new Set(words.slice(1, outputsAt)), outputs: new Set(words.slice(outputsAt + 1)) };
}
