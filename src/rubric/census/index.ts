import type { CriterionId } from '../../model/finding.js';
import type { Part } from '../part.js';
import type { Census } from './census.js';
import { mutants, publicFunctions, sites } from './of-code.js';
import { allTests, effectiveTests, reorderedFiles, testFiles, testsRunAlone } from './of-tests.js';

/** What each criterion's rate is a share of. */
export const CENSUS: Record<CriterionId, (part: Part) => Census> = {
  public_functions_tested: publicFunctions,
  edge_cases_tested: (part) => sites(part, 'edge'),
  error_conditions_tested: (part) => sites(part, 'error'),
  boundary_values_tested: (part) => sites(part, 'boundary'),
  no_trivial_tests: allTests,
  behavior_not_implementation: allTests,
  single_purpose: effectiveTests,
  descriptive_names: effectiveTests,
  aaa_pattern: effectiveTests,
  no_order_dependency: reorderedFiles,
  no_shared_mutable_state: testFiles,
  isolation: testsRunAlone,
  proper_scoping: testFiles,
  catch_logic_inversions: (part) => mutants(part, 'logic'),
  catch_boundary_errors: (part) => mutants(part, 'boundary'),
  catch_removed_validation: (part) => mutants(part, 'guard'),
  no_magic_values: effectiveTests,
  meaningful_test_data: effectiveTests,
  appropriate_dry: effectiveTests,
};
