import type { Catalog } from '../../catalog.js';
import { readLessonLink } from '../../link.js';
import { byId, onPress } from './dom.js';
import { Workbench } from './editor/workbench.js';
import { Classroom } from './lessons/classroom.js';
import { Runner } from './results/runner.js';
import { WorkerClient } from './results/worker-client.js';
import { explainTerms } from './terms.js';

function embedded<Data>(id: string): Data {
  return JSON.parse(byId(id).textContent ?? '') as Data;
}

const catalog = embedded<Catalog>('catalog');
const runner = new Runner(new WorkerClient(embedded<string>('worker-source'), catalog.profiles));
const workbench = new Workbench(catalog, runner);
const classroom = new Classroom(catalog, runner, (name) => returnToCases(name));

function enter(part: 'cases' | 'lessons'): void {
  document.body.dataset.part = part;
  byId('workbench').hidden = part !== 'cases';
  for (const id of ['lesson', 'exercise']) {
    byId(id).hidden = part !== 'lessons';
  }
  for (const name of ['cases', 'lessons']) {
    byId(`to-${name}`).setAttribute('aria-current', String(name === part));
  }
}

function returnToCases(name?: string): void {
  if (byId('workbench').hidden) {
    history.pushState(null, '', '#');
    enter('cases');
    workbench.resume(name);
  }
}

async function openAddress(): Promise<void> {
  const fragment = location.hash.slice(1);
  workbench.leave();
  try {
    const step = readLessonLink(fragment, catalog.lessons);
    enter(step === undefined ? 'cases' : 'lessons');
    await (step === undefined ? workbench.openLink(fragment) : classroom.open(step));
  } catch (thrown) {
    enter('cases');
    runner.refuse(thrown);
  }
}

byId('version').textContent = catalog.version;
byId('licences').textContent = embedded<string>('licence-texts');
// In one column, these would push the results off the screen.
for (const id of ['settings', 'scenario']) {
  byId<HTMLDetailsElement>(id).open = matchMedia('(min-width: 60rem)').matches;
}
onPress('to-cases', () => returnToCases());
onPress('to-lessons', () => classroom.resume());
addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) {
    byId(byId('workbench').hidden ? 'run-exercise' : 'run').click();
  }
});
addEventListener('toggle', explainTerms, { capture: true });
addEventListener('hashchange', openAddress);
void openAddress();
