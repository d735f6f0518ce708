import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/model/user-error.js';
import { selectWork } from '../../src/review/select-work.js';
import { discover } from '../support/discover.js';
import { makeProject } from '../support/project.js';

const [MONEY, CART, MAIL] = ['money', 'cart', 'mail'].map((name) => `packages/${name}/src/${name}.js`);
const [MONEY_TEST, CART_TEST, MAIL_TEST] = ['money', 'cart', 'mail'].map(
  (name) => `packages/${name}/test/${name}.test.js`,
);
const SOURCES = [CART, MAIL, MONEY];
const TESTS = [CART_TEST, MAIL_TEST, MONEY_TEST];
const WORKSPACE = {
  'package.json': '{ "workspaces": ["packages/*"] }',
  ...Object.fromEntries(
    ['money', 'cart', 'mail'].flatMap((name) => [
      [`packages/${name}/package.json`, `{ "name": "@shop/${name}" }`],
      [`packages/${name}/src/${name}.js`, name === 'cart' ? "import '../../money/src/money.js';" : ''],
      [`packages/${name}/test/${name}.test.js`, `import '../src/${name}.js';`],
    ]),
  ),
};

const changing = (...files) => ({ files: files.map((file) => ({ was: file, now: file })), outside: [] });

async function workFor(request, files = WORKSPACE) {
  const project = await discover(makeProject(files));
  const testFiles = project.tests.map((file) => ({ file, project: file === MAIL_TEST ? 'network' : '' }));
  const work = selectWork(request, {
    project,
    sources: project.sources.map((file) => ({ file })),
    pool: { first: { info: { testFiles } } },
  });
  const namesOf = (list) => list.map(({ file }) => file);
  return {
    sources: namesOf(work.sources),
    files: namesOf(work.files),
    checked: namesOf(work.files).filter(work.checked),
  };
}

describe('selectWork', () => {
  test.each([
    ['everything by default', {}, { sources: SOURCES, files: TESTS, checked: TESTS }],
    [
      'a package, with the tests of those that use it',
      { projects: ['@shop/money'] },
      { sources: [MONEY], files: [CART_TEST, MONEY_TEST], checked: [MONEY_TEST] },
    ],
    [
      'a package by its folder',
      { projects: ['packages/cart'] },
      { sources: [CART], files: [CART_TEST], checked: [CART_TEST] },
    ],
    [
      'the tests of a Vitest project, and all sources',
      { projects: ['network'] },
      { sources: SOURCES, files: [MAIL_TEST], checked: [MAIL_TEST] },
    ],
    [
      'a Vitest project and a package',
      { projects: ['network', '@shop/cart'] },
      { sources: SOURCES, files: [CART_TEST, MAIL_TEST], checked: [CART_TEST, MAIL_TEST] },
    ],
    [
      'the tests that a change bears on',
      { diff: changing(MONEY, CART_TEST) },
      { sources: SOURCES, files: [CART_TEST, MONEY_TEST], checked: [CART_TEST] },
    ],
    [
      'the part of a change in one package',
      { projects: ['@shop/money'], diff: changing(CART_TEST, MAIL_TEST) },
      { sources: [MONEY], files: [CART_TEST], checked: [] },
    ],
  ])('takes %s', async (_, request, work) => {
    expect(await workFor(request)).toEqual(work);
  });

  test.each([
    ['a workspace', WORKSPACE, 'Choose from: @shop/cart, @shop/mail, @shop/money, network.'],
    ['a single package', { 'test/cart.test.js': '' }, 'This project has none: leave out --project.'],
  ])('refuses an unknown name in %s', async (_, files, fix) => {
    await expect(workFor({ projects: ['till'] }, files)).rejects.toEqual(
      new UserError('There is no project or package named "till".', fix),
    );
  });
});
