import { serve } from '../../node/threads/serve.js';
import { SweepService, type SweepSetup } from './service.js';

export default serve((setup: SweepSetup) => new SweepService(setup));
