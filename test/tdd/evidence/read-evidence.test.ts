import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readEvidence } from '../../../src/tdd/evidence/read-evidence.js';

const HEADER =
  '| Task | Test File | Layer | Safety Net | RED | GREEN | TRIANGULATE | REFACTOR |\n|---|---|---|---|---|---|---|---|\n';
const SAMPLES = [
  'accented-titles',
  'avance-enlaces',
  'chapter-marks',
  'episode-basics',
  'long-episodes',
  'running-time',
  'two-batches',
];

const sample = (name) => readFileSync(new URL(`../../fixtures/tdd/evidence/${name}.md`, import.meta.url), 'utf8');

function line({
  task = '1.1',
  file = '`test/fee.test.ts`',
  net = 'N/A (new)',
  red = '✅ Written',
  green = '✅ Passed',
  cases = '➖ Single',
} = {}) {
  return `| ${task} | ${file} | Unit | ${net} | ${red} | ${green} | ${cases} | ✅ Clean |\n`;
}

const rowWith = (cells) => readEvidence(HEADER + line(cells))[0];
const claims = (markdown) =>
  readEvidence(markdown).map(({ task, testFiles, red, green }) => [task, testFiles.join(), red, green].join(' '));

describe('an evidence table', () => {
  it.each([
    ['reordered columns', '| GREEN | Test file | RED | Task |\n|-|-|-|-|\n| ✅ | test/fee.test.ts | ✅ | 1.1 |'],
    ['no outer pipes', 'Task | Test file | RED | GREEN\n--- | --- | --- | ---\n1.1 | test/fee.test.ts | ✅ | ✅'],
    ['no line of dashes', '| Task | Test file | RED | GREEN |\n| 1.1 | test/fee.test.ts | ✅ | ✅ |'],
    [
      'a pattern of file names in a header without dashes',
      '| Task | Test file (`*.test.ts`) | RED | GREEN |\n| 1.1 | test/fee.test.ts | ✅ | ✅ |',
    ],
    [
      'decorated headers',
      '| **Task ID** | Test File(s) | 🔴 RED (test first) | 🟢 GREEN (passes) |\n|:-:|-|-|-|\n| **1.1** | test/fee.test.ts | ✅ | ✅ |',
    ],
    [
      'Spanish headers',
      '| Tarea | Archivo de prueba | Red de seguridad | Rojo | Verde |\n|-|-|-|-|-|\n| 1.1 | test/fee.test.ts | N/A | Sí | Pasó |',
    ],
    ['RED and GREEN in one column', '| Task | Test | RED → GREEN |\n|-|-|-|\n| 1.1 | test/fee.test.ts | ✅ |'],
    [
      'the file in the GREEN command',
      '| Task | RED | GREEN |\n|-|-|-|\n| 1.1 | 2 failed | `npx vitest run test/fee.test.ts` passed |',
    ],
    ['a block quote around it', (HEADER + line()).replace(/^/gm, '> ')],
    ['a code block around it', `\`\`\`markdown\n${HEADER}${line()}\`\`\``],
    ['a template in a code block beside it', `\`\`\`\n${HEADER}${line({ task: 'x' })}\`\`\`\n\n${HEADER}${line()}`],
    ['an old table in a comment', `<!--\n${HEADER}${line({ task: 'x' })}-->\n${HEADER}${line()}`],
    ['an empty comment before it', `<!---->${HEADER}${line()}`],
    ['front matter before it', `---\ntitle: Fees\n---\n${HEADER}${line()}`],
    ['empty cells beyond the last column', HEADER + line().replace('\n', ' | |')],
    ['group titles and totals', `${HEADER}| **Phase 1** | | | | | | | |\n${line()}| Total | | | | 1 | 1 | | |`],
    ['blank lines between rows', (HEADER + line()).replaceAll('\n', '\n\n')],
    ['another table right after it', `${HEADER}${line()}\n| File | Change |\n|-|-|\n| a.ts | new |`],
    ['prose with a pipe after it', `${HEADER}${line()}\nRun \`npm test | tee log\` to check.`],
    ['bare pipes in a cell', HEADER + line({ red: '✅ expected a|b|c to match' })],
    ['a lone backtick', HEADER + line({ net: 'N/A (`new)', green: '✅ `ok`' })],
  ])('is read with %s', (_form, markdown) => {
    expect(claims(markdown)).toEqual(['1.1 test/fee.test.ts claimed claimed']);
  });

  it('keeps its columns when the task holds a bare pipe', () => {
    expect(claims(HEADER + line({ task: '1.1 a || b' }))).toEqual(['1.1 a | | b test/fee.test.ts claimed claimed']);
  });

  it('keeps a pipe inside a code span in its cell', () => {
    expect(claims(HEADER + line({ task: '1.1 `a || b`' }))).toEqual(['1.1 a || b test/fee.test.ts claimed claimed']);
  });

  it.each([
    ['a number', '| 2 | | Red seen | Green seen | Refactored |', '2  claimed claimed'],
    ['a mark', '| Cap | | ✅ Red | ✅ Green | Refactored |', 'Cap  claimed claimed'],
    [
      'a test file',
      '| Cap | test/cap.test.ts | Red seen | Green seen | Refactored |',
      'Cap test/cap.test.ts claimed claimed',
    ],
  ])('tells a row that names the phases from a header by %s', (_sign, row, expected) => {
    expect(claims(`| Task | Test file | RED | GREEN | REFACTOR |\n|-|-|-|-|-|\n${row}`)).toEqual([expected]);
  });

  it.each([
    ['colours', '| Name | Red | Green | Blue |\n|-|-|-|-|\n| teal | 0 | 128 | 128 |'],
    [
      'touched files under the evidence heading',
      '## TDD Cycle Evidence\n\n| File | Change |\n|-|-|\n| test/fee.test.ts | Added |',
    ],
    [
      'an audit report',
      '### TDD Compliance\n| Check | Result | Details |\n|-|-|-|\n| RED confirmed | ✅ | GREEN too |',
    ],
    ['a safety net alone', '| Tarea | Red de seguridad |\n|-|-|\n| 1.1 | 3/3 |'],
    ['a header and no rows', HEADER],
  ])('is not found in a table of %s', (_kind, markdown) => {
    expect(claims(`${markdown}\n\n${HEADER}${line()}`)).toEqual(['1.1 test/fee.test.ts claimed claimed']);
  });

  it('lets a row refer to an earlier one', () => {
    const files = ['a.test.ts', 'b.test.ts', 'ídem', '—', 'Mismo archivo', 'same as 0', '〃'];
    const rows = readEvidence(HEADER + files.map((file, task) => line({ task, file })).join(''));
    expect(rows.map((row) => row.testFiles.join())).toEqual([
      'a.test.ts',
      'b.test.ts',
      'b.test.ts',
      '',
      'b.test.ts',
      'a.test.ts',
      'a.test.ts',
    ]);
  });

  it.each([
    [
      'only a GREEN column',
      '| Task | Test file | GREEN |\n|-|-|-|\n| 1.1 | fee.test.ts | ✅ |',
      '1.1 fee.test.ts missing claimed',
    ],
    [
      'no column for the task',
      '| Test file | RED | GREEN |\n|-|-|-|\n| fee.test.ts | ✅ | ✅ |',
      'row 1 fee.test.ts claimed claimed',
    ],
    [
      'the description first',
      '| Behaviour | # | RED | GREEN | REFACTOR |\n|-|-|-|-|-|\n| Fees &amp; &euro; | 1 | ✅ | ✅ | ✅ |',
      '1 Fees & &euro;  claimed claimed',
    ],
    [
      '"same file" and no row above',
      HEADER + line({ file: '—', red: '✅ same file', net: 'same' }),
      '1.1  claimed claimed',
    ],
  ])('gives what it can with %s', (_form, markdown, expected) => {
    expect(claims(markdown)).toEqual([expected]);
  });

  it('reads as many rows as the limit', () => {
    expect(claims(HEADER + '| | |\n'.repeat(4999) + line())).toEqual(['1.1 test/fee.test.ts claimed claimed']);
  });

  it('refuses more rows than the limit', () => {
    expect(() => readEvidence(HEADER + line().repeat(5001))).toThrow('limit of 5000 rows');
  });
});

describe('a cell', () => {
  it.each([
    ['`test/fee.test.ts:5-15`', ['test/fee.test.ts']],
    ['./test/fee.test.ts#L5', ['test/fee.test.ts']],
    ['test\\fee.test.ts', ['test/fee.test.ts']],
    ['src\\__tests__\\fee.ts', ['src/__tests__/fee.ts']],
    ['**fee.test.ts** (new)', ['fee.test.ts']],
    ['_fee.test.ts_', ['fee.test.ts']],
    ['__tests__/fee.test.tsx', ['__tests__/fee.test.tsx']],
    ['src/\\_\\_tests\\_\\_/fee.test.ts', ['src/__tests__/fee.test.ts']],
    ['[the test](../../test/fee.test.ts)', ['test/fee.test.ts']],
    ['(see fee.spec.js).', ['fee.spec.js']],
    ['`a.test.ts`<br>`b.test.ts`', ['a.test.ts', 'b.test.ts']],
    ['a.test.ts + b.test.ts, c.test.ts', ['a.test.ts', 'b.test.ts', 'c.test.ts']],
    ['`test/{fee,loan}.test.ts`', ['test/fee.test.ts', 'test/loan.test.ts']],
    ['`test/late fees/año.test.ts`', ['test/late fees/año.test.ts']],
    ['`app/(shop)/[id]/page.test.tsx`', ['app/(shop)/[id]/page.test.tsx']],
    ['`fee.test.ts > charges a late loan`', ['fee.test.ts']],
    ['fee.test.ts::charges', ['fee.test.ts']],
    ['`fee.test.ts` for `src/fee.ts`', ['fee.test.ts']],
    ['`fee.test.ts` (renamed from `fine.test.ts`)', ['fee.test.ts']],
    ['~~fine.test.ts~~ fee.test.ts', ['fee.test.ts']],
    ['`my tests/fee.test.ts`', ['my tests/fee.test.ts']],
    ['test/fee.js', ['test/fee.js']],
    ['N/A (Node.js upgrade)', []],
    ['README.md', []],
  ])('%s names the test files %j', (file, expected) => {
    expect(rowWith({ file }).testFiles).toEqual(expected);
  });

  it.each([
    ['✅ 1 FAILED, nothing was thrown', 'claimed'],
    ['✔️ written before the code', 'claimed'],
    ['import not found', 'claimed'],
    ['❌ 3 failed as expected', 'claimed'],
    ['🔴', 'claimed'],
    ['✅ Written (`expected it not to fail`)', 'claimed'],
    ['✅ Written after reading the spec', 'claimed'],
    ['✅ Written with a new source map fixture', 'claimed'],
    ['✅ Written; 2 failed, 1 already passing', 'claimed'],
    ['✅ Written: test with error code', 'claimed'],
    ['✅ Written (no retroactive discount yet)', 'claimed'],
    ['✅ 4 failed, 2 passed immediately', 'claimed'],
    ['No such export', 'claimed'],
    ['Not a function', 'claimed'],
    ['Escrita; falló', 'claimed'],
    ['✅ Written after the implementation', 'denied'],
    ['✅ Written, passed immediately', 'denied'],
    ['✅ Written (never seen failing)', 'denied'],
    ['Tests added alongside the code', 'denied'],
    ['Written after the parser was in place', 'denied'],
    ['⚠️ Partial', 'denied'],
    ['❌', 'denied'],
    ['❌ Not written', 'denied'],
    ['Not observed', 'denied'],
    ['Skipped', 'denied'],
    ['Escrito después del código', 'denied'],
    ['Yes', 'claimed'],
    ['x', 'claimed'],
    ['Done.', 'claimed'],
    ['Sí', 'claimed'],
    ['Test first', 'claimed'],
    ['Wrote the test before the code', 'claimed'],
    ['Test written, then the code', 'claimed'],
    ['Escrito antes del código', 'claimed'],
    ['Saw it fail', 'claimed'],
    ['Failed with no code before the test ran', 'claimed'],
    ['`TypeError: fee is not a function`', 'claimed'],
    ["`Cannot find module './fee'`", 'claimed'],
    ['expected 60, got 0', 'claimed'],
    ['0/3 passing', 'claimed'],
    ['0 passed, 3 failed', 'claimed'],
    ['error de compilación', 'claimed'],
    ['`e83e706`', 'claimed'],
    ['`e83e706` ✓', 'claimed'],
    ['✅ unknown currency', 'claimed'],
    ['✅ 3 failed; the rest were not run', 'claimed'],
    ['Did not compile', 'claimed'],
    ['Fails: does not pass the rate on', 'claimed'],
    ['I wrote the code before the test', 'denied'],
    ['✅ I wrote the code before the test', 'denied'],
    ['Implementation came before the tests', 'denied'],
    ['Implemented it before writing a test', 'denied'],
    ['Wrote the code first; 2 failed once I took it out', 'denied'],
    ['Code, then the test', 'denied'],
    ['Escribí el código antes que la prueba', 'denied'],
    ["I didn't write the test first", 'denied'],
    ['✅ Not TDD', 'denied'],
    ['Wrote the test last', 'denied'],
    ['Written once the code worked', 'denied'],
    ['I never saw it fail on the old code', 'denied'],
    ['Forgot to run it', 'denied'],
    ['Written but not run', 'denied'],
    ['0 failed', 'denied'],
    ['✅ Skipped', 'denied'],
    ['✅ Not run', 'denied'],
    ['banana', 'unclear'],
    ['Looks good to me', 'unclear'],
    ['See the pull request', 'unclear'],
    ['`test/fee.test.ts`', 'unclear'],
    ['Added coverage', 'unclear'],
    ['Covers the failure path', 'unclear'],
    ['Tests error handling', 'unclear'],
    ['Code written', 'unclear'],
    ['It should fail', 'unclear'],
    ['Will be written first', 'unclear'],
    ['Missing', 'unclear'],
    ['Passed', 'unclear'],
    ['✅ Passed', 'unclear'],
    ['Done by a colleague later on', 'unclear'],
    ['✅ n/a (new shape)', 'not-applicable'],
    ['✅ TODO', 'missing'],
    ['N/A (docs)', 'not-applicable'],
    ['—', 'not-applicable'],
    ['pendiente', 'missing'],
    ['', 'missing'],
  ])('%s under RED is %s', (red, expected) => {
    expect(rowWith({ red }).red).toBe(expected);
  });

  it.each([
    ['✅ 3 passed, 0 failed', 'claimed'],
    ['✅ failed once, then passed', 'claimed'],
    ['12/12', 'claimed'],
    ['0 failures', 'claimed'],
    ['No failures', 'claimed'],
    ['Pasa', 'claimed'],
    ['❌ Failing', 'denied'],
    ['2/3', 'denied'],
    ['Still fails', 'denied'],
    ['Not run', 'denied'],
    ['No pasa', 'denied'],
    ['OK', 'claimed'],
    ['Implemented', 'claimed'],
    ['`npm test` passed', 'claimed'],
    ['Added the cap: 5/5', 'claimed'],
    ['7 en verde', 'claimed'],
    ['`810fd9f`', 'claimed'],
    ["It doesn't pass", 'denied'],
    ['I never ran it', 'denied'],
    ['✅ Not run', 'denied'],
    ['0 passed', 'denied'],
    ['banana', 'unclear'],
    ['`src/fee.ts`', 'unclear'],
    ['Should pass', 'unclear'],
    ['Will now pass', 'unclear'],
    ['⏳', 'missing'],
  ])('%s under GREEN is %s', (green, expected) => {
    expect(rowWith({ green }).green).toBe(expected);
  });

  it.each([
    ['✅ 4 edge cases', { cases: 4, single: false }],
    ['3 casos', { cases: 3, single: false }],
    ['✅ 2', { cases: 2, single: false }],
    ['➖ Caso único', { cases: null, single: true }],
    ['see 1.4 cases', { cases: null, single: false }],
  ])('%s under TRIANGULATE is %j', (cases, expected) => {
    expect(rowWith({ cases }).triangulation).toEqual(expected);
  });

  it.each([
    ['✅ 5/5 before the new test', 'ran'],
    ['✅ 0/0 (new file)', 'new'],
    ['N/A (fichero nuevo)', 'new'],
    ['Yes', 'ran'],
    ['Ran the suite first', 'ran'],
    ['12 tests', 'ran'],
    ['Suite green', 'ran'],
    ["I didn't run the old tests", 'none'],
    ['✅ Skipped', 'none'],
    ['banana', 'missing'],
    ['Will run them', 'missing'],
    ['N/A', 'none'],
    ['', 'missing'],
  ])('%s under Safety Net is %s', (net, expected) => {
    expect(rowWith({ net }).safetyNet).toBe(expected);
  });
});

describe.each(SAMPLES)('the sample %s', (name) => {
  const meaning = (markdown) =>
    readEvidence(markdown).map((row) => [
      row.testFiles.join().toLowerCase(),
      row.red,
      row.green,
      row.triangulation,
      row.safetyNet,
    ]);

  it.each([
    ['a byte order mark and CRLF', (text) => `\uFEFF${text.replace(/\r?\n/g, '\r\n')}`],
    ['capitals', (text) => text.toUpperCase()],
    ['other spacing', (text) => text.replaceAll(' ', ' \u00a0\t').replace(/^/gm, '  ')],
    ['no padding', (text) => text.replace(/ *(?<!\\)\| */g, '|')],
  ])('reads the same with %s', (_form, save) => {
    expect(meaning(save(sample(name)))).toEqual(meaning(sample(name)));
  });
});

it('reads damaged tables into rows that point at lines of the text', () => {
  const debris = fc.oneof(
    fc.constantFrom('|', '`', '\n', '\\', '<!--', '```', '{', '[', '---', '✅', 'same file'),
    fc.string({ unit: 'binary' }),
  );
  const edits = fc.array(fc.tuple(fc.nat(1000), fc.nat(12), debris), { maxLength: 8 });
  const property = fc.property(fc.constantFrom(...SAMPLES.map(sample)), edits, (text, changes) => {
    const damaged = changes.reduce(
      (rest, [at, length, insert]) => rest.slice(0, at) + insert + rest.slice(at + length),
      text,
    );
    const lines = damaged.split(/\r\n|\r|\n/);
    expect(readEvidence(damaged).filter((row) => row.task === '' || !lines[row.line - 1].includes('|'))).toEqual([]);
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});
