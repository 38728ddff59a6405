import { NONE } from '../protocol/ids.js';
import { needsOnlyCores, type Resources } from '../protocol/task.js';
import { MaxTree, ROOT, VACANT } from '../support/max-tree.js';
import type { WorkerRecord } from './worker-record.js';

/** As many as a large cluster frees at one instant. */
const MAX_NEWLY_OPEN = 64;

function isOpen(worker: WorkerRecord): boolean {
  return worker.takesTasks && worker.freeCores > 0;
}

/** Finds workers with room for a task in logarithmic time. A resource is indexed once some task asks for it. */
export class RoomIndex {
  readonly members: WorkerRecord[] = [];
  private leafCount: number = 1;
  private cores: MaxTree = new MaxTree(1);
  private memory: MaxTree | undefined = undefined;
  private disk: MaxTree | undefined = undefined;
  private gpus: MaxTree | undefined = undefined;
  /** 1 for each position that the trees hold as open. */
  private isInTrees: Uint8Array = new Uint8Array(1);
  /**
   * Open positions that the trees do not hold yet, the first last. On a full cluster a worker is freed and filled again
   * at once, and then the trees need not change at all.
   */
  private readonly newlyOpen: number[] = [];
  private readonly watchers: Set<() => void> = new Set();

  constructor(readonly features: readonly string[]) {}

  /** Returns the worker's position. */
  add(worker: WorkerRecord): number {
    const position = this.members.push(worker) - 1;
    if (position < this.leafCount) {
      this.settle(position);
    } else {
      this.leafCount *= 2;
      this.rebuild();
    }
    return position;
  }

  /** Calls `wake` once, at the next update. */
  watch(wake: () => void): void {
    this.watchers.add(wake);
  }

  update(worker: WorkerRecord, position: number): void {
    if (this.watchers.size > 0) {
      this.wakeWatchers();
    }
    if (this.isInTrees[position] === 1) {
      this.settle(position);
    } else if (isOpen(worker)) {
      this.noteOpen(position);
    } else {
      this.noteClosed(position);
    }
  }

  /** The first position at or after `from` whose worker has room for `need` with `cores` cores, or `NONE`. */
  nextWithRoom(need: Resources, cores: number, from: number): number {
    if (!needsOnlyCores(need)) {
      this.indexResourcesOf(need);
    }
    const first = this.newlyOpen.at(-1) ?? NONE;
    if (first >= from && (this.members[first] as WorkerRecord).hasRoomFor(need, cores)) {
      const found = this.cores.largestUnder(ROOT) < cores ? NONE : this.search(need, cores, from);
      return found !== NONE && found < first ? found : first;
    }
    this.settleNewlyOpen();
    return this.search(need, cores, from);
  }

  private wakeWatchers(): void {
    for (const wake of this.watchers) {
      wake();
    }
    this.watchers.clear();
  }

  private noteOpen(position: number): void {
    const newlyOpen = this.newlyOpen;
    let index = newlyOpen.length;
    while (index > 0 && (newlyOpen[index - 1] as number) < position) {
      index -= 1;
    }
    if (index > 0 && newlyOpen[index - 1] === position) {
      return;
    }
    for (let moved = newlyOpen.push(position) - 1; moved > index; moved--) {
      newlyOpen[moved] = newlyOpen[moved - 1] as number;
    }
    newlyOpen[index] = position;
    if (newlyOpen.length > MAX_NEWLY_OPEN) {
      this.settleNewlyOpen();
    }
  }

  private noteClosed(position: number): void {
    const newlyOpen = this.newlyOpen;
    if (newlyOpen.length > 0 && newlyOpen[newlyOpen.length - 1] === position) {
      newlyOpen.pop();
    } else {
      this.settleNewlyOpen();
    }
  }

  private settleNewlyOpen(): void {
    for (let position = this.newlyOpen.pop(); position !== undefined; position = this.newlyOpen.pop()) {
      this.settle(position);
    }
  }

  private settle(position: number): void {
    const worker = this.members[position] as WorkerRecord;
    const { freeCores, freeBesideCores: free } = worker;
    const isOnOffer = isOpen(worker);
    this.isInTrees[position] = isOnOffer ? 1 : 0;
    this.cores.set(position, isOnOffer ? freeCores : VACANT);
    this.memory?.set(position, isOnOffer ? free.memoryBytes : VACANT);
    this.disk?.set(position, isOnOffer ? free.diskBytes : VACANT);
    this.gpus?.set(position, isOnOffer ? free.gpus : VACANT);
  }

  private search(need: Resources, cores: number, from: number): number {
    if (from >= this.members.length) {
      return NONE;
    }
    let node = from === 0 ? ROOT : this.leafCount + from;
    for (;;) {
      if (!this.mayHaveRoom(node, need, cores)) {
        // Climb out of finished subtrees, then go to the next one on the right.
        while (node % 2 === 1) {
          node >>= 1;
        }
        if (node === 0) {
          return NONE;
        }
        node += 1;
      } else if (node >= this.leafCount) {
        return node - this.leafCount;
      } else {
        node *= 2;
      }
    }
  }

  private mayHaveRoom(node: number, need: Resources, cores: number): boolean {
    return (
      this.cores.largestUnder(node) >= cores &&
      (this.memory === undefined || this.memory.largestUnder(node) >= need.memoryBytes) &&
      (this.disk === undefined || this.disk.largestUnder(node) >= need.diskBytes) &&
      (this.gpus === undefined || this.gpus.largestUnder(node) >= need.gpus)
    );
  }

  private indexResourcesOf(need: Resources): void {
    const addsMemory = need.memoryBytes > 0 && this.memory === undefined;
    const addsDisk = need.diskBytes > 0 && this.disk === undefined;
    const addsGpus = need.gpus > 0 && this.gpus === undefined;
    if (addsMemory || addsDisk || addsGpus) {
      this.rebuild(need);
    }
  }

  private rebuild(need?: Resources): void {
    const treeIfUsed = (present: MaxTree | undefined, demand: number = 0): MaxTree | undefined =>
      present !== undefined || demand > 0 ? new MaxTree(this.leafCount) : undefined;
    this.newlyOpen.length = 0;
    this.isInTrees = new Uint8Array(this.leafCount);
    this.cores = new MaxTree(this.leafCount);
    this.memory = treeIfUsed(this.memory, need?.memoryBytes);
    this.disk = treeIfUsed(this.disk, need?.diskBytes);
    this.gpus = treeIfUsed(this.gpus, need?.gpus);
    for (let position = 0; position < this.members.length; position++) {
      this.settle(position);
    }
  }
}
