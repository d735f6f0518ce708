import { testSetup } from '../support/project.js';
import { readTestFiles } from '../../src/syntax/tests/read-test-files.js';
import { syntaxOf } from '../support/syntax.js';

/** Builds evidence whose tests are real text, read by the real reader, and whose run is as the caller says. */

export const SOURCE = 'src/till.ts';
export const TEST_FILE = 'test/till.test.ts';

const TILL = `export const price = (item: string) => 'price of ' + item;
export class Till { private drawer: string[] = []; take(coin: string) { this.drawer.push(coin); } coins(kind: string): string[] { return this.drawer; } }`;

const BODIES = {
  sound: (item) => `expect(price('${item}')).toBe('price of ${item}');`,
  weak: (item) => `expect(price('${item}')).toBeDefined();`,
  hollow: (item) => `price('${item}');`,
  private: (item) =>
    `const till = new Till(); till.take('${item}'); expect((till as any).drawer).toEqual(['${item}']);`,
  mocking: (item) =>
    `const till = new Till(); vi.spyOn(till, 'take').mockReturnValue('${item}'); expect(till.take('coin')).toBe('${item}');`,
  throwing: (item) => `expect(() => price('${item}')).toThrow('sold out');`,
  self: (item) => `expect(price('${item}')).toEqual(price('${item}'));`,
  memo: (item) => `const till = new Till(); expect(till.coins('${item}')).toBe(till.coins('${item}'));`,
  reading: (item) => `price('${item}'); expect(String(price)).toContain('price of');`,
  type: (item) => `expectTypeOf(price('${item}')).toEqualTypeOf<string>();`,
};

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** `count` tests of one kind, each with a body of its own. */
export const tests = (count, kind, rest = {}) =>
  times(count, (index) => ({
    kind,
    item: `${kind} loaf ${index}`,
    title: `prices the ${kind} loaf number ${index} by its name`,
    ...rest,
  }));

export const fn = (name, rest = {}) => ({
  id: name,
  name,
  file: SOURCE,
  line: 1,
  endLine: 1,
  span: { start: 0, end: 1 },
  isPublic: true,
  criticality: 1,
  ...rest,
});

export const site = (id, kind, rest = {}) => ({
  id,
  kind,
  file: SOURCE,
  line: 1,
  functionId: null,
  text: 'age >= 18',
  wanted: '`age` equal to 18',
  ...rest,
});

export const mutant = (id, family, status, rest = {}) => ({
  id,
  family,
  status,
  engine: 'ts-morph',
  mutator: 'edit',
  file: SOURCE,
  line: 1,
  span: { start: 0, end: 6 },
  original: 'age >= 18',
  replacement: 'age > 18',
  functionId: null,
  weight: 1,
  ...(status === 'killed' && { how: 'assertion', credited: true }),
  ...(status === 'survived' && { reason: 'not-asserted' }),
  ...rest,
});

export const mutants = (count, family, status, rest = {}) =>
  times(count, (index) =>
    mutant(`${family}-${status}-${rest.how ?? ''}${rest.file ?? ''}${index}`, family, status, rest),
  );

/** With these, the boundary and guard criteria have mutants of their own, and earn all their points. */
export const CAUGHT_ELSEWHERE = [...mutants(1, 'boundary', 'killed'), ...mutants(1, 'guard', 'killed')];

export const waiver = (target, rest = {}) => ({
  file: SOURCE,
  line: 4,
  fromLine: 5,
  toLine: 5,
  target,
  reason: 'cannot happen',
  ...rest,
});

export const failure = (kind) => ({
  kind,
  message: 'It is missing.',
  fix: 'Run npm install.',
  file: 'package.json',
  line: 1,
});

export const population = (rest = {}) => ({ logic: 0, boundary: 0, guard: 0, body: 0, other: 0, ...rest });

/** The parts of evidence that are missing when nothing ran. */
export const NOT_RUN = { run: null, independence: null };

export const change = (rest = {}) => ({
  ref: 'main',
  base: 'abc',
  lines: {},
  changedFunctions: [],
  addedFunctions: [],
  changedTests: [],
  hunks: [],
  addedStatements: [],
  passingOnOldCode: [],
  baselineGrowth: 0,
  addedWaivers: [],
  ...rest,
});

/** Reading takes most of the time, and many cases share their tests. Each caller gets a copy. */
const readBefore = new Map();

function readTests(specs) {
  const texts = { [SOURCE]: TILL };
  for (const { file, kind, item, title } of specs) {
    const up = '../'.repeat(file.split('/').length - 1);
    texts[file] ??=
      `import { expect, expectTypeOf, test, vi } from 'vitest';\nimport { price, Till } from '${up}src/till';\n`;
    texts[file] += `test('${title}', () => { ${BODIES[kind](item)} });\n`;
  }
  const key = JSON.stringify(texts);
  if (!readBefore.has(key)) readBefore.set(key, readTestFiles(syntaxOf(texts)));
  return { texts, testFiles: structuredClone(readBefore.get(key)) };
}

const reachOf = (ids = []) => ({ functions: ids, sites: ids, checkpoints: [], ranSource: true });

/** A test's `takes` lists the functions and sites that it reaches; null means that it ran without probes. `isUnread` hides which text it came from. */
export function evidenceOf({
  tests: given = tests(1, 'sound'),
  functions = [],
  sites = [],
  mutants = [],
  closest = {},
  core = [],
  inBrowser = [],
  ...rest
} = {}) {
  const specs = given.map((spec) => ({ file: TEST_FILE, state: 'passed', ...spec }));
  const { texts, testFiles } = readTests(specs);
  const sourceFiles = [...new Set([...functions, ...sites, ...mutants].map(({ file }) => file))];
  const files = testFiles.map(({ file, tests: written }) => {
    const own = specs.filter((spec) => spec.file === file);
    const ran = written.map(({ id, title, line }, index) => ({
      file,
      line,
      name: title,
      testId: own[index].isUnread ? null : id,
      state: own[index].state,
      error: own[index].error,
      reach: own[index].takes === null ? null : reachOf(own[index].takes),
    }));
    return { file, project: '', tests: ran, reach: reachOf(), loaded: sourceFiles, errors: [] };
  });
  const ratio = { covered: 1, total: 1 };
  return {
    mode: 'review',
    target: '.',
    timestamp: '2026-01-01T00:00:00.000Z',
    commit: null,
    seed: 1,
    depth: 'full',
    threshold: 70,
    strict: false,
    ruleSettings: {},
    testSetup: testSetup(),
    change: null,
    only: null,
    shard: null,
    packages: [],
    texts,
    testFiles,
    waivers: [],
    baseline: null,
    failure: null,
    sources: sourceFiles.map((file) => {
      const own = functions.filter((each) => each.file === file);
      return {
        file,
        isCore: core.includes(file),
        logic: own.length,
        functions: own,
        sites: sites.filter((each) => each.file === file),
      };
    }),
    run: {
      runners: [{ name: 'vitest', version: '4.1.0' }],
      containment: ['guard'],
      files,
      coverage: { source: 'v8', lines: ratio, branches: ratio, files: {} },
      closest,
      ...(inBrowser.length > 0 && {
        leftOut: {
          tests: [{ file: 'test/page.test.ts', how: 'in browser mode' }],
          reach: Object.fromEntries(inBrowser.map((file) => [file, 0])),
        },
      }),
    },
    independence: { findings: [], filesChecked: files.map(({ file }) => file), testsRunAlone: specs.length },
    mutants,
    population: Object.fromEntries(
      ['logic', 'boundary', 'guard', 'body', 'other'].map((family) => [
        family,
        Math.round(
          mutants
            .filter((each) => each.family === family && each.status !== 'ignored')
            .reduce((total, each) => total + each.weight, 0),
        ),
      ]),
    ),
    lostKills: [],
    leftOut: null,
    unmeasured: [],
    notices: [],
    ...rest,
  };
}

/** Adds an instability of the evidence's first test. */
export function withInstability(evidence, found) {
  const [{ file, line, name, testId }] = evidence.run.files[0].tests;
  const finding = {
    test: { file, line, name },
    testId,
    error: 'expected 1 to be 2',
    command: 'npx vitest run',
    ...found,
  };
  return { ...evidence, independence: { ...evidence.independence, findings: [finding] } };
}

/** Adds a test that ran but that the source does not show. */
export function withUnreadTest(evidence) {
  const [file, ...others] = evidence.run.files;
  const last = file.tests.at(-1);
  const unread = { ...last, name: 'prices every loaf of the table', line: last.line + 1, testId: null };
  return { ...evidence, run: { ...evidence.run, files: [{ ...file, tests: [...file.tests, unread] }, ...others] } };
}

export const idsOfTests = (evidence) => evidence.testFiles.flatMap((file) => file.tests.map(({ id }) => id));
