import { serve } from '../../node/threads/serve.js';
import { openData, runnerFor } from './open-search.js';
import type { SearchSetup } from './service.js';
import { SearchService } from './service.js';

export default serve(
  ({ request, plan }: SearchSetup) => new SearchService(plan, runnerFor(openData(request, plan.document), request)),
);
