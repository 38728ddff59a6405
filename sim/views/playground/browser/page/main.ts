import type { Catalog } from '../../catalog.js';
import { byId } from './dom.js';
import { Playground } from './playground.js';

function embedded<Data>(id: string): Data {
  return JSON.parse(byId(id).textContent ?? '') as Data;
}

const catalog = embedded<Catalog>('catalog');
const playground = new Playground(catalog, embedded<string>('worker-source'));

byId('version').textContent = catalog.version;
byId('licences').textContent = embedded<string>('licence-texts');
// In one column, an open editor would push the results off the screen.
byId<HTMLDetailsElement>('scenario').open = matchMedia('(min-width: 60rem)').matches;

byId('run').addEventListener('click', () => playground.rerun());
byId('reset').addEventListener('click', () => playground.reset());
byId('download').addEventListener('click', () => playground.download());
byId('share').addEventListener('click', () => playground.copyLink());
addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) {
    playground.rerun();
  }
});
addEventListener('hashchange', () => playground.openLink(location.hash.slice(1)));
void playground.openLink(location.hash.slice(1));
