import { evidenceOf, fn, mutants, tests } from '../rubric/evidence.js';

/** The evidence of a suite with nothing to mend. */
export const soundEvidence = (fields = {}) =>
  evidenceOf({ functions: [fn('price')], tests: tests(1, 'sound', { takes: ['price'] }), ...fields });

export const unjudgedEvidence = () =>
  soundEvidence({ mutants: mutants(1, 'logic', 'not-measured', { note: 'The worker died.' }) });
