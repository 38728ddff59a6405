// What earlier versions saved must open. See docs/stored-files.md.
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clustersim, ROOT, scratchFolder } from './support/cli.js';

const FIXTURES = join(ROOT, 'test/data/formats');
const SETS = readdirSync(FIXTURES);

/** For each constant in the source that holds a format's version, the fixture that has that format. */
const FIXTURE_OF = {
  SCENARIO_VERSION: 'scenario.yaml',
  SWEEP_FILE_VERSION: 'sweep.yaml',
  OPTIONS_FILE_VERSION: 'options.yaml',
  RESULT_FORMAT_VERSION: 'run/summary.json',
  TRACE_FORMAT_VERSION: 'run/trace.jsonl',
  CHECKSUMS_FORMAT_VERSION: 'run/checksums.json',
  RECORDING_FORMAT_VERSION: 'live/manager.jsonl',
  SWEEP_FORMAT_VERSION: 'sweep/manifest.json',
  PLAN_FORMAT_VERSION: 'plan/plan.json',
  INDEX_FORMAT_VERSION: 'figures/figures.json',
  CORPUS_FORMAT_VERSION: 'corpus.json',
  SHARD_FORMAT_VERSION: 'search-shard/explore-shard.json',
};

/** Output that no command reads again, and formats that are not files of a result. */
const WITHOUT_FIXTURE = /^(CALIBRATION|CLAIM|DIFF|PERFETTO|REPORT|STORY)_FORMAT_VERSION$|^(LINK|PROTOCOL)_VERSION$/;

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile());
}

function versionIn(path) {
  return existsSync(path) && Number(readFileSync(path, 'utf8').match(/(?:^version|"formatVersion"): ?(\d+)/m)?.[1]);
}

test('every version of every stored format has a fixture', () => {
  const source = filesIn(join(ROOT, 'sim'))
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  const constants = [...source.matchAll(/const (\w+_VERSION)\b[^=]*= '?(\d+)/g)].filter(
    ([, name]) => !WITHOUT_FIXTURE.test(name),
  );
  expect(constants.map(([, name]) => name).sort()).toEqual(Object.keys(FIXTURE_OF).sort());
  for (const [, name, latest] of constants) {
    const kept = SETS.map((set) => versionIn(join(FIXTURES, set, FIXTURE_OF[name])));
    for (let version = 1; version <= Number(latest); version++) {
      expect(kept, `${name}: add a set with "npm run fixtures -- NAME"`).toContain(version);
    }
  }
});

test('every JSON file among the fixtures has a version, and no file has an absolute path', () => {
  for (const path of filesIn(FIXTURES)) {
    const text = readFileSync(path, 'utf8');
    expect(text, path).not.toMatch(/[" ]\/\w+\//);
    if (/(?<!\.vl)\.jsonl?$/.test(path)) {
      expect(text, path).toMatch(/"(formatVersion|version)": ?\d+,/);
    }
  }
});

test('a file of options opens', () => {
  const words = ['plan', 'v1/scenario.yaml', '--options', 'v1-options/options.yaml', '--goal', 'makespanSeconds<60'];
  const { status, stdout, stderr } = clustersim([...words, '--jobs', '1', '--json'], { cwd: FIXTURES });
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).points.map(({ price }) => price)).toEqual([0, 10, 20]);
});

/** A set that has no scenario holds only a format that came later than the rest. */
const WHOLE_SETS = SETS.filter((set) => existsSync(join(FIXTURES, set, 'scenario.yaml')));

describe.for(WHOLE_SETS)('the fixtures %s, in another folder, locale and time zone', (set) => {
  function open(command) {
    const cwd = join(scratchFolder(), 'saved wörk 日本');
    cpSync(join(FIXTURES, set), cwd, { recursive: true });
    const env = { LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Kathmandu' };
    return { cwd, ...clustersim(command.split(' '), { cwd, env }) };
  }

  test.for([
    ['run scenario.yaml --json', /"done": 2/],
    ['run run/scenario.json --out run --json', /"done": 2/],
    ['sweep sweep.yaml --jobs 1', /makespanSeconds/],
    ['explain run --task b', /DONE/],
    ['diff run run --json', /"same": true/],
    ['export run --format taskvine', /TASK 2 DONE/],
    ['export run --format swf', /MaxProcs: 4/],
    ['export analysis --format perfetto', /traceEvents/],
    ['export run --format vega-lite --chart timeline --out figures', /timeline/],
    ['report run live', /report.html/],
    ['report plan', /report.html/],
    ['export sweep --format vega-lite --out charts', /makespanSeconds/],
    ['sweep sweep --metric tasksDone', /tasksDone/],
    ['sweep plan', /makespanSeconds/],
    ['export plan --format vega-lite --out charts', /plan/],
    ['merge sweep --out merged', /makespanSeconds/],
    ['explore scenario.yaml --set name=small --corpus corpus.json --seeds 3..4 --jobs 1', /2 from the saved corpus/],
    ['merge search-shard --out merged', /2 runs/],
  ])('open with %s', ([command, output]) => {
    const { status, stdout, stderr } = open(command);
    expect([status, stdout], stderr).toEqual([0, expect.stringMatching(output)]);
    expect(stderr).not.toMatch(/changed|damaged|does not load/);
  });

  test.for(['run', 'analysis', 'live', 'sweep --jobs 1'])('replay %s, as the work of another version', (folder) => {
    const { status, stdout, stderr } = open(`replay ${folder} --json`);
    expect(stderr).toBe('');
    const { same, sameVersion } = JSON.parse(stdout);
    expect([status, sameVersion]).toEqual([same ? 0 : 1, false]);
  });
});
