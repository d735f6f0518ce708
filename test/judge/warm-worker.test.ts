import { expect, test } from 'vitest';
import { evidenceOf, suite } from '../support/evidence-of.js';

/** A package that stays loaded in a warm worker. */
const installed = (code) => ({
  'node_modules/shelf/package.json': '{ "name": "shelf", "type": "module", "main": "index.js" }',
  'node_modules/shelf/index.js': code,
});

/** What blocks is judged again by real edits, which would hide what warm workers say. */
const NOTHING_BLOCKS = { 'test-architect.config.json': '{ "rules": { "uncaught-boundary-shift": "medium" } }' };

async function statusesIn(family, files, options) {
  const { mutants } = await evidenceOf({ ...NOTHING_BLOCKS, ...files }, options);
  return mutants.filter((mutant) => mutant.family === family).map(({ status }) => status);
}

const REFUSES = `let known;
export function start(options) {
  if (known === undefined) known = JSON.stringify(options);
  else if (known !== JSON.stringify(options)) throw new Error('Started with other options');
  return true;
}`;

test.for([
  ['throws', 'return start({ paid: users >= 100 });'],
  ['throws into a catch of the project', 'try { return start({ paid: users >= 100 }); } catch { return false; }'],
])('a package that refuses a second set-up and %s kills nothing', async ([, body]) => {
  const files = {
    ...installed(REFUSES),
    'src/app.js': `import { start } from 'shelf';\nexport function open(users) { ${body} }`,
    'test/app.test.js': suite({ app: 'open' }, "test('opens', () => expect(open(100)).toBe(true));"),
  };

  expect(await statusesIn('boundary', files)).toEqual(['survived']);
});

test.for([
  [
    'behind a helper',
    'const store = (name, value) => void (kept.has(name) || kept.set(name, value));\nconst tools = { store };',
    'tools.store(name, value);',
  ],
  [
    'behind a helper of another name',
    'const store = (name, value) => void (kept.has(name) || kept.set(name, value));\nconst tools = {};\ntools.stow = store;',
    'tools.stow(name, value);',
  ],
  [
    'behind two helpers',
    'const store = (name, value) => void (kept.has(name) || kept.set(name, value));\nconst pass = (name, value) => store(name, value);',
    'pass(name, value);',
  ],
  [
    'behind a helper that it also calls as it loads',
    'const store = (name, value) => void (kept.has(name) || kept.set(name, value));\nconst tools = { store };\nstore("version", 1);',
    'tools.store(name, value);',
  ],
  [
    'behind a helper without parameters',
    'let next;\nconst store = (name, value) => void (kept.has(name) || kept.set(name, value));\nconst flush = () => store(...next);',
    'next = [name, value]; flush();',
  ],
  ['by `??=`', 'const first = {};', 'kept.set(name, (first[name] ??= value));'],
])('a package that silently keeps its first value %s kills nothing', async ([, helpers, put]) => {
  const files = {
    ...installed(`const kept = new Map();
    ${helpers}
    class Shelf {
      put(name, value) { ${put} }
      take(name) { return kept.get(name); }
    }
    export default new Shelf();`),
    'src/app.js':
      "import shelf from 'shelf';\nexport function open(users) { const paid = users >= 100; shelf.put('paid', paid); return [paid, shelf.take('paid')]; }",
    'test/app.test.js': suite(
      { app: 'open' },
      "test('stores its answer', () => { const [given, kept] = open(100); expect(kept).toBe(given); });",
    ),
  };

  expect(await statusesIn('boundary', files)).toEqual(['survived']);
});

test.for([
  ['by itself', 'export function start(options) { if (!kept) kept = options; return kept; }'],
  [
    'behind a helper',
    'const tools = { keep(options) { if (!kept) kept = options; return kept; } };\nexport const start = (options) => tools.keep(options);',
  ],
  [
    'behind a helper of another name',
    'function keep(options) { if (!kept) kept = options; return kept; }\nconst tools = {};\ntools.stow = keep;\nexport const start = (options) => tools.stow(options);',
  ],
  [
    'behind a helper that it also calls as it loads',
    'kept = {};\nconst tools = { keep(name, value) { if (!kept[name]) kept[name] = value; return kept[name]; } };\ntools.keep("version", 1);\nexport const start = (options) => tools.keep("options", options);',
  ],
  [
    'behind a wrapper',
    'const wrap = (inner) => (...given) => inner(...given);\nexport const other = wrap((value) => value);\nexport const start = wrap((options) => { if (!kept) kept = options; return kept; });',
  ],
  [
    'on a property of a function',
    'function shelf() {}\nfunction first(name) { if (!shelf.kept) shelf.kept = shelf.given; return shelf.kept[name]; }\nexport function start(options) { shelf.given = options; return reader(); }\nconst reader = () => ({ paid: first("paid") });',
  ],
  [
    'on a function that it hands on',
    'function given() {}\nfunction first(name) { if (!kept) kept = { ...given }; return kept[name]; }\nexport function start(options) { Object.assign(given, options); return { get paid() { return options.read("paid"); } }; }\nexport const read = (name) => first(name);',
  ],
  [
    'for a function that is called later',
    'let given;\nfunction client(name) { if (!kept) kept = { ...given, name }; return kept; }\nexport function start(options) { given = options; return { get paid() { return client("main").paid; } }; }',
  ],
])('a package that keeps the first value beside a random one %s kills nothing', async ([, code]) => {
  const files = {
    ...installed(`let kept;\n${code}`),
    'src/app.js':
      "import * as shelf from 'shelf';\nexport function open(users) { const paid = users >= 100; return [paid, shelf.start({ paid, read: shelf.read, run: process.hrtime() }).paid]; }",
    'test/app.test.js': suite(
      { app: 'open' },
      "test('stores its answer', () => { const [given, kept] = open(100); expect(kept).toBe(given); });",
    ),
  };

  expect(await statusesIn('boundary', files)).toEqual(['survived']);
});

test.for([
  ['uses only its arguments', 'export const valuesOf = (record) => Object.values(record);'],
  [
    'wraps one that does',
    'function wrap(inner) { const outer = (...given) => { try { return inner(...given); } catch (error) { Error.captureStackTrace(error, outer); throw error; } }; return outer; }\nexport const valuesOf = wrap((record) => Object.values(record));',
  ],
  [
    'took another path as the package loaded',
    'export function valuesOf(record) { if (!record) return []; return Object.values(record); }\nvaluesOf(null);',
  ],
])('a kill needs no new process for a function of such a package that %s', async ([, code]) => {
  const steps = new Set();
  const files = {
    ...installed(`let ids;\nexport function nextId(step) { if (!ids) ids = 1; return (ids += step); }\n${code}`),
    'src/app.js': `import { nextId, valuesOf } from 'shelf';\nexport const open = (users) => [valuesOf({ paid: users >= 100, id: 0 })[0], nextId(1)];`,
    'test/app.test.js': suite({ app: 'open' }, "test('charges', () => expect(open(100)[0]).toBe(true));"),
  };

  const statuses = await statusesIn('boundary', files, { onProgress: ({ step }) => steps.add(step) });

  expect(statuses).toEqual(['killed']);
  expect(steps).toContain('mutants');
  expect(steps).not.toContain('confirm');
});

test('a package may load a file that begins with a function as it is called', async () => {
  const files = {
    'node_modules/shelf/package.json': '{ "name": "shelf" }',
    'node_modules/shelf/index.js': "exports.same = (value) => require('./same.js')(value);",
    'node_modules/shelf/same.js':
      "function same(value) { return value; }\nif (typeof window !== 'undefined') { window.same = same; }\nmodule.exports = same;",
    'src/app.js': "import shelf from 'shelf';\nexport const open = (users) => shelf.same(users >= 100);",
    'test/app.test.js': suite({ app: 'open' }, "test('charges', () => expect(open(100)).toBe(true));"),
  };
  const steps = new Set();

  expect(await statusesIn('boundary', files, { onProgress: ({ step }) => steps.add(step) })).toEqual(['killed']);
  expect(steps).not.toContain('confirm');
});

test('a package that keeps its first value hides no mutant among many that survive', async () => {
  const limits = Array(6).fill('seats >= 10');
  const files = {
    ...installed('let kept;\nexport const keep = (value) => (kept ??= value);'),
    'src/plan.js': `import { keep } from 'shelf';\nexport const plan = (seats) => [keep(seats >= 10), ${limits}];`,
    'test/plan.test.js': suite({ plan: 'plan' }, "test('is large', () => expect(plan(10)[0]).toBe(true));"),
  };

  expect(await statusesIn('boundary', files, { seed: 2 })).toEqual(['killed', ...limits.map(() => 'survived')]);
});

test.for([1, 10])('a mutant that drops a set-up is killed, though %i others each drop its only use', async (hiders) => {
  const [limits, wishes] = [10, hiders].map((count) => Array(count).fill('seats >= 10'));
  const files = {
    ...installed(
      'let hook;\nexport function on(wanted) { if (wanted) hook = Date.now; }\nexport const emit = (...wishes) => wishes.every(Boolean) && hook();',
    ),
    'src/plan.js': `import * as shelf from 'shelf';\nexport const plan = (seats) => [${limits}, shelf.on(seats >= 10), shelf.emit(${wishes})];`,
    'test/plan.test.js': suite({ plan: 'plan' }, "test('has twelve parts', () => expect(plan(10)).toHaveLength(12));"),
  };

  // With this seed the audit draws another survivor.
  const statuses = await statusesIn('boundary', files, { seed: 2 });

  expect(statuses).toEqual([...limits.map(() => 'survived'), 'killed', ...wishes.map(() => 'survived')]);
});

test.for([
  ['runs the mutant', 'expect([label(true), globalThis.unit]).toEqual([expect.toBeOneOf([undefined, "1 kg"]), "kg"])'],
  ['only loads its source', 'expect([label.length, globalThis.unit]).toEqual([1, "kg"])'],
])(
  'an edit that drops the last use of an import is killed by a test that %s and needs that import',
  async ([, check]) => {
    const files = {
      'src/units.ts': "globalThis.unit = 'kg';\nexport const weight = '1 kg';",
      'src/label.ts': "import { weight } from './units.js';\nexport function label(isShown) { return weight; }",
      'test/label.test.ts': suite({ label: 'label' }, `test('knows the unit', () => ${check});`),
    };

    expect(await statusesIn('body', files)).toEqual(['killed']);
  },
);

const SLOW_TEST = `test('knows the old', async () => {
  await new Promise((resolve) => setTimeout(resolve, 40));
  expect([areAdults(Array(10).fill(18)).length, typeof isSenior(65)]).toEqual([10, 'boolean']);
});`;

test.for([
  ['a quick file', ''],
  ['a file whose killer is repeated alone', SLOW_TEST],
])(
  'in %s, a mutant that random data catches only now and then survives, and one that it always catches is killed',
  async ([, firstTest]) => {
    const ages = Array(10).fill('ages.pop() >= 18');
    const files = {
      'src/ages.js': `export const areAdults = (ages) => [${ages}];\nexport const isSenior = (age) => age >= 65;`,
      'test/ages.test.js': suite(
        { ages: 'areAdults, isSenior' },
        'const ages = Array.from({ length: 10 }, () => 18 + Math.floor(Math.random() * 5));',
        firstTest,
        "test('knows adults', () => expect(areAdults(ages)).not.toContain(false));",
        "test('knows seniors', () => expect(isSenior(65)).toBe(true));",
      ),
    };

    expect(await statusesIn('boundary', files)).toEqual([...ages.map(() => 'survived'), 'killed']);
  },
);

test('a test that passes only on a retry is flaky, and its kills earn nothing', async () => {
  const { independence, mutants } = await evidenceOf({
    'vitest.config.js': 'export default { test: { retry: 1 } };',
    'src/ages.js': 'export const isAdult = (age) => age >= 18;',
    'test/ages.test.js': suite(
      { ages: 'isAdult' },
      'let tries = 0;',
      "test('knows adults', () => expect([isAdult(18), ++tries]).toEqual([true, 2]));",
    ),
  });

  expect(independence.findings).toMatchObject([{ kind: 'flaky', test: { name: 'knows adults' } }]);
  expect(mutants.find(({ family }) => family === 'boundary')).toMatchObject({ status: 'killed', credited: false });
});

test('a mutant whose output makes the console hook throw is killed', async () => {
  const files = {
    'vitest.config.js':
      "export default { test: { onConsoleLog(text, type, test) { if (test.name === 'keeps a name') throw new Error(text); } } };",
    'src/tag.js':
      'export function tag(name) { if (name.length > 3) report(name); return name; }\nconst report = console.warn;',
    'test/tag.test.js': suite({ tag: 'tag' }, "test('keeps a name', () => expect(tag('abc')).toBe('abc'));"),
  };

  expect(await statusesIn('boundary', files)).toEqual(['killed']);
});

test('a mutant is killed when a reporter of the project fails the run for it, and survives when it does not', async () => {
  const files = {
    'vitest.config.js': "export default { test: { reporters: ['default', './quiet.js'] } };",
    'quiet.js':
      'export default class { onUserConsoleLog() { this.isLoud = true; } onTestRunEnd() { if (this.isLoud) process.exitCode = 1; } }',
    'src/tag.js':
      'const report = console.warn;\nexport function tag(name) { if (name.length > 3) report(name); return [name, name.length < 3]; }',
    'test/tag.test.js': suite({ tag: 'tag' }, "test('keeps a name', () => expect(tag('abc')[0]).toBe('abc'));"),
  };

  expect(await statusesIn('boundary', files)).toEqual(['killed', 'survived']);
});

test('a mutant that blocks is judged by its real edit, whatever the probes say', async () => {
  const { mutants } = await evidenceOf({
    'test-architect.config.json': '{ "rules": { "uncaught-boundary-shift": "high" } }',
    'src/ages.js': 'export const isAdult = (age) => age >= 18;',
    'test/ages.test.js': suite(
      { ages: 'isAdult' },
      "test('includes its limit', () => expect([isAdult(30), String(isAdult).includes('>=')]).toEqual([true, true]));",
    ),
  });

  expect(mutants.find(({ family }) => family === 'boundary').status).toBe('killed');
});

test('verdicts that are judged again, since one of their file was overturned, show their progress', async () => {
  const events = [];
  const files = {
    ...NOTHING_BLOCKS,
    ...installed(REFUSES),
    'src/plan.js': `import { start } from 'shelf';
export const open = (users) => start({ paid: users >= 100 });
export const sizes = (n) => [n >= 1, n <= 1, n > 1, n < 1];`,
    'test/plan.test.js': suite(
      { plan: 'open, sizes' },
      "test('opens', () => expect(open(100)).toBe(true));",
      "test('sizes', () => expect(sizes(1)).toEqual([true, true, false, false]));",
    ),
  };

  await evidenceOf(files, { onProgress: (event) => events.push(event) });

  const totals = events.filter(({ step }) => step === 'confirm').map(({ total }) => total);
  expect(Math.max(...totals)).toBeGreaterThanOrEqual(4);
});

test('a shard says what becomes of a kill if its killer, which draws random numbers, proves flaky', async () => {
  const { mutants } = await evidenceOf(
    {
      'src/ages.js': 'export const isAdult = (age) => age >= 18;',
      'test/ages.test.js': suite(
        { ages: 'isAdult' },
        "test('is lucky', () => expect(isAdult(18) && Math.random() < 2).toBe(true));",
        "test('is steady', () => expect(isAdult(18)).toBe(true));",
      ),
    },
    { shard: { index: 1, total: 1 } },
  );

  expect(mutants.find(({ family }) => family === 'boundary')).toMatchObject({
    killedBy: { name: 'is lucky' },
    withoutKiller: { status: 'killed', killedBy: { name: 'is steady' } },
  });
});
