import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { review } from '../../dist/src/index.js';
import { decide } from '../../dist/src/rubric/decide.js';
import { openLoop } from '../../dist/src/watch/loop.js';
import { CLI, read, writeFiles } from '../support/project.js';
import { edit } from '../support/repository.js';
import { agesProject, RUNNERS, SENIOR_TEST } from './project.js';

/** `script` gives the command a terminal. `until` resolves to what has been printed since it was last called. */
function watchInTerminal(dir) {
  const command = `'${process.execPath}' '${CLI}' --watch --depth quick --workers 1`;
  const child = execa('script', ['-qefc', command, '/dev/null'], { cwd: dir, reject: false, stdin: 'pipe' });
  onTestFinished(() => void child.kill());
  let screen = '';
  child.stdout.on('data', (chunk) => (screen += chunk));
  const until = async (pattern) => {
    await expect.poll(() => stripVTControlCharacters(screen), { timeout: 120_000 }).toMatch(pattern);
    const printed = stripVTControlCharacters(screen);
    screen = '';
    return printed;
  };
  return { until, interrupt: () => (child.stdin.write('\x03'), child) };
}

function loopOn(dir) {
  const options = { depth: 'quick', workers: 1 };
  const [ended, failures, moves] = [[], [], new EventEmitter()];
  const loop = openLoop(dir, options, {
    moved: (sentences) => moves.emit('moved', sentences),
    reviewed: (evidence) => ended.push(evidence),
    failed: (error) => failures.push(error),
  });
  onTestFinished(loop.close);
  async function expectColdResult() {
    const watched = decide(ended.at(-1));
    expect(failures).toEqual([]);
    expect(watched).toEqual({ ...(await review({ dir, ...options, cache: false })), timestamp: watched.timestamp });
  }
  const save = (files) => (edit(dir, files), loop.review(Object.keys(files)));
  return { save, ended, moves, expectColdResult };
}

describe('--watch', { tags: ['slow'] }, () => {
  test.each(RUNNERS)('says in a terminal what each save moved, on %s', async (runner) => {
    const dir = agesProject(runner);
    const { until, interrupt } = watchInTerminal(dir);
    await until(/Watching for saves/);
    const tests = read(dir, 'test/ages.test.js');

    writeFiles(dir, { 'test/ages.test.js': `${tests}test('takes` });
    await until(/test\/ages\.test\.js:\d+: Unterminated string literal/);
    writeFiles(dir, { 'test/ages.test.js': `${tests}// Nothing new.\n` });
    await until(/nothing more caught so far[^]*1 uncaught mutant/);
    const hook = `${runner === 'jest' ? '' : "import { afterAll } from 'vitest';"}afterAll(() => JSON.parse('{'));`;
    writeFiles(dir, { 'test/ages.test.js': tests + hook });
    expect(await until(/fails outside its tests/)).not.toContain('nothing more caught');
    writeFiles(dir, { 'test/ages.test.js': tests + SENIOR_TEST });
    await until(/1 more caught, none left in `isSenior`[^]*APPROVED, 100\/100 \(was \d+\), 0 uncaught mutants/);
    edit(dir, { 'test/fee.test.js': null });
    await until(/1 newly uncaught, 1 left in `fee`[^]*Next: src\/fee\.js/);
    writeFiles(dir, { 'test-architect.config.json': '{ "exclude": ["src/fee.js"] }' });
    await until(/APPROVED, 100\/100/);

    expect((await interrupt()).exitCode).toBe(130);
    expect(fs.existsSync(path.join(dir, 'reports/test-architect/history.jsonl'))).toBe(false);
  });

  test('is not disturbed by its own output, nor stopped for good by a file that never parses', async () => {
    const dir = agesProject('vitest');
    const output = fs.openSync(path.join(dir, 'watched.txt'), 'w');
    const child = spawn(process.execPath, [CLI, '--watch', '--depth', 'quick', '--workers', '1'], {
      cwd: dir,
      stdio: ['ignore', output, output],
    });
    onTestFinished(async () => {
      child.kill('SIGINT');
      await once(child, 'exit');
    });
    const until = (pattern) => expect.poll(() => read(dir, 'watched.txt'), { timeout: 120_000 }).toMatch(pattern);

    await until(/Watching for saves/);
    writeFiles(dir, { 'test/fixtures/broken.js': 'const = ;' });
    await until(/broken\.js:1: /);
    writeFiles(dir, { 'test/ages.test.js': read(dir, 'test/ages.test.js') + SENIOR_TEST });
    await until(/1 more caught/);
  });

  test('reads unedited tests anew after an edit of a source, though that review is cancelled at its first look', async () => {
    const dir = agesProject('vitest', {
      'src/till.ts': 'export class Till {\n  cents = 0;\n}\n',
      'test/till.test.ts': `import { expect, test } from 'vitest';
import { Till } from '../src/till.js';
test('starts empty', () => {
  expect(new Till().cents).toBe(0);
});
`,
    });
    const { save, ended, moves, expectColdResult } = loopOn(dir);
    await save({});

    const firstLook = once(moves, 'moved');
    void save({
      'src/till.ts': read(dir, 'src/till.ts').replace('cents', 'private cents'),
      'src/ages.js': read(dir, 'src/ages.js').replace('age >= 18', 'age >= 18 && age < 200'),
    });
    expect((await firstLook)[0]).toContainEqual(expect.stringMatching(/newly uncaught, \d+ left in `isAdult`/));
    await save({ 'test/ages.test.js': read(dir, 'test/ages.test.js') + SENIOR_TEST });

    const privateUses = ({ testFiles }) => testFiles.flatMap(({ tests }) => tests.flatMap((each) => each.privateUses));
    expect(ended.map((evidence) => privateUses(evidence).length)).toEqual([0, 1]);
    await expectColdResult();
  });

  test("counts an edited helper's new check from the first look on", async () => {
    const dir = agesProject('vitest', {
      'test/helpers.js':
        "import { expect } from 'vitest';\nexport const check = (cents) => expect(cents).toBeDefined();\n",
      'test/fee.test.js': `import { test } from 'vitest';
import { fee } from '../src/fee.js';
import { check } from './helpers.js';
test('charges three a day', () => {
  check(fee(2));
});
`,
    });
    const { save, moves, expectColdResult } = loopOn(dir);
    await save({});

    const firstLook = once(moves, 'moved');
    await save({
      'test/helpers.js': read(dir, 'test/helpers.js').replace('toBeDefined()', 'toBe(6)'),
      'src/fee.js': read(dir, 'src/fee.js').replace('days * 3', '3 * days'),
    });

    expect(await firstLook).toEqual([[expect.stringMatching(/none left in `fee`$/)]]);
    await expectColdResult();
  });

  const replacing = (file, from, to) => (dir) => ({ [file]: read(dir, file).replace(from, to) });
  const toggling = (file, text) => (dir) => ({ [file]: fs.existsSync(path.join(dir, file)) ? null : text });
  const EDITS = [
    replacing('src/ages.js', />=? 64/, (found) => (found === '> 64' ? '>= 64' : '> 64')),
    replacing('src/ages.js', /^/, '// moved down\n'),
    replacing('test/ages.test.js', /$/, SENIOR_TEST),
    replacing(
      'test/ages.test.js',
      /test(\.skip)?\('takes eighteen/,
      (_, skip) => `test${skip ? '' : '.skip'}('takes eighteen`,
    ),
    replacing('test/fee.test.js', /toBe\(6\)|toBeDefined\(\)/, (found) =>
      found === 'toBe(6)' ? 'toBeDefined()' : 'toBe(6)',
    ),
    toggling('src/tip.js', 'export const tip = (cents) => (cents > 500 ? 50 : 0);\n'),
    toggling('test-architect.config.json', '{ "threshold": 99 }'),
  ];
  const SAVE = fc.record({ change: fc.constantFrom(...EDITS), waitMs: fc.constantFrom(0, 300, 1200) });

  test.each(fc.sample(fc.array(SAVE, { minLength: 5, maxLength: 5 }), { seed: 22, numRuns: 3 }).map((each) => [each]))(
    'ends at the result of a cold review, after random saves %#',
    async (saves) => {
      const dir = agesProject('vitest');
      const { save, expectColdResult } = loopOn(dir);
      let turn = save({});
      await turn;
      for (const { change, waitMs } of saves) {
        turn = save(change(dir));
        await new Promise((resolve) => setTimeout(resolve, waitMs));
      }
      await turn;
      await expectColdResult();
    },
  );
});
