/** @module-tag slow */
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { AGES, issuesOf, reviewOf, triggered } from './review-of.js';

const HEAD =
  "import fs from 'node:fs';\nimport { expect, test } from 'vitest';\nimport { isAdult } from '../src/ages.js';\n";
const projectWith = (tests, more = {}) =>
  makeProject({
    'src/ages.js': AGES,
    ...Object.fromEntries(Object.entries(tests).map(([name, text]) => [`test/${name}.test.js`, HEAD + text])),
    ...more,
  });

/** Runs a printed command as its reader would, and returns what it says of the tests. */
async function reproduce(dir, command) {
  const { stdout } = await execa(command.replaceAll('npx vitest', 'node node_modules/vitest/vitest.mjs'), {
    cwd: dir,
    shell: true,
    reject: false,
    env: { NO_COLOR: '1' },
  });
  return stdout.match(/Tests +(.*)/g).at(-1);
}

const POLLUTER =
  'test(\'a child "signs" up (age < 18)\', () => { ages.push(9); expect(isAdult(ages.at(-1))).toBe(false); });\n';
const VICTIM = "test('every member is adult', () => { expect(ages.every(isAdult)).toBe(true); });\n";
const BYSTANDERS = [20, 30, 40]
  .map((age) => `test('${age} is adult', () => { expect(isAdult(${age})).toBe(true); });\n`)
  .join('');

test('an order failure is reduced to two tests and a command that shows it', async () => {
  const dir = projectWith({ club: `const ages = [18];\n${VICTIM}${BYSTANDERS}${POLLUTER}` });
  const [issue] = issuesOf(await reviewOf(dir, ['--depth', 'quick']), 'order-dependent-test');
  expect(issue.description).toContain('a child "signs" up');
  expect(await reproduce(dir, issue.command)).toMatch(/1 failed \| 1 passed \| 3 skipped/);
});

test('a test that is red only because of one above it is order-dependent, not failing', { tags: 'slow' }, async () => {
  const report = await reviewOf(projectWith({ club: `const ages = [18];\n${POLLUTER}${BYSTANDERS}${VICTIM}` }), [
    '--depth',
    'quick',
  ]);
  expect(issuesOf(report, 'order-dependent-test').map(({ description }) => description)).toEqual([
    expect.stringContaining('a child "signs" up'),
  ]);
  expect(triggered(report)).toContain('AF-005');
});

test('a file that spoils a shared file for another is named with it', { tags: 'slow' }, async () => {
  const dir = projectWith(
    {
      reader:
        "test('the stored age is adult', () => { expect(isAdult(Number(fs.readFileSync('age.txt')))).toBe(true); });",
      writer:
        "test('a stored child is not adult', () => { fs.writeFileSync('age.txt', '9'); expect(isAdult(Number(fs.readFileSync('age.txt')))).toBe(false); });",
    },
    { 'age.txt': '18' },
  );
  const [issue] = issuesOf(await reviewOf(dir, ['--depth', 'quick']), 'order-dependent-test');
  expect(`${issue.file_path} ${issue.description}`).toMatch(
    /reader\.test\.js.*writer\.test\.js|writer\.test\.js.*reader\.test\.js/s,
  );
  expect(await reproduce(dir, issue.command)).toMatch(/1 failed/);
});

test('files that share a process are found to share a global', { tags: 'slow' }, async () => {
  const dir = projectWith(
    {
      reader: "test('the default age is adult', () => { expect(isAdult(globalThis.age ?? 18)).toBe(true); });",
      writer: "test('a set age is used', () => { globalThis.age = 9; expect(isAdult(globalThis.age)).toBe(false); });",
    },
    { 'vitest.config.mjs': 'export default { test: { isolate: false } };' },
  );
  expect(triggered(await reviewOf(dir, ['--depth', 'quick']))).toContain('AF-005');
});

test('a test that fails every other run is flaky, with the shared file as its likely cause', async () => {
  const counter = '`${process.env.TMPDIR}/runs`';
  const dir = projectWith({
    club: `test('an odd run is adult', () => { fs.appendFileSync(${counter}, '.'); expect(isAdult(17 + (fs.statSync(${counter}).size % 2))).toBe(true); });`,
  });
  const report = await reviewOf(dir, ['--depth', 'quick']);
  expect(issuesOf(report, 'flaky-test').map(({ description, fix }) => description + fix)).toEqual([
    expect.stringMatching(/shared file/),
  ]);
  expect(report.mutations.filter(({ status }) => status === 'killed')).toEqual([]);
});

test('a test on a fixed port is never run twice at once', async () => {
  const dir = projectWith({
    door: `import net from 'node:net';
test('the door opens for an adult', async () => {
  const server = net.createServer();
  await new Promise((resolve, reject) => server.on('error', reject).listen(${20_000 + (process.pid % 10_000)}, '127.0.0.1', resolve));
  await new Promise((resolve) => setTimeout(resolve, 200));
  await new Promise((resolve) => server.close(resolve));
  expect([isAdult(18), isAdult(30)]).toHaveLength(2);
});`,
  });
  const { mutations } = await reviewOf(dir, ['--workers', '2']);
  expect(new Set(mutations.filter(({ line_number }) => line_number === 1).map(({ status }) => status))).toEqual(
    new Set(['survived']),
  );
});

test.for([
  ['a global', 'globalThis.age'],
  ['a built-in prototype', 'Array.prototype.age'],
])('a test that needs what another left in %s is order-dependent', { tags: 'slow' }, async ([, place]) => {
  const setter = `test('the age is noted', () => { ${place} = 18; expect(isAdult(${place})).toBe(true); });\n`;
  const dir = projectWith({
    club: `${setter}test('the noted age is adult', () => { expect(isAdult(${place})).toBe(true); });`,
  });
  expect(
    issuesOf(await reviewOf(dir, ['--depth', 'quick']), 'order-dependent-test').map(({ description }) => description),
  ).toEqual([expect.stringContaining('the age is noted')]);
});

test('a hook that needs an earlier test makes its tests order-dependent', { tags: 'slow' }, async () => {
  const dir = projectWith({
    club: `import { beforeAll, describe } from 'vitest';
let member;
test('a member joins', () => { member = { age: 18 }; expect(isAdult(member.age)).toBe(true); });
describe('a year later', () => {
  beforeAll(() => { member.age += 1; });
  test('the member is still adult', () => { expect(isAdult(member.age)).toBe(true); });
});`,
  });
  expect(triggered(await reviewOf(dir, ['--depth', 'quick']))).toContain('AF-005');
});
