// Small projects for each framework other than Vitest, as CommonJS.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { makeProject, REPO } from '../support/project.js';

export const FRAMEWORKS = {
  jest: { script: 'jest', packages: ['jest'], head: '', equal: (a, b) => `expect(${a}).toBe(${b});` },
  mocha: {
    script: 'mocha',
    packages: ['mocha', 'chai'],
    head: "const { expect } = require('chai');\n",
    equal: (a, b) => `expect(${a}).to.equal(${b});`,
  },
  node: {
    script: 'node --test',
    packages: [],
    head: "const assert = require('node:assert/strict'); const { describe, it } = require('node:test');\n",
    equal: (a, b) => `assert.equal(${a}, ${b});`,
  },
};
export const NAMES = Object.keys(FRAMEWORKS);

/** `tests` maps each title to the statements of its body. */
export function testFile(name, imports, tests) {
  const bodies = Object.entries(tests).map(([title, body]) => `it('${title}', () => {\n  ${body}\n});\n`);
  return [`${FRAMEWORKS[name].head}${imports}\n`, ...bodies].join('\n');
}

export function projectOn(
  name,
  files,
  { script = FRAMEWORKS[name].script, packages = FRAMEWORKS[name].packages } = {},
) {
  const manifest = JSON.stringify({ private: true, scripts: { test: script } });
  const dir = makeProject(
    { 'package.json': manifest, '.gitignore': 'node_modules\nreports\n', ...files },
    { packages },
  );
  linkBinaries(dir, packages);
  return dir;
}

export function linkBinaries(dir, packages) {
  fs.mkdirSync(path.join(dir, 'node_modules/.bin'), { recursive: true });
  for (const name of packages.filter((each) => /^(jest|mocha|tsx)$/.test(each))) {
    const { bin } = JSON.parse(fs.readFileSync(path.join(REPO, 'node_modules', name, 'package.json'), 'utf8'));
    fs.symlinkSync(path.join('..', name, bin[name] ?? bin), path.join(dir, 'node_modules/.bin', name));
  }
}

/** Runs a command that a report offers, as a user would. */
export const shell = (dir, command) => execa(command, { cwd: dir, shell: true, reject: false, all: true });

export const NO_STRYKER = { 'stryker.conf.json': '{ "mutate": ["nothing"] }' };
export const AGES = `function isAdult(age) { return age >= 18; }
function isSenior(age) { return age > 64; }
module.exports = { isAdult, isSenior };
`;

/** Tests the boundary on line 1, and only reaches the one on line 2. */
export function agesTest(name, source = '../src/ages.js') {
  const { equal } = FRAMEWORKS[name];
  return testFile(name, `const { isAdult, isSenior } = require('${source}');`, {
    'takes eighteen for adult': equal('isAdult(18)', true),
    'takes thirty for not senior': equal('isSenior(30)', false),
  });
}
