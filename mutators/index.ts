import type { Mutator } from '../src/model/project.js';
import { emptyBody } from './empty-body.js';
import { negateComparison } from './negate-comparison.js';
import { negateCondition } from './negate-condition.js';
import { removeAssertion } from './remove-assertion.js';
import { removeGuard } from './remove-guard.js';
import { shiftBoundary } from './shift-boundary.js';
import { swapAndOr } from './swap-and-or.js';

export const MUTATORS: Mutator[] = [
  negateCondition,
  negateComparison,
  swapAndOr,
  shiftBoundary,
  removeGuard,
  removeAssertion,
  emptyBody,
];
