import { failingTest, noTests, suiteWillNotRun } from './broken-suite.js';
import { passesWithoutChange, unnoticedChange, untestedChange } from './change.js';
import { failsAlone, flakyTest, orderDependentTest, slowTest } from './independence.js';
import type { EvidenceRule } from './rule.js';
import {
  lostKill,
  uncaughtBoundaryShift,
  uncaughtGuardRemoval,
  uncaughtInversion,
  uncaughtMutant,
  uncheckedFunction,
} from './uncaught-mutants.js';
import { unreachedCoreFile, untestedFunction } from './untested-code.js';
import { untestedBoundary, untestedEdgeCase, untestedErrorPath } from './untested-sites.js';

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
  untestedChange,
  unnoticedChange,
  passesWithoutChange,
];
