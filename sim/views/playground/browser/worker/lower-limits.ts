// The schemas read the limits as they load, so the worker imports this before anything else.
import { LIMITS } from '../../../../input/limits.js';
import { LOWERED_LIMITS } from '../../limits.js';

Object.assign(LIMITS, LOWERED_LIMITS);
