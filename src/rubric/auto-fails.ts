import type { AutoFailId } from '../model/finding.js';

export interface AutoFailInfo {
  id: AutoFailId;
  title: string;
  /** When it triggers, for `explain`. */
  about: string;
}

export const AUTO_FAILS: AutoFailInfo[] = [
  {
    id: 'AF-001',
    title: 'Core functionality has no tests',
    about:
      'There are no tests, effective tests run under half of the public functions, ' +
      'or no test reaches a file that is configured as `core` or holds a tenth of the logic.',
  },
  {
    id: 'AF-002',
    title: 'Tests pass regardless of implementation correctness',
    about:
      '30% of the tests are ineffective (at least 3, or all), or assertions catch under a quarter of 40 or more reached mutants ' +
      'and effective tests notice under half of them in any way.',
  },
  {
    id: 'AF-003',
    title: 'Tests are coupled to implementation details',
    about: '20% of the tests, and at least 3, read private members or mock their own subject.',
  },
  {
    id: 'AF-004',
    title: 'Non-deterministic (flaky) tests detected',
    about:
      'A test passed and failed with the same code and order, and did so again on a recheck. A timeout under load is only a warning.',
  },
  {
    id: 'AF-005',
    title: 'Shared state causing test interference',
    about: 'The result of a test depends on the order of the tests, and that was shown twice.',
  },
  {
    id: 'AF-006',
    title: 'Error paths completely untested',
    about: 'The code has 3 or more error sites, no test reaches one, and no test asserts an error value.',
  },
];
