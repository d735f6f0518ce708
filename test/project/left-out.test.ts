import { expect, test } from 'vitest';
import { discover } from '../support/discover.js';
import { makeProject } from '../support/project.js';
import { manifestOf } from '../support/scripts.js';

const API = {
  'api/src/fee.js': 'export const fee = (days) => days * 2;',
  'api/src/fee.spec.js': "import { fee } from './fee.js';\ntest('doubles', () => expect(fee(1)).toBe(2));",
  'web/page.test.js': "import 'vitest';",
  'web/old.test.js': "import 'vitest';",
};
const WORKSPACE = { 'package.json': manifestOf({}, { workspaces: ['api'] }) };

test.each([
  ['a target of Nx', { 'nx.json': '{}', 'api/project.json': '{ "targets": { "test": {} } }' }, true],
  ['a config of Jest', { ...WORKSPACE, 'api/package.json': '{}', 'api/jest.config.js': '' }, true],
  ['a script of another name', { ...WORKSPACE, 'api/package.json': manifestOf({ 'test:unit': 'jest' }) }, true],
  ['a second runner', { 'package.json': manifestOf({ test: 'vitest run && npm run api', api: 'jest api' }) }, true],
  ['nothing to run it', { ...WORKSPACE, 'api/package.json': '{}' }, false],
])('whether a test that Vitest does not run is left out, given %s', async (_, files, isLeftOut) => {
  const vitest = { testFiles: [{ file: 'web/page.test.js', project: '' }] };
  const { leftOutTests } = await discover(makeProject({ ...API, ...files }), { vitest });
  expect(leftOutTests).toMatchObject(isLeftOut ? [{ file: 'api/src/fee.spec.js', sources: ['api/src/fee.js'] }] : []);
});

test('a test of types in a package that is passed over stands only for the functions that it names', async () => {
  const files = {
    'package.json': '{ "workspaces": ["types"] }',
    'src/fee.ts': 'export const fee = (grams: number) => grams;',
    'test/fee.test.ts': "import '../src/fee.js';",
    'types/package.json': '{ "name": "types", "scripts": { "test": "tsc" } }',
    'types/tests/fee.spec-d.ts': "import { fee } from '../../src/fee.js';\nit('takes grams', () => fee(1));",
  };
  const vitest = { testFiles: [{ file: 'test/fee.test.ts', project: '' }] };
  const { leftOutTests } = await discover(makeProject(files), { vitest });
  expect(leftOutTests).toMatchObject([{ file: 'types/tests/fee.spec-d.ts', names: expect.arrayContaining(['fee']) }]);
});
