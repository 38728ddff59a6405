/** In the order in which data flows. A folder imports only from src/ and from those before it, types included. */
const LAYERS = 'input engine trace scenario world verdict plugins systems run experiments views cli'.split(' ');

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) =>
      rule('one-way', { path: `^sim/${layer}/` }, { path: `^sim/(${LAYERS.slice(index + 1).join('|')}|index|vitest)` }),
    ),
    rule('every-folder-is-a-layer', { path: `^sim/(?!(${LAYERS.join('|')})/)[^/]+/` }, {}),
    rule('the-core-imports-only-itself', { path: '^src/' }, { pathNot: '^src/' }),
    rule(
      'checks-judge-from-outside',
      { path: '^sim/verdict/' },
      { path: '^sim/world/|^src/(manager|worker|policies)/' },
    ),
    rule('node-only-from-node', { path: '^sim/(?!cli/).*/', pathNot: '/node/' }, { path: '^sim/.*/node/' }),
    rule('browser-only-from-browser', { pathNot: '/browser/' }, { path: '^sim/.*/browser/' }),
    rule('no-case-by-name', { path: '^sim/(?!cli/)' }, { path: '^scenarios/(?!parts)' }),
    rule('resolvable', {}, { path: '^\\.', couldNotResolve: true }),
  ],
  options: { parser: 'swc', doNotFollow: { path: 'node_modules' } },
};
