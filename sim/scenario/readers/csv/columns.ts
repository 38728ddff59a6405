import { formatPath, type Place } from '../../../input/data-document.js';
import { InputError, type InputLocation } from '../../../input/input-error.js';
import { suggest } from '../../../input/nearest.js';
import { printable, quote } from '../../../input/quote.js';
import { listSome } from '../../../input/text/quantities.js';
import { optionHint } from '../cells/cell.js';
import type { TimeUnit } from '../cells/durations.js';
import { isNumber } from '../cells/numbers.js';
import type { SizeUnit } from '../cells/resources.js';
import { isNextflowTrace, NEXTFLOW_NAMES, noRealtimeError } from './nextflow.js';
import type { CsvOptions } from './options.js';
import {
  AMOUNT_ROLES,
  NAMES,
  ROLES,
  type Role,
  readTitle,
  SLURM_MEMORY_NAMES,
  TIME_ROLES,
  type Title,
  WALL_TIME_NAMES,
} from './titles.js';
import { unreadRequest } from './unread-requests.js';

export interface Column {
  readonly position: number;
  readonly title: string;
  /** The title, as `Title.name`. */
  readonly name: string;
  readonly unit: TimeUnit | undefined;
  readonly sizeUnit: SizeUnit | undefined;
}

export type Columns = ReadonlyMap<Role, Column>;

interface Context {
  readonly options: CsvOptions;
  readonly place: Place;
  readonly header: InputLocation;
}

const MOST_LISTED = 20;
/** A list of trackable resources gives these, unless they have columns of their own. */
const TRES_ROLES: readonly Role[] = ['cores', 'nodes', 'memory', 'gpus'];

function namingFlag(place: Place, role: Role): string {
  return `--set ${formatPath(place.at('columns', role).path)}=TITLE`;
}

export function listTitles(titles: readonly string[]): string {
  return printable(listSome(titles.map(quote), MOST_LISTED));
}

function onlyMatch(matches: readonly Title[], role: Role, { place, header }: Context): Title | undefined {
  if (matches.length > 1) {
    const problem = `the columns ${listTitles(matches.map(({ text }) => text))} could each be the ${role}`;
    throw new InputError(problem, `Rename all but one, or choose with ${namingFlag(place, role)}.`, header);
  }
  return matches[0];
}

function namedByOptions(titles: readonly Title[], context: Context): Map<Role, Title> {
  const chosen = new Map<Role, Title>();
  for (const role of ROLES) {
    const wanted = context.options.columns[role];
    if (wanted === undefined) {
      continue;
    }
    const matches = titles.filter(({ text }) => text.toLowerCase() === wanted.toLowerCase());
    const title = onlyMatch(matches, role, context);
    if (title === undefined) {
      const texts = titles.map(({ text }) => text);
      const problem = `${printable(context.header.file)} has no column ${quote(wanted)}`;
      throw context.place.at('columns', role).error(problem, suggest(wanted, texts, 'columns'));
    }
    chosen.set(role, title);
  }
  return chosen;
}

function chooseTitles(titles: readonly Title[], context: Context): Map<Role, Title> {
  const chosen = namedByOptions(titles, context);
  const choose = (role: Role, names: readonly string[]): void => {
    const isAmount = AMOUNT_ROLES.some((each) => each === role);
    const isFree = (title: Title): boolean => ![...chosen.values()].includes(title) && !(isAmount && title.tellsOfUse);
    const free = chosen.has(role) ? [] : titles.filter(isFree);
    const best = names.find((name) => free.some((title) => title.name === name));
    const matches = free.filter(({ name }) => name === best);
    const title = onlyMatch(matches, role, context);
    if (title !== undefined) {
      chosen.set(role, title);
    }
  };
  const isNextflow = isNextflowTrace(titles.map(({ text }) => text));
  const names = isNextflow ? { ...NAMES, ...NEXTFLOW_NAMES } : NAMES;
  for (const role of ROLES) {
    choose(role, names[role]);
  }
  const hasRunTime = (): boolean => chosen.has('duration') || (chosen.has('start') && chosen.has('end'));
  choose(hasRunTime() ? 'limit' : 'duration', WALL_TIME_NAMES);
  if (!hasRunTime()) {
    throw isNextflow
      ? noRealtimeError(context.header, namingFlag(context.place, 'duration'))
      : noRunTimeError(titles, context);
  }
  const tres = chosen.get('tres');
  for (const role of TRES_ROLES) {
    if (tres !== undefined && !chosen.has(role)) {
      chosen.set(role, tres);
    }
  }
  if (!isNextflow && !context.options.ignoreColumns.includes('*')) {
    refuseUnreadRequests(titles, chosen, context);
  }
  return chosen;
}

function refuseUnreadRequests(titles: readonly Title[], chosen: Map<Role, Title>, { place, header }: Context): void {
  for (const title of titles) {
    const role = [...chosen.values()].includes(title) ? undefined : unreadRequest(title, chosen);
    if (role !== undefined) {
      const ignoring = `--set '${formatPath(place.at('ignoreColumns').path)}=[TITLE]'`;
      const hint = `Read it with ${namingFlag(place, role)}, or leave it out with ${ignoring}.`;
      throw new InputError(`the column ${quote(title.text)} looks like a request, but is not known`, hint, header);
    }
  }
}

function noRunTimeError(titles: readonly Title[], { place, header }: Context): InputError {
  const texts = titles.map(({ text }) => text).filter((text) => text !== '');
  if (texts.some(isNumber)) {
    const hint = 'Add a first row that names the columns, such as id,submit,duration,cores.';
    return new InputError('this table has no header', hint, header);
  }
  const problem = `no column gives a duration, or a start and an end; the columns are ${listTitles(texts)}`;
  return new InputError(problem, `Call one "duration", or name it with ${namingFlag(place, 'duration')}.`, header);
}

function unitOf(role: Role, title: Title, { options, place, header }: Context): TimeUnit | undefined {
  const timeRole = TIME_ROLES.find((each) => each === role);
  if (timeRole === undefined) {
    return undefined;
  }
  const unit = options.units[timeRole] ?? title.unit;
  if (unit === undefined && title.unknownUnit !== undefined) {
    const problem = `${quote(title.unknownUnit)} in the title ${quote(title.text)} is not a unit of time`;
    throw new InputError(problem, optionHint(place, `units.${role}`, ['s', 'min', 'h']), header);
  }
  return unit;
}

export function chooseColumns(cells: readonly string[], context: Context): Columns {
  const ignored = context.options.ignoreColumns.map((text) => text.toLowerCase());
  const titles = cells.map((text) => readTitle(ignored.includes(text.toLowerCase()) ? '' : text));
  // Nextflow writes bare numbers only in a raw trace, which has bytes.
  const isNextflow = isNextflowTrace(cells);
  const columnOf = (role: Role, title: Title): Column => {
    const usualSizeUnit = SLURM_MEMORY_NAMES.includes(title.name) ? 'MiB' : undefined;
    return {
      position: titles.indexOf(title),
      title: title.text,
      name: title.name,
      unit: unitOf(role, title, context),
      sizeUnit: context.options.units.memory ?? title.sizeUnit ?? (isNextflow ? 'B' : usualSizeUnit),
    };
  };
  return new Map([...chooseTitles(titles, context)].map(([role, title]) => [role, columnOf(role, title)]));
}
