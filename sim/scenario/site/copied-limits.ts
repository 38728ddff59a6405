import { namesOf } from './limit-set.js';
import type { Setting, Settings } from './settings.js';
import { listOf } from './values.js';

/** The columns that a row takes from the nearest account above it that sets them. */
const INHERITED = [
  ...['MaxJobs', 'MaxSubmit', 'MaxTRES', 'MaxTRESPerNode', 'MaxTRESMins'].map(namesOf),
  'MaxWall|MaxWallDurationPerJob',
  'Priority',
  'DefQOS|DefaultQOS',
];

/** An account's row as the file has it, and what the scenario sets in it. */
export interface ChangedAccount {
  readonly exported: Settings;
  readonly changes: Settings;
}

function resourceOf(item: string): string {
  return item.slice(0, item.indexOf('=') + 1);
}

function isCopyOfChanged(item: string, column: string, ancestors: readonly ChangedAccount[]): boolean {
  for (const { exported, changes } of ancestors) {
    const theirs = exported.list(column).find((each) => resourceOf(each) === resourceOf(item));
    if (changes.find(column) !== undefined) {
      return theirs === item;
    }
    if (theirs !== undefined && theirs !== item) {
      return false;
    }
  }
  return false;
}

/**
 * Without WOPLimits, `sacctmgr` copies an account's limits into the rows below, where they would hide a change to it.
 * Such copies are cleared, so that the row inherits the new value. `ancestors` has the nearest first.
 */
export function withoutCopies(cells: readonly Setting[], ancestors: readonly ChangedAccount[]): Setting[] {
  return cells.map((cell) => {
    const column = INHERITED.find((names) => names.toLowerCase().split('|').includes(cell.key.toLowerCase()));
    const items = listOf(cell.value);
    const own = items.filter((item) => column === undefined || !isCopyOfChanged(item, column, ancestors));
    return own.length === items.length ? cell : { ...cell, value: own.join(',') };
  });
}
