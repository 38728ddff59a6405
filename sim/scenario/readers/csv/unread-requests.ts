import type { Role, Title } from './titles.js';

/** What a title may speak of, and the roles that would give it. The first that matches decides. */
const RESOURCES: readonly (readonly [words: RegExp, roles: readonly Role[]])[] = [
  [/gpu/, ['gpus', 'gpusPerNode']],
  [/\b(?:alloc|req)?[gt]res\b/, ['tres', 'gpusPerNode']],
  [/mem(?:ory)?(?:[kmgt]i?b)?\b|\bmem(?!b|o\b)|\bram\b/, ['memory', 'memoryPerCore', 'memoryPerNode']],
  [/\b(?:[nv]?cpus?|n?cores?)\b/, ['cores', 'coresPerNode']],
  [/nodes\b|\bnode (?:cnt|n|qty|req\w*)\b|\b(?:n|num|plan|req\w*) node\b/, ['nodes']],
];
const NO_REQUEST =
  /used|usage|util|peak|rss|time|hours|seconds|energy|power|eff|freq|(?:user|system|total) ?cpu\b|\b(?:use|max|min|avg|ave|average|mean|pct|percent|load|temp|model)\b/;
const REQUEST = /\b(?:req|plan|limit)(?!.*(?:time|hours|freq))/;

/** The role that a title seems to have, if it looks like a request for something that no chosen column gives. */
export function unreadRequest({ text, tellsOfUse }: Title, chosen: ReadonlyMap<Role, unknown>): Role | undefined {
  const words = text.replace(/(?<=[a-z])(?=[A-Z])|[^\p{L}]+/gu, ' ').toLowerCase();
  const [, roles = []] = RESOURCES.find(([pattern]) => pattern.test(words)) ?? [];
  const isOfUse = (tellsOfUse || NO_REQUEST.test(words)) && !REQUEST.test(words);
  return isOfUse || roles.some((role) => chosen.has(role)) ? undefined : roles[0];
}
