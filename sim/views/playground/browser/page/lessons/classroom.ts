import type { Catalog, CatalogEntry } from '../../../catalog.js';
import { mainRun, runsToCompare } from '../../../lessons/experiment-runs.js';
import type { Exercise, Lesson, Sweep } from '../../../lessons/lesson.js';
import { runsOfSeed } from '../../../lessons/seed-runs.js';
import type { SweepTables } from '../../../lessons/sweep-table.js';
import { type LessonStep, writeLessonLink } from '../../../link.js';
import { button, byId, element, onPress, tableView } from '../dom.js';
import { type LabelledOutcome, measurementTable } from '../results/result-view.js';
import type { Runner } from '../results/runner.js';
import { Stored } from '../stored.js';
import { explainTerms } from '../terms.js';
import { proseView } from './prose.js';

function goTo(step: LessonStep): void {
  location.hash = writeLessonLink(step);
}

/** Takes a student through a lesson's exercises: predict, run, reveal. */
export class Classroom {
  private readonly list: HTMLSelectElement = byId('lesson-list');
  private readonly prediction: HTMLTextAreaElement = byId('prediction');
  private readonly reveal: HTMLButtonElement = byId('reveal');
  /** By the exercise's link. */
  private readonly predictions: Stored<Readonly<Record<string, string>>> = new Stored(
    'localStorage',
    'clustersim-predictions-1',
    {},
  );
  private step: LessonStep;

  constructor(
    private readonly catalog: Catalog,
    private readonly runner: Runner,
    openInEditor: (name: string) => void,
  ) {
    const { lessons } = catalog;
    this.step = { lesson: lessons[0] as Lesson, exercise: 0 };
    this.list.append(...lessons.map(({ name, title }) => element('option', { value: name }, title)));
    this.list.addEventListener('change', () =>
      goTo({ lesson: lessons[this.list.selectedIndex] as Lesson, exercise: 0 }),
    );
    this.prediction.addEventListener('input', () =>
      this.predictions.set({ ...this.predictions.get(), [writeLessonLink(this.step)]: this.prediction.value }),
    );
    onPress('edit-exercise', () => openInEditor(this.entry.name));
    onPress('run-exercise', () => {
      runner.startAfresh();
      void runner.attempt(() => this.run());
    });
    onPress('watch', () => runner.player.playFromStart());
    onPress('reveal', () => {
      this.showAnswer(true);
      byId('answer').focus();
    });
    onPress('next-exercise', () => goTo(this.nextStep() ?? this.step));
  }

  resume(): void {
    goTo(this.step);
  }

  open(step: LessonStep): void {
    const wasInExercise = byId('exercise').contains(document.activeElement);
    const isNewLesson = step.lesson !== this.step.lesson;
    this.step = step;
    this.runner.startAfresh();
    this.runner.halt('waiting', '');
    const { lesson } = step;
    const { title, question, answer, experiment } = this.exercise;
    this.list.value = lesson.name;
    byId('introduction').replaceChildren(
      ...lesson.introduction.map((block) => element('div', { 'data-terms': '' }, proseView(block))),
    );
    byId('exercise-list').replaceChildren(
      'Exercise',
      ...lesson.exercises.map((_, exercise) => {
        const made = button(String(exercise + 1), () => goTo({ lesson, exercise }));
        made.setAttribute('aria-current', String(exercise === step.exercise));
        return made;
      }),
    );
    byId('exercise-title').textContent = title;
    byId('question').replaceChildren(...question.map(proseView));
    byId('exercise-scenario').textContent = this.entry.text;
    byId('exercise-command').textContent = experiment.command;
    byId('sweep').replaceChildren();
    byId('measures').replaceChildren();
    byId('watch').hidden = true;
    byId('answer').replaceChildren(...answer.map(proseView));
    byId('next-exercise').textContent = this.nextStep()?.lesson === lesson ? 'Next exercise' : 'Next lesson';
    this.prediction.value = this.predictions.get()[writeLessonLink(step)] ?? '';
    this.reveal.disabled = true;
    this.showAnswer(false);
    if (wasInExercise) {
      (isNewLesson ? this.list : byId('exercise-title')).focus();
    }
  }

  private get exercise(): Exercise {
    return this.step.lesson.exercises[this.step.exercise] as Exercise;
  }

  private get entry(): CatalogEntry {
    return this.catalog.entries.find(({ name }) => name === this.exercise.experiment.name) as CatalogEntry;
  }

  private nextStep(): LessonStep | undefined {
    const steps = this.catalog.lessons.flatMap((lesson) =>
      lesson.exercises.map((_, exercise) => ({ lesson, exercise })),
    );
    return steps[
      steps.findIndex(({ lesson, exercise }) => lesson === this.step.lesson && exercise === this.step.exercise) + 1
    ];
  }

  private showAnswer(isShown: boolean): void {
    this.reveal.hidden = isShown;
    byId('answer').hidden = !isShown;
    byId('next-exercise').hidden = !isShown || this.nextStep() === undefined;
    explainTerms();
  }

  private async run(): Promise<void> {
    const { experiment, measures } = this.exercise;
    const { sweep } = experiment;
    if (sweep !== undefined) {
      this.showSweep(sweep, await this.runner.client.ask('sweep', { base: mainRun(experiment, this.entry), sweep }));
    }
    const outcomes = await (sweep === undefined
      ? this.runner.show(runsToCompare(experiment, this.entry))
      : this.watchSeed(sweep, sweep.seeds[0] as number));
    // One seed's figures would only muddle the means of many.
    if ((sweep?.seeds.length ?? 1) === 1) {
      const wanted = ['Verdict', 'Starts', ...measures];
      byId('measures').replaceChildren(measurementTable(outcomes, (title) => wanted.includes(title)));
    }
    byId('watch').hidden = false;
    this.reveal.disabled = false;
    explainTerms();
  }

  private watchSeed(sweep: Sweep, seed: number): Promise<readonly LabelledOutcome[]> {
    return this.runner.show(runsOfSeed(mainRun(this.exercise.experiment, this.entry), sweep, seed));
  }

  private showSweep(sweep: Sweep, { summaries, bySeed }: SweepTables): void {
    const tables = summaries.flatMap(({ title, header, rows }) => [
      element('h4', {}, title),
      tableView(title, header, rows),
    ]);
    const seeds = element(
      'select',
      { id: 'watched-seed' },
      ...sweep.seeds.map((seed) => element('option', {}, String(seed))),
    );
    seeds.addEventListener('change', () => this.runner.attempt(() => this.watchSeed(sweep, Number(seeds.value))));
    const eachSeed = [
      element('details', {}, element('summary', {}, bySeed.title), tableView(bySeed.title, bySeed.header, bySeed.rows)),
      element('div', { class: 'row' }, element('label', { for: 'watched-seed' }, 'Below, watch seed'), seeds),
    ];
    byId('sweep').replaceChildren(
      element('div', { 'data-terms': '' }, ...tables),
      ...(sweep.seeds.length > 1 ? eachSeed : []),
    );
  }
}
