import type { Mutator } from '../src/model/project.js';
import { dropAwait } from './drop-await.js';
import { dropEntry } from './drop-entry.js';
import { dropFallback } from './drop-fallback.js';
import { dropOperand } from './drop-operand.js';
import { emptyBody } from './empty-body.js';
import { forceTernary } from './force-ternary.js';
import { loosenPresence } from './loosen-presence.js';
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
export const FINER_MUTATORS: Mutator[] = [
  dropOperand,
  forceTernary,
  dropFallback,
  dropEntry,
  removeStatement,
  unwrapCall,
  narrowRegex,
  loosenPresence,
  dropAwait,
];
