/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { linkBinaries } from '../frameworks/projects.js';
import { commit, edit, git, makeRepository } from '../support/repository.js';
import { reviewChange } from './shop.js';

const price = (from) =>
  `import { childFare } from '${from}';\nexport function ticketPrice(age) {\n  if (age >= 18) return 36;\n  return childFare(age);\n}\n`;
const fares = (fare) => `export const childFare = (age) => ${fare};\n`;
const adult = (age, head = '') =>
  `import { expect, it, vi } from 'vitest';\nimport { ticketPrice } from '../src/price.js';\n${head}it('charges an adult 36', () => {\n  expect(ticketPrice(${age})).toBe(36);\n});\n`;
const WORKSPACES = {
  'fares/package.json': '{ "name": "fares", "type": "module" }',
  'shop/package.json': '{ "type": "module" }',
};

/** The base tests the age of 18 with `from` at `age`; the change tests 30 and makes `edits`. */
function workspace(from, before, edits, save = commit) {
  const dir = makeRepository({
    ...{ ...WORKSPACES, 'shop/src/price.js': price(from), 'shop/test/price.test.js': adult(18) },
    ...before,
  });
  save(dir, { 'shop/test/price.test.js': adult(30), ...edits });
  return path.join(dir, 'shop');
}

function addSubmodule(dir, place, files) {
  git(dir, '-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', makeRepository(files), place);
}

/** A repository whose `main` has the submodule. */
function withSubmodule(files, place, inner) {
  const dir = makeRepository(files);
  addSubmodule(dir, place, inner);
  commit(dir);
  git(dir, 'branch', '--force', 'main');
  return dir;
}

/** Each gives the project's folder after a change that drops the test of 18 and gives a child `fare`. */
const CHANGES = {
  'in another workspace': (fare) =>
    workspace('../../fares/index.js', { 'fares/index.js': fares('age') }, { 'fares/index.js': fares(fare) }),
  'behind an alias of the config': (fare) => {
    const config = `import path from 'node:path';\nexport default { resolve: { alias: { '@fares': path.join(import.meta.dirname, '..', 'fares', 'child.js') } } };\n`;
    const before = { 'shop/vitest.config.js': config, 'fares/child.js': fares('age') };
    return workspace('@fares', before, { 'fares/child.js': fares(fare) });
  },
  "behind Jest's moduleNameMapper": (fare) => {
    const forJest = (text) =>
      text
        .replace(/^import .* from 'vitest';\n/m, '')
        .replace(/^import (.*) from (.*);$/gm, 'const $1 = require($2);')
        .replace(/^export ((?:function|const) (\w+)[^]*)/m, '$1module.exports = { $2 };\n');
    const jest = { moduleNameMapper: { '^@fares$': '<rootDir>/../fares/child.js' } };
    const files = {
      'package.json': '{}',
      'shop/package.json': JSON.stringify({ scripts: { test: 'jest' }, jest }),
      'shop/src/price.js': forJest(price('@fares')),
      'shop/test/price.test.js': forJest(adult(18)),
      'fares/child.js': forJest(fares('age')),
    };
    const dir = makeRepository(files, { packages: ['jest'] });
    linkBinaries(dir, ['jest']);
    commit(dir, { 'shop/test/price.test.js': forJest(adult(30)), 'fares/child.js': forJest(fares(fare)) });
    return path.join(dir, 'shop');
  },
  'in a file of another workspace that became a folder': (fare) =>
    workspace(
      '../../fares/child',
      { 'fares/child.js': fares('age') },
      { 'fares/child.js': null, 'fares/child/index.ts': fares(fare) },
    ),
  'in a file of another workspace that the test spies on, and whose move is not yet committed': (fare) => {
    const module = (own) => `export const ADULT = 18;\nexport const SENIOR = 65;\n${fares(own)}`;
    const spying = (age, from) =>
      `${adult(age, `import { childFare } from '${from}';\nvi.mock('${from}', { spy: true });\n`)}it('asks for the fare of a child', () => {\n  ticketPrice(3);\n  expect(childFare).toHaveBeenCalledWith(3);\n});\n`.replace(
        'toBe(36);',
        'toBe(36);\n  ticketPrice(2);\n  expect(childFare).toHaveBeenLastCalledWith(2);',
      );
    const [was, now] = ['../../fares/child.js', '../../fares/young.js'];
    const before = { 'fares/child.js': module('age'), 'shop/test/price.test.js': spying(18, was) };
    const edits = {
      ...{ 'fares/child.js': null, 'fares/young.js': module(fare) },
      ...{ 'shop/src/price.js': price(now), 'shop/test/price.test.js': spying(30, now) },
    };
    return workspace(was, before, edits, edit);
  },
  'in a submodule of the project': (fare) => {
    const files = { 'src/price.js': price('../fares/index.js'), 'test/price.test.js': adult(18) };
    const dir = withSubmodule(files, 'fares', { 'index.js': fares('age') });
    commit(path.join(dir, 'fares'), { 'index.js': fares(fare) });
    commit(dir, { 'test/price.test.js': adult(30) });
    return dir;
  },
  'in a new submodule beside the project': (fare) =>
    workspace(
      './child.js',
      { 'shop/src/child.js': fares('age') },
      { 'shop/src/child.js': null, 'shop/src/price.js': price('../../tariff/index.js') },
      (dir, edits) => {
        addSubmodule(dir, 'tariff', { 'index.js': fares(fare) });
        commit(dir, edits);
      },
    ),
  'that reads the data of a submodule': (fare) => {
    const child = (own) =>
      `import fs from 'node:fs';\nconst { rate } = JSON.parse(fs.readFileSync(new URL('../tariff/rate.json', import.meta.url), 'utf8'));\n${fares(own)}`;
    const files = {
      'src/price.js': price('./child.js'),
      'src/child.js': child('age'),
      'test/price.test.js': adult(18),
    };
    const dir = withSubmodule(files, 'tariff', { 'rate.json': '{ "rate": 0 }' });
    commit(path.join(dir, 'tariff'), { 'rate.json': '{ "rate": 1 }' });
    commit(dir, { 'src/child.js': child(`(${fare}) * rate`), 'test/price.test.js': adult(30) });
    return dir;
  },
  'in a folder that was a link': (fare) =>
    workspace('../../lib/index.js', { 'fares/index.js': fares('age') }, {}, (dir, edits) => {
      fs.symlinkSync('fares', path.join(dir, 'lib'));
      commit(dir);
      git(dir, 'branch', '--force', 'main');
      fs.unlinkSync(path.join(dir, 'lib'));
      commit(dir, { ...edits, 'lib/index.js': fares(fare) });
    }),
  'in a file that the review leaves out': (fare) => {
    const before = {
      'shop/test-architect.config.json': '{ "exclude": ["src/child.js"] }',
      'shop/src/child.js': fares('age'),
    };
    return workspace('./child.js', before, { 'shop/src/child.js': fares(fare) });
  },
};

async function lostBoundaries(dir) {
  const { issues, decision } = await reviewChange(dir);
  expect(decision).not.toBeNull();
  return issues.flatMap(({ rule, description }) => (rule === 'lost-kill' ? (/age > 18/.exec(description) ?? []) : []));
}

describe.each(Object.entries(CHANGES))('with new code %s', (_, change) => {
  it('an edited test loses no kill once the mutant is harmless', async () => {
    expect(await lostBoundaries(change('age * 2'))).toEqual([]);
  });

  it('an edited test loses the kill while the mutant does harm', async () => {
    expect(await lostBoundaries(change('age + 1'))).toEqual(['age > 18']);
  });
});

it('an edited test loses the kill when its checks, in a submodule, were gutted as well', async () => {
  const check = (matcher) => ({
    'index.js': `import { expect } from 'vitest';\nexport const check = (price) => expect(price).${matcher};\n`,
  });
  const shop = (fare, age) => ({
    'src/price.js': price('./child.js'),
    'src/child.js': fares(fare),
    'test/price.test.js': adult(40, `import { check } from '../checks/index.js';\n`).replace(
      'toBe(36);',
      `toBe(36);\n  check(ticketPrice(${age}));`,
    ),
  });
  const dir = withSubmodule(shop('age', 18), 'checks', check('toBe(36)'));
  commit(path.join(dir, 'checks'), check('toBeDefined()'));
  commit(dir, shop('age + 1', 30));

  expect(await lostBoundaries(dir)).toEqual(['age > 18']);
});

it.each([
  ['a file', '../../fares/index.js'],
  ['a package', 'vitest/node'],
])('an edited test loses the kill when the stand-in for %s was edited as well', async (_, from) => {
  const config = `export default { test: { alias: { '${from}': import.meta.dirname + '/../fares/canned.js' } } };\n`;
  const before = { 'shop/vitest.config.js': config, 'fares/index.js': fares('age'), 'fares/canned.js': fares('5') };

  expect(await lostBoundaries(workspace(from, before, { 'fares/canned.js': fares('36') }))).toEqual(['age > 18']);
});

it('an edited test loses the kill when a set-up beyond the project mocks a module that has moved', async () => {
  const mocking = (name) => ({
    [`fares/${name}.js`]: fares('age * 2'),
    'kit/setup.js': `import { vi } from 'vitest';\nvi.mock('../fares/${name}.js', () => ({ childFare: () => 5 }));\n`,
    'shop/src/price.js': price(`../../fares/${name}.js`),
    'shop/vitest.config.js': "export default { test: { setupFiles: ['../kit/setup.js'] } };\n",
  });

  const dir = workspace('', mocking('child'), { 'fares/child.js': null, ...mocking('young') });

  expect(await lostBoundaries(dir)).toEqual(['age > 18']);
});
