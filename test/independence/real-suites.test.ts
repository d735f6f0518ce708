import { expect, test } from 'vitest';
import { evidenceOf, suite } from '../support/evidence-of.js';

const SIZE = { 'src/size.js': 'export const size = (list) => list.length;' };
const club = (...lines) => suite({ size: 'size' }, 'const members = [];', ...lines);
const joins = (name) => `test('${name} joins', () => { members.push(1); expect(size([1])).toBe(1); });`;
const holds = (title, matcher) => `test('${title}', () => expect(size(members)).${matcher});`;

async function findingsIn(files) {
  const { independence } = await evidenceOf({ ...SIZE, ...files });
  return independence.findings.map(({ kind, relation, test, other }) => [test.name, relation ?? kind, other?.name]);
}

test.for([
  ['sound tests give no finding', [joins('Ann'), joins('Bob')], []],
  [
    'a test that another breaks is named with it',
    [holds('is empty', 'toBe(0)'), holds('is small', 'toBeLessThan(9)'), joins('Ann')],
    [['is empty', 'breaks', 'Ann joins']],
  ],
  [
    'a test that needs another is named with it',
    [holds('is small', 'toBeLessThan(9)'), joins('Ann'), holds('has one', 'toBe(1)')],
    [
      ['has one', 'fails-alone', undefined],
      ['has one', 'needs', 'Ann joins'],
    ],
  ],
  [
    'no single test is blamed when it takes two to break one',
    [holds('has room', 'toBeLessThan(2)'), joins('Ann'), joins('Bob')],
    [['has room', 'breaks', undefined]],
  ],
  [
    'no single test is named when one needs two',
    [joins('Ann'), joins('Bob'), holds('has two', 'toBe(2)')],
    [
      ['has two', 'fails-alone', undefined],
      ['has two', 'needs', undefined],
    ],
  ],
  [
    'a test that fails in every order is not blamed on the order',
    [joins('Ann'), holds('is huge', 'toBe(99)')],
    [['is huge', 'always-fails', undefined]],
  ],
  [
    'a test that fails every other run is flaky',
    [
      joins('Ann'),
      `test('takes turns', () => {
        const turns = process.env.TMPDIR + '/turns';
        fs.appendFileSync(turns, 'x');
        expect(size(fs.readFileSync(turns)) % 2).toBe(1);
      });`,
    ],
    [['takes turns', 'flaky', undefined]],
  ],
])('%s', async ([, lines, expected]) => {
  expect(await findingsIn({ 'test/club.test.js': club(...lines) })).toEqual(expected);
});

test.for([
  ['breaks', 0],
  ['needs', 1],
])('a file that %s another through what it writes is named with it', async ([relation, expectedSize]) => {
  const findings = await findingsIn({
    'members.txt': '',
    'test/a.test.js': club(
      "test('signs', () => { fs.writeFileSync('members.txt', 'A'); expect(size('A')).toBe(1); });",
    ),
    'test/b.test.js': club(`test('counts', () => expect(size(fs.readFileSync('members.txt'))).toBe(${expectedSize}));`),
  });

  expect(findings).toEqual([['counts', relation, 'signs']]);
});

/** Two files that each expect the folder to be empty, and put a file into it. */
async function reviewWriters(folder) {
  const steps = new Set();
  const writer = suite(
    { size: 'size' },
    `test('starts empty', () => {
      const folder = ${folder};
      fs.mkdirSync(folder, { recursive: true });
      expect(size(fs.readdirSync(folder))).toBe(0);
      fs.writeFileSync(folder + '/list.txt', 'Ann');
    });`,
  );
  const { independence } = await evidenceOf(
    { ...SIZE, 'test/club.test.js': writer, 'test/team.test.js': writer },
    { onProgress: ({ step }) => steps.add(step) },
  );
  return { findings: independence.findings, ranTogether: steps.has('independence') };
}

test('files that write only into temp folders of their own are not run together', async () => {
  expect(await reviewWriters("fs.mkdtempSync(process.env.TMPDIR + '/club-')")).toEqual({
    findings: [],
    ranTogether: false,
  });
});

test.for([
  ['write into one whose name looks drawn', "process.env.TMPDIR + '/club-shared'"],
  ['list the temp folder', '(fs.readdirSync(process.env.TMPDIR), own)'],
  // The move may fail, since the temp folder can be another file system.
  ['try to move a file of the project there', "(fs.rename('package.json', own + '/moved', () => {}), own + '/empty')"],
])('files with such folders are run together when they %s', async ([, folder]) => {
  const { ranTogether } = await reviewWriters(`((own) => ${folder})(fs.mkdtempSync(process.env.TMPDIR + '/club-'))`);

  expect(ranTogether).toBe(true);
});
