import type { CommandModule } from 'yargs';
import { exampleLines } from '../flags/examples.js';
import { refuseSweeps } from '../flags/one-run.js';
import { type CommonArguments, type FolderArguments, nonEmpty, withFolder } from '../flags/options.js';
import { printJson, printLines, printNote } from '../printing/terminal.js';

interface ExplainArguments extends FolderArguments {
  readonly task: string;
}

async function explain({ dir, task, json }: ExplainArguments): Promise<void> {
  const [{ readStory }, { storyReport }] = await Promise.all([
    import('../../views/explain/node/read-story.js'),
    import('../../views/explain/story.js'),
  ]);
  await refuseSweeps([dir]);
  const story = readStory(dir, task, printNote);
  if (json) {
    printJson(story);
  } else {
    printLines(storyReport(story));
  }
}

const EXAMPLES = exampleLines([
  'Why did this task never finish?',
  'run stuck-task-loop --out loop',
  'explain loop --task sum-5-1',
]);

export const explainCommand: CommandModule<CommonArguments, ExplainArguments> = {
  command: 'explain <dir>',
  describe: "Tell one task's story, belief beside truth",
  builder: (yargs) =>
    withFolder(yargs)
      .option('task', {
        type: 'string',
        demandOption: true,
        requiresArg: true,
        coerce: nonEmpty('--task'),
        describe: "The task's id, as in tasks.csv or a finding",
      })
      .example(EXAMPLES),
  handler: explain,
};
