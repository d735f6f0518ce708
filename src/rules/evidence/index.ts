import { failingTest } from './failing-test.js';
import { failsAlone } from './fails-alone.js';
import { flakyTest } from './flaky-test.js';
import { lostKill } from './lost-kill.js';
import { noTests } from './no-tests.js';
import { orderDependentTest } from './order-dependent-test.js';
import type { EvidenceRule } from './rule.js';
import { slowTest } from './slow-test.js';
import { suiteWillNotRun } from './suite-will-not-run.js';
import { uncaughtBoundaryShift } from './uncaught-boundary-shift.js';
import { uncaughtGuardRemoval } from './uncaught-guard-removal.js';
import { uncaughtInversion } from './uncaught-inversion.js';
import { uncaughtMutant } from './uncaught-mutant.js';
import { uncheckedFunction } from './unchecked-function.js';
import { unreachedCoreFile } from './unreached-core-file.js';
import { untestedBoundary } from './untested-boundary.js';
import { untestedEdgeCase } from './untested-edge-case.js';
import { untestedErrorPath } from './untested-error-path.js';
import { untestedFunction } from './untested-function.js';

/** The rules that read what the runs showed. */
export const RUN_RULES: EvidenceRule[] = [
  noTests,
  suiteWillNotRun,
  failingTest,
  flakyTest,
  slowTest,
  orderDependentTest,
  failsAlone,
  unreachedCoreFile,
  untestedFunction,
  uncheckedFunction,
  untestedEdgeCase,
  untestedErrorPath,
  untestedBoundary,
  uncaughtInversion,
  uncaughtBoundaryShift,
  uncaughtGuardRemoval,
  uncaughtMutant,
  lostKill,
];
