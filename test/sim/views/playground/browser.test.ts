import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulate } from 'clustersim';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { writeLink } from '../../../../sim/views/playground/link.js';
import { readCatalog } from '../../../../sim/views/playground/node/read-catalog.js';
import { describeInBrowser, sidewaysOverflow } from '../../../support/browser.js';
import { ROOT } from '../../../support/cli.js';
import { digestInNode, writtenPage } from './page.js';
import { digestInShell } from './shell.js';

const { entries, lessons } = readCatalog();
const SMALL = 'excluded-everywhere';
const SMALL_TEXT = entries.find(({ name }) => name === SMALL).text;
const RELEASED_LINKS = JSON.parse(readFileSync(join(ROOT, 'test/data/released-links.json'), 'utf8'));

const textsOf = (page, selector) => page.locator(selector).allTextContents();
const editorText = async (page) => (await textsOf(page, '.cm-line')).join('\n');

async function settled(page) {
  await page.waitForSelector('[data-state=done]', { timeout: 120_000 });
  return { verdicts: await textsOf(page, '#panes .verdict'), digests: await textsOf(page, '.digest') };
}

/** Replaces the whole text, and runs it at once. */
async function rewrite(page, text) {
  await page.focus('.cm-content');
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText(text);
  await page.keyboard.press('Control+Enter');
}

async function follow(page, link) {
  await page.evaluate(
    (fragment) =>
      new Promise((resolve) => {
        delete document.body.dataset.state;
        addEventListener('hashchange', () => resolve(), { once: true });
        location.hash = fragment;
      }),
    link,
  );
}

async function tabTo(page, selector) {
  for (let presses = 0; presses < 60; presses++) {
    if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) {
      return;
    }
    await page.keyboard.press('Tab');
  }
  expect.fail(`Tab never reaches ${selector}`);
}

async function activate(page, selector) {
  await page.waitForSelector(`${selector}:not(:disabled)`, { timeout: 120_000 });
  await tabTo(page, selector);
  await page.keyboard.press('Enter');
}

/** Runs in the page. */
function smallTargets() {
  const controls = [...document.querySelectorAll('button, select, input, textarea, summary, a')];
  return controls
    .filter((control) => control.checkVisibility() && Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map(({ outerHTML }) => outerHTML);
}

/** Runs in the page. The texts whose contrast with what lies behind them is below WCAG's 4.5, and the page's ground. */
function faintTexts() {
  const luminance = (colour) => {
    const [red, green, blue] = colour
      .match(/[\d.]+/g)
      .map((level) => Math.exp(2.4 * Math.log((level / 255 + 0.055) / 1.055)));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const groundOf = (holder) => {
    const colour = getComputedStyle(holder).backgroundColor;
    return colour.startsWith('rgba') ? groundOf(holder.parentElement ?? holder.getRootNode().host) : luminance(colour);
  };
  const holders = [document.body, document.getElementById('editor').shadowRoot]
    .flatMap((root) => [...root.querySelectorAll('*')])
    .filter((holder) => holder.checkVisibility({ visibilityProperty: true }) && !holder.disabled)
    .filter((holder) => [...holder.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));
  const faint = holders.filter((holder) => {
    const levels = [luminance(getComputedStyle(holder).color), groundOf(holder)];
    return (Math.max(...levels) + 0.05) / (Math.min(...levels) + 0.05) < 4.5;
  });
  return { faint: faint.map(({ outerHTML }) => outerHTML), isDark: groundOf(document.body) < 0.5 };
}

describeInBrowser('the playground', (openFile) => {
  const site = writtenPage();
  const open = (link, options) => openFile(site.file, { hash: `#${link}`, reducedMotion: 'reduce', ...options });

  it('plays the task loop beside its fix, by keyboard alone', async () => {
    const page = await open('', { reducedMotion: 'no-preference' });
    expect((await settled(page)).verdicts).toEqual(['livelock', 'ok']);
    await page.waitForFunction(() => document.getElementById('scrubber').valueAsNumber > 3);
    await page.focus('#play');
    await page.keyboard.press('Space');
    await tabTo(page, '#scrubber');
    await page.keyboard.press('Home');
    expect(await textsOf(page, '#play, #clock')).toEqual(['Play', '0.000000 s']);
    const [faulty, fixed] = await Promise.all([0, 1].map((run) => page.locator('.pane').nth(run).boundingBox()));
    expect([fixed.y, fixed.x > faulty.x]).toEqual([faulty.y, true]);
    expect(await page.textContent('#fix')).toBe(entries.find(({ isFirst }) => isFirst).fix);
    expect((await textsOf(page, '#workbench dfn'))[0]).toBe('descriptor');
    const terms = await textsOf(page, 'dfn');
    expect(terms).toEqual([...new Set(terms)]);

    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    expect(await textsOf(page, '.worker:has(.gauge.full) .head b')).toEqual(['node1', '64/64']);
    expect(await page.locator('.wire.transfer').count()).toBeGreaterThan(0);
    while ((await page.textContent('.way-back')) === '') {
      await page.keyboard.press('Enter');
    }
    await page.keyboard.press('Shift+Tab');
    const states = [];
    while (!/2 times/.test(await page.textContent('.way-back'))) {
      await page.keyboard.press('Space');
      states.push(await page.textContent('.state[aria-current=true]'));
    }
    expect(states.slice(-2)).toEqual(['RUNNING', 'READY']);
    expect(await textsOf(page, '.belief > .files .coming.at-odds.followed')).toContain('sum-4-3.out');
    expect(await textsOf(page, '.truth > .files .absent.at-odds.followed')).toContain('sum-4-3.out');

    await tabTo(page, '#task');
    await page.keyboard.insertText('sum-5-2');
    await page.keyboard.press('Enter');
    await page.waitForSelector('.followed-task .name:text("sum-5-2")');
    await tabTo(page, '#story-card summary');
    await page.keyboard.press('Enter');
    await page.waitForSelector('#stories[aria-busy=false]');
    expect(await textsOf(page, '.story > p')).toEqual(Array(2).fill(expect.stringContaining('sum-5-2')));
  });

  it('loses no edit to a slider, a change of case, Reset, a link or a reload', async () => {
    const page = await open(`case=${SMALL}`);
    expect((await settled(page)).verdicts).toEqual(['stall', 'ok']);
    const typed = `${SMALL_TEXT}# mine`;
    await page.focus('.cm-content');
    await page.keyboard.press('Control+End');
    await page.keyboard.type('# mine');
    await page.getByLabel('Workers').fill('3');
    expect(await editorText(page)).toBe(typed.replace('count: 2', 'count: 3'));
    await page.click('#undo');
    expect(await editorText(page)).toBe(typed);

    await page.selectOption('#case', 'repeated-release');
    await page.selectOption('#case', SMALL);
    expect(await editorText(page)).toBe(typed);
    await page.click('#reset');
    expect(await editorText(page)).toBe(SMALL_TEXT);
    await page.focus('.cm-content');
    await page.keyboard.press('Control+z');
    expect(await editorText(page)).toBe(typed);

    // With no timer firing, the address cannot have caught up.
    await page.evaluate(() => Object.assign(window, { setTimeout: () => 0 }));
    await page.keyboard.press('Control+End');
    await page.keyboard.type('!');
    await page.reload();
    expect(await editorText(page)).toBe(`${typed}!`);

    await follow(page, `seed=4&case=${SMALL}`);
    await settled(page);
    expect(await editorText(page)).toBe(SMALL_TEXT);
    await page.click('#drafts-card summary');
    await page.click('#drafts >> text=Open');
    expect(await editorText(page)).toBe(`${typed}!`);
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    expect(readFileSync(await download.path(), 'utf8')).toBe(`${typed}!`);

    expect(await page.isVisible('#storage-error')).toBe(false);
    await page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException('full', 'QuotaExceededError');
      };
    });
    await page.getByLabel('Workers').fill('4');
    await page.selectOption('#case', 'repeated-release');
    await page.selectOption('#case', SMALL);
    expect([await page.isVisible('#storage-error'), await page.getByLabel('Workers').inputValue()]).toEqual([
      true,
      '4',
    ]);
  });

  it('marks each slip below its line, runs a typed value as it is, and shows a command that works', async () => {
    const page = await open(`case=${SMALL}`);
    await settled(page);
    expect(digestInShell(await page.textContent('.command'))).toBe(await page.textContent('.digest'));
    const overriding = SMALL_TEXT.replace('  fixed:', '  fixed:\n    scheduler: { retry: { maxFailures: 5 } }');
    for (const [text, line, hint] of [
      [SMALL_TEXT.replace('name: executor', 'name: "executor'), '"executor', 'End the text with "'],
      [SMALL_TEXT.replace('variants:', 'variant:'), 'variant:', 'Did you mean "variants"?'],
      [SMALL_TEXT.replace('count: 9', 'count:9'), 'count:9', '"count: 9"'],
      [SMALL_TEXT.replace('done: 10', 'dnoe: 10'), 'dnoe', 'In the variant "fixed"'],
      [overriding.replace('maxFailures: 3', 'maxFailures: 4'), 'maxFailures: 4', 'on line 21'],
    ]) {
      await rewrite(page, text);
      await page.waitForSelector('#go-to-remark');
      expect(await textsOf(page, '.cm-line[class*=marked]')).toEqual([expect.stringContaining(line)]);
      expect(await textsOf(page, '.remark')).toEqual([expect.stringContaining(hint)]);
      const [marked, remark] = await Promise.all(
        ['[class*=marked]', '.remark'].map((one) => page.locator(one).boundingBox()),
      );
      expect(remark.y).toBeCloseTo(marked.y + marked.height, 0);
    }

    await rewrite(page, SMALL_TEXT.replace('count: 2', 'count: 11'));
    await page.click('#next-seed');
    const { digests } = await settled(page);
    expect(digests[0]).toBe(digestInNode(SMALL, { seed: 2, set: ['cluster.workers.0.count=11'] }));
    expect([await page.getByLabel('Workers').inputValue(), await textsOf(page, '.remark')]).toEqual(['11', []]);
    expect(await page.textContent('#slider-0-note')).toContain('1 to 6');
    expect(digestInShell(await page.textContent('.command >> nth=1'))).toBe(digests[1]);

    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    expect(simulate(parse(readFileSync(await download.path(), 'utf8'))).digest).toBe(digests[0]);

    const shared = new URL(page.url()).hash.slice(1);
    await follow(page, 'v=1&seed=1&scenario=eJxL');
    await page.waitForSelector('#refusal :text("The link is damaged")');
    await page.click('#reset');
    await settled(page);
    await follow(page, shared);
    expect((await settled(page)).digests).toEqual(digests);
  });

  it('opens the links of the released version whole, refuses too much, and stops a long run', async () => {
    const page = await open('case=none');
    for (const { link, name, variant, seed, text } of RELEASED_LINKS) {
      await follow(page, link);
      const { digests } = await settled(page);
      expect([await page.inputValue('#case'), await page.inputValue('#seed')]).toEqual([name, String(seed)]);
      if (text === undefined) {
        expect(digests).toContain(digestInNode(name, { variant, seed }));
      } else {
        expect(await textsOf(page, '.command')).toContain(
          `npx clustersim run - --variant ${variant} --seed ${seed} <<'END'\n${text}END`,
        );
      }
    }

    const bag = (count) =>
      `version: 1\ncluster: { workers: [{ count: 100 }] }\nscheduler: { retry: { maxFailures: 100 } }\nworkload: [{ bag: { count: ${count}, duration: 1, fails: 50 } }]`;
    await rewrite(page, bag(40_000_000));
    await page.click('#go-to-remark:text("line 4")');
    expect(await page.textContent('.remark')).toContain('200,000');

    await rewrite(page, bag(200_000));
    await page.waitForSelector('#progress-text:text("of 200,000 tasks have ended")');
    await page.click('#stop');
    expect(await page.textContent('#status')).toBe('Stopped.');
    await rewrite(page, bag(3));
    expect((await settled(page)).verdicts).toEqual(['ok']);
  });

  it("takes a student through every lesson by keyboard, and shows each answer's figures before it is revealed", async () => {
    const page = await open('case=none');
    await activate(page, '#to-lessons');
    const exercises = lessons.flatMap((lesson) => lesson.exercises);
    expect(lessons).toHaveLength(3);
    for (const exercise of exercises) {
      await page.waitForSelector(`#exercise-title:text-is("${exercise.title}")`);
      expect([await page.isVisible('#answer'), await page.isEnabled('#reveal')]).toEqual([false, false]);
      await tabTo(page, '#prediction');
      await page.keyboard.insertText(exercise.title);
      await page.keyboard.press('Control+Enter');
      await activate(page, '#reveal');
      const shown = (await textsOf(page, '#exercise :is(th, td), .finding li')).join(' ');
      const claims = await textsOf(page, '#answer strong');
      expect(claims).not.toEqual([]);
      expect(claims.filter((claim) => !shown.includes(claim.replace(/\s+/g, ' ')))).toEqual([]);
      if (exercise !== exercises.at(-1)) {
        await activate(page, '#next-exercise');
      }
    }
    await follow(page, `lesson=${lessons[0].name}`);
    expect(await page.inputValue('#prediction')).toBe(exercises[0].title);
  });

  it('fits 320 px with targets of 44 px, in light and dark, and shows markup as text', async () => {
    const name = '</script><img src=x onerror=alert(1)>';
    const text = JSON.stringify({
      version: 1,
      name,
      description: name,
      cluster: { workers: [{ name }] },
      workload: [
        { files: [{ name: `${name}.in`, size: 1 }] },
        { tasks: [{ id: name, duration: 5, inputs: `${name}.in` }] },
      ],
      faults: [{ kind: 'crash', worker: 'all', at: 1 }],
      defaultVariant: name,
      variants: { [name]: {}, other: {} },
    });
    const page = await open('case=none', { viewport: { width: 320, height: 640 } });
    const check = async () => {
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme });
        expect(await page.evaluate(faintTexts)).toEqual({ faint: [], isDark: colorScheme === 'dark' });
      }
      expect([await page.evaluate(smallTargets), await sidewaysOverflow(page)]).toEqual([[], 0]);
    };
    await follow(page, await writeLink({ name: 'bag', text }, {}));
    expect((await settled(page)).verdicts).toEqual(['blocked']);
    await page.focus('#step');
    await page.$$eval('main details', (all) => all.map((details) => Object.assign(details, { open: true })));
    await page.waitForSelector('#stories[aria-busy=false]', { timeout: 120_000 });
    await page.waitForSelector('#figures[aria-busy=false] img');
    for (const selector of [
      '#description',
      '#variant',
      '#status',
      '.worker .name',
      '.captions',
      '#verdicts',
      '#stories',
    ]) {
      expect(await page.textContent(selector)).toContain(name);
    }
    expect(await page.locator('img:not([src^="blob:"])').count()).toBe(0);
    await check();

    await follow(page, 'exercise=1&lesson=backfilling');
    await page.click('#run-exercise');
    await page.click('#reveal');
    await check();
  });
});
