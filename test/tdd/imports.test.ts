import { expect, it } from 'vitest';
import { importsOf } from '../../src/project/imports/graph.js';
import { subjectsOf, testCodeOf } from '../../src/tdd/imports.js';
import { syntaxOf } from '../support/syntax.js';
import { TEST } from './support.js';

const { project } = syntaxOf({
  [TEST]: "import 'vitest';\nimport './loans.js';\nimport '../src/index.js';",
  'test/loans.ts': "import './dates.js';\nimport '../src/loan.js';",
  'test/dates.ts': "import './loans.js';",
  'src/index.ts': "export * from './fee.js';\nexport { z } from 'zod';\nexport * from '../test/dates.js';",
  'src/fee.ts': "import './rates.js';",
  'src/rates.ts': '',
  'src/loan.ts': '',
});

it.each([
  [TEST, ['test/loans.ts', 'src/index.ts']],
  ['src/gone.ts', []],
])('lists the project files that %s imports', (file, expected) => {
  expect(importsOf(project, file)).toEqual(expected);
});

it('takes a test and all its helpers for test code', () => {
  expect(testCodeOf(project, TEST)).toEqual([TEST, 'test/loans.ts', 'test/dates.ts']);
});

it('follows helpers and barrels to the subjects of a test, and goes no deeper', () => {
  expect(subjectsOf(project, TEST).toSorted()).toEqual(['src/fee.ts', 'src/index.ts', 'src/loan.ts']);
});
