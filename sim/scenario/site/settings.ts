import type { Place } from '../../input/data-document.js';
import { InputError, type InputLocation } from '../../input/input-error.js';
import { slipFor, suggest } from '../../input/nearest.js';
import { printable, quote } from '../../input/quote.js';
import { parseTimeUs } from '../../input/units.js';
import { listOf } from './values.js';

/** One `Key=Value`, or one cell under its title. */
export interface Setting {
  readonly key: string;
  readonly value: string;
  readonly location: InputLocation;
  /** It comes from the scenario, and not from the site's files. */
  readonly isChange?: true;
}

/** A setting that affects scheduling, and that a run leaves out. */
export interface Unmodelled {
  readonly setting: string;
  readonly file: string;
  readonly line: number | null;
}

export function errorAt({ location }: Setting, problem: string, hint: string): InputError {
  return new InputError(problem, hint, location);
}

export function changesAt(values: Readonly<Record<string, unknown>> | undefined, place: Place): Setting[] {
  return Object.entries(values ?? {}).map(([key, value]) => ({
    key,
    value: String(value),
    location: place.at(key).error('').location as InputLocation,
    isChange: true,
  }));
}

/** Collects what a site sets and the model lacks. Each is named once. */
export class Omissions {
  private readonly bySetting: Map<string, Unmodelled> = new Map();

  get all(): Unmodelled[] {
    return [...this.bySetting.values()];
  }

  /** `item` is the part of a list that is meant. */
  add({ key, value, location }: Setting, item: string = value): void {
    const setting = printable(`${key}=${item}`);
    if (!this.bySetting.has(setting)) {
      this.bySetting.set(setting, { setting, file: location.file, line: location.line ?? null });
    }
  }
}

/** Settings that belong together. Case does not matter in keys, and the last of a key wins. */
export class Settings {
  private readonly byKey: Map<string, Setting>;
  private readonly askedFor: Set<string> = new Set();

  constructor(
    settings: readonly Setting[],
    readonly omissions: Omissions,
  ) {
    this.byKey = new Map(settings.map((setting) => [setting.key.toLowerCase(), setting]));
  }

  /** `keys` are other names for one setting, with bars between them. A change by the scenario beats any of them. */
  find(keys: string): Setting | undefined {
    const found = keys.split('|').flatMap((key) => {
      this.askedFor.add(key);
      return this.byKey.get(key.toLowerCase()) ?? [];
    });
    return found.find(({ isChange }) => isChange) ?? found[0];
  }

  get<Value>(keys: string, parse: (text: string) => Value): Value | undefined {
    const setting = this.find(keys);
    if (setting === undefined || setting.value === '') {
      return undefined;
    }
    try {
      return parse(setting.value);
    } catch (thrown) {
      throw thrown instanceof InputError
        ? errorAt(setting, `${printable(setting.key)}: ${thrown.problem}`, thrown.hint ?? '')
        : thrown;
    }
  }

  /** A scenario may also write it as it does its other times. */
  timeUs(keys: string, parse: (text: string) => number): number | undefined {
    const isChange = this.find(keys)?.isChange;
    return this.get(keys, (text) => (isChange && /^[\d.]+ ?[a-z]/.test(text) ? parseTimeUs(text) : parse(text)));
  }

  text(keys: string): string | undefined {
    return this.get(keys, (text) => text);
  }

  list(keys: string): string[] {
    return this.get(keys, listOf) ?? [];
  }

  /** The items of a list that the model heeds, as `modelled` spells them. Those that are `lacking` are named. */
  choices(keys: string, modelled: readonly string[], lacking: readonly string[] = []): string[] {
    const setting = this.find(keys) as Setting;
    return this.list(keys).flatMap((item) => {
      const isItem = (choice: string): boolean => choice.toLowerCase() === item.toLowerCase();
      const choice = modelled.find(isItem);
      const meant =
        choice === undefined && !lacking.some(isItem) ? slipFor(item, [...modelled, ...lacking]) : undefined;
      if (meant !== undefined) {
        throw errorAt(setting, `${printable(setting.key)} cannot be ${quote(item)}`, `Did you mean ${quote(meant)}?`);
      }
      if (choice === undefined) {
        this.omissions.add(setting, item);
      }
      return choice ?? [];
    });
  }

  /** Names the setting, unless it has a value that changes nothing. */
  omit(keys: string, harmless: RegExp = /^(?:0|no|none|n\/a|\(null\))?$/i): void {
    for (const setting of keys.split('|').flatMap((key) => this.find(key) ?? [])) {
      if (setting.value !== '' && !harmless.test(setting.value)) {
        this.omissions.add(setting);
      }
    }
  }

  /** Of the keys that nothing has asked for, a likely slip is refused. Any other may be new to Slurm, and is named. */
  finish(hasNoBearing: RegExp): void {
    const known = new Set([...this.askedFor].map((key) => key.toLowerCase()));
    for (const [key, setting] of this.byKey) {
      if (known.has(key) || hasNoBearing.test(key) || (setting.value === '' && !setting.isChange)) {
        continue;
      }
      if (setting.isChange || slipFor(setting.key, this.askedFor) !== undefined) {
        throw errorAt(
          setting,
          `${quote(setting.key)} is not a setting here`,
          suggest(setting.key, [...this.askedFor], 'settings'),
        );
      }
      this.omissions.add(setting);
    }
  }
}
