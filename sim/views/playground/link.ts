import { InputError } from '../../input/input-error.js';
import { suggest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { formatCount } from '../../input/text/quantities.js';
import type { CatalogEntry, Setup } from './catalog.js';
import type { Lesson } from './lessons/lesson.js';
import { PLAYGROUND_LIMITS } from './limits.js';

const LINK_VERSION = '1';
/** In the order of writing. A link that is cut short loses its `case`, and so cannot pass for another. */
const KEYS: readonly string[] = ['v', 'variant', 'seed', 'scenario', 'case'];
const DAMAGE_HINT = 'Mail and chat programs cut long links. Ask for it again, and copy all of it.';

function damaged(how: string): InputError {
  return new InputError(`the link is damaged: ${how}`, DAMAGE_HINT);
}

export function checkScenarioSize(bytes: number): void {
  if (bytes > PLAYGROUND_LIMITS.scenarioBytes) {
    const limit = formatCount(PLAYGROUND_LIMITS.scenarioBytes);
    const hint = 'Use a bag for many tasks that are alike, or run it with "clustersim run".';
    throw new InputError(`the scenario is larger than the playground's limit of ${limit} bytes`, hint);
  }
}

/** Deflated with a checksum, in base64url. */
async function pack(text: string): Promise<string> {
  const blob = new Blob([text]);
  checkScenarioSize(blob.size);
  const packed = await new Response(blob.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const binary = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function unpack(packed: string): Promise<string> {
  try {
    const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'));
    const blob = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    const reader = blob.stream().pipeThrough(new DecompressionStream('deflate')).getReader();
    const decoder = new TextDecoder('utf-8', { fatal: true });
    let text = '';
    let bytes = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      bytes += chunk.value.length;
      checkScenarioSize(bytes);
      text += decoder.decode(chunk.value, { stream: true });
    }
    return text + decoder.decode();
  } catch (thrown) {
    throw thrown instanceof InputError ? thrown : damaged('its scenario does not unpack');
  }
}

/** Undefined unless the text is a whole number that can be a seed. */
export function parseSeed(text: string): number | undefined {
  return /^\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
}

/** What follows the `#`. A bundled scenario that was not edited goes by its name alone. */
export async function writeLink({ name, text, variant, seed }: Setup, entry: CatalogEntry): Promise<string> {
  const values = [LINK_VERSION, variant, seed, text === entry.text ? undefined : await pack(text), name];
  const fields = new URLSearchParams();
  for (const [position, key] of KEYS.entries()) {
    if (values[position] !== undefined) {
      fields.set(key, String(values[position]));
    }
  }
  return fields.toString();
}

function readFields(fragment: string): URLSearchParams {
  if (fragment.length > PLAYGROUND_LIMITS.linkCharacters) {
    const limit = formatCount(PLAYGROUND_LIMITS.linkCharacters);
    throw new InputError(`the link is longer than the limit of ${limit} characters`, 'Share the scenario as a file.');
  }
  const fields = new URLSearchParams(fragment);
  const version = fields.get('v') ?? LINK_VERSION;
  if (Number(version) > Number(LINK_VERSION)) {
    throw new InputError('the link is from a newer playground', 'Open it on the page where it was made.');
  }
  if (version !== LINK_VERSION || !fields.has('case')) {
    throw damaged(fields.has('case') ? `${quote(version)} is no version` : 'its end, which names the case, is missing');
  }
  for (const key of fields.keys()) {
    if (!KEYS.includes(key)) {
      throw new InputError(`a link has no key ${quote(key)}`, suggest(key, KEYS, 'keys'));
    }
    if (fields.getAll(key).length > 1) {
      throw damaged(`it gives ${quote(key)} twice`);
    }
  }
  return fields;
}

export async function readLink(fragment: string, entries: readonly CatalogEntry[]): Promise<Setup> {
  const fields = readFields(fragment);
  const name = fields.get('case') ?? '';
  const entry = entries.find((candidate) => candidate.name === name);
  if (entry === undefined) {
    const names = entries.map((candidate) => candidate.name);
    throw new InputError(`the link names ${quote(name)}, which is no case here`, suggest(name, names, 'cases'));
  }
  const seedText = fields.get('seed');
  const seed = parseSeed(seedText ?? '');
  if (seedText !== null && seed === undefined) {
    throw damaged(`its seed, ${quote(seedText)}, is not a whole number`);
  }
  const packed = fields.get('scenario');
  const text = packed === null ? entry.text : await unpack(packed);
  return { name, text, variant: fields.get('variant') ?? undefined, seed };
}

export interface LessonStep {
  readonly lesson: Lesson;
  /** From 0. A link counts from 1. */
  readonly exercise: number;
}

export function writeLessonLink({ lesson, exercise }: LessonStep): string {
  return new URLSearchParams({ exercise: String(exercise + 1), lesson: lesson.name }).toString();
}

/** Undefined for a link that is not to a lesson. */
export function readLessonLink(fragment: string, lessons: readonly Lesson[]): LessonStep | undefined {
  const fields = new URLSearchParams(fragment);
  const name = fields.get('lesson');
  if (name === null) {
    return undefined;
  }
  const lesson = lessons.find((candidate) => candidate.name === name);
  if (lesson === undefined) {
    const names = lessons.map((candidate) => candidate.name);
    throw new InputError(`the link names ${quote(name)}, which is no lesson here`, suggest(name, names, 'lessons'));
  }
  const number = fields.get('exercise') ?? '1';
  const exercise = Number(number) - 1;
  if (lesson.exercises[exercise] === undefined) {
    throw new InputError(`the lesson has no exercise ${quote(number)}`, `It has 1 to ${lesson.exercises.length}.`);
  }
  return { lesson, exercise };
}
