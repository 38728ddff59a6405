import { type DataPath, type Locate, Place } from '../../input/data-document.js';
import { quote } from '../../input/quote.js';
import { validate } from '../../input/validate.js';
import { type Listing, noteOn } from './wfformat-listing.js';
import { type ExecutedTask, type FlatFile, type FlatTask, flatWorkflowSchema } from './wfformat-schema.js';

const BYTES_PER_KB = 1000;
const TASKS_PATH: DataPath = ['workflow', 'tasks'];

function fileId({ path, name }: FlatFile): string {
  return path ? `${path.replace(/\/$/, '')}/${name}` : name;
}

function linked({ files }: FlatTask, link: FlatFile['link']): FlatFile[] {
  return files?.filter((file) => file.link === link) ?? [];
}

function memoryBytes({ memory, memoryInBytes }: Pick<FlatTask, 'memory' | 'memoryInBytes'>): number {
  return memoryInBytes ?? (memory ?? 0) * BYTES_PER_KB;
}

/** Names identify tasks, except in Nextflow's files, which name each task after its process. */
function taskIds(tasks: readonly FlatTask[]): string[] {
  const names = tasks.map(({ name }) => name);
  return new Set(names).size === names.length ? names : tasks.map(({ id, name }) => id ?? name);
}

/** An edge may give a task's name or its id. A word that fits several tasks is left as it is, to be refused. */
function edgeResolver(tasks: readonly FlatTask[], ids: readonly string[]): (word: string) => string {
  const idsByAlias = new Map<string, string | undefined>();
  for (const [position, task] of tasks.entries()) {
    const alias = ids[position] === task.name ? (task.id ?? task.name) : task.name;
    idsByAlias.set(alias, idsByAlias.has(alias) ? undefined : ids[position]);
  }
  const known = new Set(ids);
  return (word: string): string => (known.has(word) ? word : (idsByAlias.get(word) ?? word));
}

/** Every task that uses a file gives its size. The producer's is taken, or else the first reader's. */
function sizedFiles(tasks: readonly FlatTask[], notes: string[]): { id: string; sizeInBytes: number }[] {
  const mentions = (['output', 'input'] as const).flatMap((link) => tasks.flatMap((task) => linked(task, link)));
  const sizes = new Map<string, number>();
  const disputed = new Set<string>();
  for (const file of mentions) {
    const id = fileId(file);
    const size = file.sizeInBytes ?? file.size ?? undefined;
    if (size !== undefined && !sizes.has(id)) {
      sizes.set(id, size);
    } else if (size !== undefined && size !== sizes.get(id)) {
      disputed.add(id);
    }
  }
  // The same runs, published again in later versions, have the same numbers under "sizeInBytes".
  if (mentions.some(({ size, sizeInBytes }) => size && typeof sizeInBytes !== 'number')) {
    notes.push('Each file\'s "size" is taken as bytes, as in the published workflows, though the 1.3 schema says KB.');
  }
  notes.push(
    ...noteOn([...disputed], 'file', "Listed with several sizes, of which the producer's or the first is taken"),
  );
  return [...sizes].map(([id, sizeInBytes]) => ({ id, sizeInBytes }));
}

function executedTask(task: FlatTask, id: string, place: Place): ExecutedTask {
  const runtimeInSeconds = task.runtimeInSeconds ?? task.runtime;
  if (typeof runtimeInSeconds !== 'number') {
    const hint = 'Add "runtimeInSeconds" to it, or "runtime" in version 1.3.';
    throw place.at('name').error(`task ${quote(id)} has no run time`, hint);
  }
  return { id, runtimeInSeconds, coreCount: task.cores, memoryInBytes: memoryBytes(task) };
}

/** Where a task has what the latest version keeps at `path`. */
function flatPath(task: FlatTask, path: DataPath): DataPath {
  const [key, index] = path;
  if (key === 'inputFiles' || key === 'outputFiles') {
    const file = linked(task, key === 'inputFiles' ? 'input' : 'output')[Number(index)];
    return file === undefined ? ['files'] : ['files', task.files?.indexOf(file) ?? 0, 'name'];
  }
  if (key === 'id' && typeof task.id !== 'string') {
    return ['name'];
  }
  return key === 'coreCount' ? ['cores'] : path;
}

/** Reads the "workflow" of version 1.3 or 1.4. */
export function readFlatListing(written: unknown, locate: Locate): Listing {
  const { tasks, machines } = validate(flatWorkflowSchema, written, new Place(locate).at('workflow'));
  const place = new Place(([position, ...within]) => {
    const task = tasks[Number(position)];
    return locate(task === undefined ? TASKS_PATH : [...TASKS_PATH, Number(position), ...flatPath(task, within)]);
  });
  const ids = taskIds(tasks);
  const resolve = edgeResolver(tasks, ids);
  const notes: string[] = [];
  const specification = {
    tasks: tasks.map((task, position) => ({
      id: ids[position] as string,
      parents: task.parents?.map(resolve),
      children: task.children?.map(resolve),
      inputFiles: linked(task, 'input').map(fileId),
      outputFiles: linked(task, 'output').map(fileId),
    })),
    files: sizedFiles(tasks, notes),
  };
  const execution = {
    tasks: tasks.map((task, position) => executedTask(task, ids[position] as string, place.at(position))),
    machines: machines?.map((machine) => ({
      memoryInBytes: memoryBytes(machine),
      cpu: { coreCount: machine.cpu?.count },
    })),
  };
  const filesPlace = new Place(() => locate(TASKS_PATH));
  return { workflow: { specification, execution }, specified: place, executed: place, filesPlace, notes };
}
