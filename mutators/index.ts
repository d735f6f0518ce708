import type { Mutator } from '../src/model/project.js';
import { emptyBody } from './empty-body.js';
import { narrowRegex } from './narrow-regex.js';
import { negateComparison } from './negate-comparison.js';
import { negateCondition } from './negate-condition.js';
import { removeAssertion } from './remove-assertion.js';
import { removeGuard } from './remove-guard.js';
import { removeStatement } from './remove-statement.js';
import { shiftBoundary } from './shift-boundary.js';
import { swapAndOr } from './swap-and-or.js';
import { unwrapCall } from './unwrap-call.js';

export const MUTATORS: Mutator[] = [
  negateCondition,
  negateComparison,
  swapAndOr,
  shiftBoundary,
  removeGuard,
  removeAssertion,
  emptyBody,
];

/** Edits like those of real bug fixes, which Stryker does not make. `quick` leaves them out, as it does Stryker's. */
export const FINER_MUTATORS: Mutator[] = [removeStatement, unwrapCall, narrowRegex];
