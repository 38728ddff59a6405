import { NONE } from '../../../src/protocol/ids.js';
import { type Association, NO_LIMITS } from '../../../src/slurm/site.js';
import type { Place } from '../../input/data-document.js';
import { InputError, type InputLocation } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { type ChangedAccount, withoutCopies } from './copied-limits.js';
import type { SiteFile } from './files.js';
import { readLimitSet } from './limit-set.js';
import type { SiteKeys } from './schema.js';
import { changesAt, type Omissions, Settings } from './settings.js';
import { readTable, type TableRow } from './table.js';
import { parseCount } from './values.js';

const COMMAND =
  'sacctmgr --parsable2 show associations WOPLimits format=Cluster,Account,ParentName,User,Partition,Share,Priority,GrpJobs,GrpTRES,' +
  'GrpSubmit,GrpWall,GrpTRESMins,GrpTRESRunMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,DefaultQOS,QOS';
const HINT = `Export the file again with: ${COMMAND}`;
const PARENT = 'ParentName|ParName';

interface Entry extends Omit<Association, 'parent' | 'priority'> {
  /** Undefined if it is the parent's. */
  readonly priority: number | undefined;
  readonly parentName: string;
  readonly location?: InputLocation;
}

interface AssociationContext {
  readonly cluster: string | undefined;
  readonly omissions: Omissions;
  readonly notes: string[];
}

function emptyAccount(account: string): Entry {
  return {
    account,
    user: undefined,
    partition: undefined,
    parentName: 'root',
    shares: 1,
    priority: undefined,
    defaultQos: undefined,
    limits: NO_LIMITS,
  };
}

function readEntry(row: Settings, location: InputLocation): Entry {
  const account = row.text('Account')?.toLowerCase();
  if (account === undefined) {
    throw new InputError('this row has no account', HINT, location);
  }
  const allowed = row.list('QOS');
  // With a sign, it only adds to the parent's list or takes from it.
  const onlyQos = allowed.length === 1 ? allowed.find((name) => !/^[+-]/.test(name)) : undefined;
  const entry: Entry = {
    account,
    user: row.text('User'),
    partition: row.text('Partition'),
    parentName: row.text(PARENT)?.toLowerCase() ?? 'root',
    shares:
      row.get('Share|Shares|Fairshare', (text) =>
        /^(?:parent|2147483647)$/i.test(text) ? 'parent' : parseCount(text),
      ) ?? 1,
    priority: row.get('Priority', parseCount),
    defaultQos: (row.text('DefQOS|DefaultQOS') ?? onlyQos)?.toLowerCase(),
    limits: readLimitSet(row, 'association'),
    location,
  };
  row.finish(/^(?:cluster|id|parid|parentid|lft|rgt|lineage|comment|flags|qosraw)$/);
  return entry;
}

function rowsOfCluster(source: SiteFile, { cluster, omissions }: AssociationContext): TableRow[] {
  const rows = readTable(source, 'Account', COMMAND);
  const clusterOf = ({ cells }: TableRow): string | undefined =>
    new Settings(cells, omissions).text('Cluster')?.toLowerCase();
  const clusters = [...new Set(rows.flatMap((row) => clusterOf(row) ?? []))];
  if (clusters.length > 1 && !clusters.includes(cluster ?? '')) {
    const hint = `${suggest(cluster ?? '', clusters, 'clusters')} Set ClusterName in slurm.conf to one.`;
    throw new InputError("the file has several clusters, and none is slurm.conf's", hint, {
      file: source.file,
      line: 1,
    });
  }
  return clusters.length > 1 ? rows.filter((row) => clusterOf(row) === cluster) : rows;
}

/** Puts each parent before its children. */
function asTree(entries: readonly Entry[]): Association[] {
  const accounts = new Map(entries.filter(({ user }) => user === undefined).map((entry) => [entry.account, entry]));
  const tree: Association[] = [];
  const indexes = new Map<string, number>();
  const place = ({ parentName: _, location: __, ...association }: Entry, parent: number): number =>
    tree.push({ ...association, priority: association.priority ?? tree[parent]?.priority ?? 0, parent }) - 1;
  const indexOf = (account: string, below: readonly string[]): number => {
    const entry = accounts.get(account) ?? emptyAccount(account);
    if (below.includes(account)) {
      throw new InputError(`the account ${quote(account)} is its own ancestor`, HINT, entry.location);
    }
    const index =
      indexes.get(account) ?? place(entry, account === 'root' ? NONE : indexOf(entry.parentName, [...below, account]));
    indexes.set(account, index);
    return index;
  };
  indexOf('root', []);
  const seen = new Set<string>();
  for (const entry of entries) {
    const key = JSON.stringify([entry.account, entry.user, entry.partition]);
    if (seen.has(key)) {
      throw new InputError('this association is listed twice', HINT, entry.location);
    }
    seen.add(key);
    const account = indexOf(entry.account, []);
    if (entry.user !== undefined) {
      place(entry, account);
    }
  }
  return tree;
}

function accountOf(row: Settings): string {
  return row.text('Account')?.toLowerCase() ?? '';
}

/** The nearest first. A loop among them is refused later. */
function ancestorsOf(row: Settings, accounts: ReadonlyMap<string, ChangedAccount>): ChangedAccount[] {
  const above = (below: Settings): ChangedAccount | undefined => {
    if (below.text('User') !== undefined) {
      return accounts.get(accountOf(below));
    }
    return accountOf(below) === 'root' ? undefined : accounts.get(below.text(PARENT)?.toLowerCase() ?? 'root');
  };
  const ancestors = new Set<ChangedAccount>();
  for (let next = above(row); next !== undefined && !ancestors.has(next); next = above(next.exported)) {
    ancestors.add(next);
  }
  return [...ancestors];
}

export function readAssociations(
  source: SiteFile | undefined,
  changes: SiteKeys['accounts'],
  place: Place,
  context: AssociationContext,
): Association[] {
  const { omissions, notes } = context;
  const unapplied = new Map(Object.entries(changes ?? {}));
  const rows = source === undefined ? [] : rowsOfCluster(source, context);
  const accountRows = new Map<string, ChangedAccount>();
  const changedRows = rows.map(({ line, cells }) => {
    const exported = new Settings(cells, omissions);
    const name = exported.text('User') === undefined ? (exported.text('Account') ?? '') : '';
    const changed = changesAt(unapplied.get(name), place.at(name));
    unapplied.delete(name);
    if (name !== '') {
      accountRows.set(accountOf(exported), { exported, changes: new Settings(changed, omissions) });
    }
    return { line, cells, exported, changed };
  });
  const entries = changedRows.map(({ line, cells, exported, changed }) => {
    const own = changes === undefined ? cells : withoutCopies(cells, ancestorsOf(exported, accountRows));
    return readEntry(new Settings([...own, ...changed], omissions), { file: source?.file ?? '', line });
  });
  const accounts = [...new Set(entries.map(({ account }) => account))];
  for (const name of unapplied.keys()) {
    throw place.at(name).error(`the site has no account ${quote(name)}`, suggest(name, accounts, 'accounts'));
  }
  // An account with no user of its own is likely to hold others.
  const withUsers = new Set(entries.filter(({ user }) => user !== undefined).map(({ account }) => account));
  const lacksParents = new Settings(rows[0]?.cells ?? [], omissions).find(PARENT) === undefined;
  if (lacksParents && accounts.some((account) => account !== 'root' && !withUsers.has(account))) {
    notes.push('associations.psv has no ParentName column, so every account is taken to be directly under root.');
  }
  return asTree(entries);
}
