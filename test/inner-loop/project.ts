import { projectOn } from '../frameworks/projects.js';
import { makeProject } from '../support/project.js';
import { commit, git } from '../support/repository.js';

export const RUNNERS = ['vitest', 'jest'];

const AGES = 'function isAdult(age) {\n  return age >= 18;\n}\nfunction isSenior(age) {\n  return age > 64;\n}\n';
export const SENIOR_TEST =
  "test('takes sixty-four for not senior', () => {\n  expect(isSenior(64)).toBe(false);\n});\n";

/** A committed project that tests the boundary on line 2 of `src/ages.js`, and only reaches the one on line 5. */
export function agesProject(runner, more = {}) {
  const isJest = runner === 'jest';
  const exported = (names) => (isJest ? `module.exports = { ${names} };\n` : `export { ${names} };\n`);
  const imported = (names, from) =>
    isJest
      ? `const { ${names} } = require('${from}');\n`
      : `import { expect, test } from 'vitest';\nimport { ${names} } from '${from}';\n`;
  const files = {
    '.gitignore': 'node_modules\nreports\n',
    'src/ages.js': AGES + exported('isAdult, isSenior'),
    'src/fee.js': `const fee = (days) => days * 3;\n${exported('fee')}`,
    'test/ages.test.js': `${imported('isAdult, isSenior', '../src/ages.js')}
test('takes eighteen for adult, and seventeen for not', () => {
  expect([isAdult(18), isAdult(17)]).toEqual([true, false]);
});
test('takes seventy for senior, and thirty for not', () => {
  expect([isSenior(70), isSenior(30)]).toEqual([true, false]);
});
`,
    'test/fee.test.js': `${imported('fee', '../src/fee.js')}test('charges three a day', () => {\n  expect(fee(2)).toBe(6);\n});\n`,
    ...more,
  };
  const dir = isJest ? projectOn('jest', files) : makeProject(files);
  git(dir, 'init', '--quiet');
  commit(dir);
  return dir;
}
