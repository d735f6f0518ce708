/** @module-tag slow */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { cli, linkPackages, makeProject, REPO, scratchFolder, writeFiles } from '../support/project.js';
import { SHOP } from './shop.js';

const plainVitest = (dir) =>
  execa(process.execPath, [path.join(REPO, 'node_modules/vitest/vitest.mjs'), 'run', '--maxWorkers=1'], {
    cwd: dir,
    reject: false,
  });
const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts), 'utf8'));

/** One run of `suggest` on the shop, which the tests only read. */
const shopTest = test.extend({
  shop: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ta-test-')));
      writeFiles(dir, SHOP);
      linkPackages(dir);
      const { stdout } = await cli(dir, ['suggest', '--format', 'json', '--workers', '1'], {
        reject: true,
        env: { TZ: undefined },
      });
      const { suggestions, unsolved, notices } = JSON.parse(stdout);
      const reasonsAt = (source, line) => [
        ...new Set(
          unsolved.filter((each) => each.source === source && each.line_number === line).map(({ why }) => why),
        ),
      ];
      await use({
        dir,
        suggestions,
        notices,
        reasonsAt,
        text: fs.readFileSync(path.join(dir, suggestions[0].file_path), 'utf8'),
      });
      fs.rmSync(dir, { recursive: true, force: true });
    },
    { scope: 'file' },
  ],
});

describe('suggest on a project with gaps', () => {
  shopTest("writes a method's boundary test in the project's style", ({ shop }) => {
    expect(shop.text).toContain(`
describe("Basket", () => {
	// Catches \`quantity > 12\` changed to \`quantity >= 12\` (basket.js:4).
	it("add returns true when quantity is 12", () => {
		const basket = new Basket()

		expect(basket.add(12)).toBe(true)
	})
})
`);
  });

  shopTest('reaches the boundary of a private function through an async export', ({ shop }) => {
    const { witness } = shop.suggestions.find(
      ({ line_number, witness }) => line_number === 14 && witness.mutated === "'post'",
    );
    const [width, depth] = witness.call.match(/-?[\d.]+/g).map(Number);

    expect({ litres: width * depth, start: witness.call.slice(0, 17) }).toEqual({
      litres: 30 * 4,
      start: 'await carrierFor(',
    });
  });

  shopTest('calls a mutant that no proper input exposes a hint of equivalence, not a proof', ({ shop }) => {
    expect(shop.reasonsAt('src/basket.js', 23)).toEqual([
      expect.stringContaining('That hints at an equivalent mutant, but does not prove one.'),
    ]);
  });

  shopTest.for([
    [4, 'discard', 'files'],
    [10, 'isFresh', 'the clock'],
    [14, 'roll', 'randomness'],
  ])('skips line %i because %s touches %s', ([line, name, touched], { shop }) => {
    expect(shop.reasonsAt('src/outside.js', line)).toEqual([`Skipped: \`${name}\` was seen to touch ${touched}.`]);
  });

  shopTest('leaves out the calls that use the local time zone', ({ shop }) => {
    expect(shop.reasonsAt('src/outside.js', 18)).toEqual([
      expect.stringContaining('Calls that reach it use the local time zone'),
    ]);
  });

  shopTest('tests the other calls of such a function, but none that uses a kept offset', ({ shop }) => {
    const calls = shop.suggestions.filter(({ source }) => source === 'src/times.js').map(({ witness }) => witness.call);

    expect([...new Set(calls.map((call) => call.slice(0, 8)))]).toEqual(['hourOf("']);
  });

  shopTest('writes no test for a module that reads the local time zone as it loads', ({ shop }) => {
    expect(shop.suggestions.filter(({ source }) => source === 'src/epoch.js')).toEqual([]);
    expect(shop.reasonsAt('src/epoch.js', 4)).toEqual([expect.stringContaining('the local time zone')]);
  });

  shopTest('says that the tests need a human look', ({ shop }) => {
    expect(shop.notices).toEqual([expect.stringContaining("pin today's behaviour")]);
  });

  shopTest('adds nothing to the project without --write, and nothing that Vitest would run', ({ shop }) => {
    expect({ specs: fs.readdirSync(path.join(shop.dir, 'spec')), copy: shop.suggestions[0].file_path }).toEqual({
      specs: ['basket.spec.js', 'epoch.spec.js', 'outside.spec.js', 'times.spec.js'],
      copy: 'reports/test-architect/suggestions/spec/basket.suggested.spec.js.txt',
    });
  });

  shopTest('shows the distinguishing input in its reports', ({ shop }) => {
    const { mutations } = readJson(shop.dir, 'reports/test-architect/report.json');

    expect(mutations.find(({ id }) => id === shop.suggestions[0].mutant).witness).toEqual({
      call: 'new Basket().add(12)',
      original: 'true',
      mutated: 'false',
    });
  });

  shopTest('leaves the input for a later review to show', async ({ shop }) => {
    const { stdout } = await cli(shop.dir, [
      '--mutant',
      shop.suggestions[0].mutant,
      '--format',
      'json',
      '--workers',
      '1',
    ]);

    expect(JSON.parse(stdout).mutations[0].witness).toEqual(shop.suggestions[0].witness);
  });
});

describe('suggest --write', () => {
  test(
    'makes a second review of the weak example catch every boundary and guard mutant, with no finding in the new file',
    { tags: 'slow' },
    async () => {
      const dir = scratchFolder();
      fs.cpSync(path.join(REPO, 'examples/weak'), dir, {
        recursive: true,
        filter: (file) => !/^(node_modules|reports)$/.test(path.basename(file)),
      });
      linkPackages(dir);

      await cli(dir, ['suggest', '--write', '--workers', '1'], { reject: true, env: { TZ: undefined } });
      const { mutations, categories, suite } = JSON.parse(
        (await cli(dir, ['--format', 'json', '--workers', '1'])).stdout,
      );

      expect({
        statuses: [
          ...new Set(
            mutations.filter(({ family }) => family === 'boundary' || family === 'guard').map(({ status }) => status),
          ),
        ],
        failed: suite.failed,
        findings: categories
          .flatMap(({ findings }) => findings)
          .flatMap(({ issues }) => issues)
          .filter(({ file_path }) => file_path.includes('suggested')),
      }).toEqual({ statuses: ['killed'], failed: 0, findings: [] });
    },
  );

  test('takes a free name that the config matches, and makes inputs from types where no test calls the function', async () => {
    const mine = "import { expect, it } from 'vitest';\n\nit('is mine', () => {\n  expect(1 + 1).toBe(2);\n});\n";
    const dir = makeProject({
      'vitest.config.js': "export default { test: { include: ['checks/*.unit.test.ts'] } };\n",
      'src/seat.ts':
        "export function isFree(seat: { holder?: string; row: 'front' }): boolean {\n  return !seat.holder;\n}\n",
      'checks/seat.suggested.unit.test.ts': mine,
    });

    const { stdout } = await cli(dir, ['suggest', '--write', '--format', 'json', '--workers', '1'], {
      reject: true,
      env: { TZ: undefined },
    });

    expect({
      files: [...new Set(JSON.parse(stdout).suggestions.map(({ file_path }) => file_path))],
      mine: fs.readFileSync(path.join(dir, 'checks/seat.suggested.unit.test.ts'), 'utf8'),
      vitest: (await plainVitest(dir)).exitCode,
    }).toEqual({ files: ['checks/seat.suggested-2.unit.test.ts'], mine, vitest: 0 });
  });
});

test('suggest refuses a project without tests, with exit code 2', async () => {
  const { exitCode, stderr } = await cli(
    makeProject({ 'src/seat.js': 'export const isFree = (seat) => !seat.holder;\n' }),
    ['suggest'],
  );

  expect({ exitCode, stderr }).toEqual({
    exitCode: 2,
    stderr: expect.stringContaining('No test can be suggested without a suite that runs.'),
  });
});
