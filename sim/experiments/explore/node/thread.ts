import { openRequest } from '../../../run/node/scenario-request.js';
import { serve } from '../../node/threads/serve.js';
import { runnerFor, SearchService, type SearchSetup } from './service.js';

export default serve(({ request, plan }: SearchSetup) => new SearchService(plan, runnerFor(openRequest(request))));
