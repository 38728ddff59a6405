// Runs only if the manager's process has died without clearing up. See `WorkingFolder`.
import { clearUp, removeFolder } from './clear-up.js';

const [workingFolder, stagedFolder] = process.argv.slice(2);
clearUp(workingFolder as string);
if (stagedFolder !== undefined) {
  removeFolder(stagedFolder);
}
