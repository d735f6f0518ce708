import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openReviewer, review } from '../../src/index.js';
import { AGES, AGES_TEST, boundaries } from '../engine/review-of.js';
import { makeProject, read, scratchFolder, writeFiles } from '../support/project.js';

const OPTIONS = { depth: 'quick', workers: 1, cache: false };
const SENIOR_TEST = "test('sixty-four is not senior', () => expect(isSenior(64)).toBe(false));\n";

/** The config is loaded once by each host, and counts them. */
function openCounted(files = {}) {
  const notes = scratchFolder();
  const config = `import fs from 'node:fs';
fs.appendFileSync(${JSON.stringify(path.join(notes, 'hosts'))}, 'x');
export default {};`;
  const dir = makeProject({
    'src/ages.js': AGES,
    'test/ages.test.js': AGES_TEST,
    'vitest.config.js': config,
    ...files,
  });
  const reviewer = openReviewer({ dir, ...OPTIONS });
  onTestFinished(reviewer.close);
  return { dir, config, reviewer, hosts: () => read(notes, 'hosts').length };
}

describe('a reviewer', () => {
  test('reviews an edited source without a new host, with the result of a cold review', async () => {
    const { dir, reviewer, hosts } = openCounted();
    const before = await reviewer.review();

    writeFiles(dir, { 'src/ages.js': `export const isBaby = (age) => age < 1;\n${AGES.replace('64', '30')}` });
    const after = await reviewer.review();

    expect(hosts()).toBe(1);
    expect([before, after].map(boundaries)).toEqual([
      { 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' },
      { 'src/ages.js:1': 'no-coverage', 'src/ages.js:2': 'killed', 'src/ages.js:3': 'killed' },
    ]);
    expect(after).toEqual({ ...(await review({ dir, ...OPTIONS })), timestamp: after.timestamp });
  });

  test('starts a new host for a new test file and for an edited config, and none for an edited test', async () => {
    const { dir, config, reviewer, hosts } = openCounted();
    const after = async (files) => {
      writeFiles(dir, files);
      const report = await reviewer.review();
      return { hosts: hosts(), senior: boundaries(report)['src/ages.js:2'], files: report.scope.test_files.length };
    };
    await reviewer.review();

    expect([
      await after({ 'test/ages.test.js': AGES_TEST + SENIOR_TEST }),
      await after({ 'test/more.test.js': AGES_TEST }),
      await after({ 'vitest.config.js': config.replace('{};', "{ test: { include: ['**/more.test.js'] } };") }),
    ]).toEqual([
      { hosts: 1, senior: 'killed', files: 1 },
      { hosts: 2, senior: 'killed', files: 2 },
      { hosts: 3, senior: 'survived', files: 1 },
    ]);
  });

  test('keeps its host when a review is cancelled', async () => {
    const { reviewer, hosts } = openCounted();
    const controller = new AbortController();
    const reason = new Error('Saved again');
    const onProgress = ({ step }) => step === 'mutants' && controller.abort(reason);

    await expect(reviewer.review({ signal: controller.signal, onProgress })).rejects.toBe(reason);

    expect({ verdicts: boundaries(await reviewer.review()), hosts: hosts() }).toEqual({
      verdicts: { 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' },
      hosts: 1,
    });
  });

  test('ends a test that never would when its review is cancelled, and reviews the mended file', async () => {
    const { dir, reviewer } = openCounted({ 'test/ages.test.js': `${AGES_TEST}test('spins', () => { for (;;); });` });
    const controller = new AbortController();
    const onProgress = ({ step }) => step === 'run' && setTimeout(() => controller.abort(new Error('Enough')), 1000);
    await expect(reviewer.review({ signal: controller.signal, onProgress })).rejects.toThrow('Enough');

    writeFiles(dir, { 'test/ages.test.js': AGES_TEST });

    expect(boundaries(await reviewer.review())).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'survived' });
  });

  test('reads the files for a waiting review when its turn comes', async () => {
    const { dir, reviewer } = openCounted();
    const edit = () => writeFiles(dir, { 'test/ages.test.js': AGES_TEST + SENIOR_TEST });
    const first = reviewer.review({ cache: true, onProgress: ({ step }) => step === 'mutants' && edit() });

    const [, second] = await Promise.all([first, reviewer.review({ cache: true })]);

    expect(boundaries(second)).toEqual({ 'src/ages.js:1': 'killed', 'src/ages.js:2': 'killed' });
  });

  test('cancels a waiting review without waiting for the one in hand', async () => {
    const { reviewer } = openCounted();
    const controller = new AbortController();
    const ended = [];
    const first = reviewer.review({ onProgress: () => controller.abort('cancelled') }).then(() => ended.push('first'));
    const second = reviewer.review({ signal: controller.signal }).catch((reason) => ended.push(reason));

    await Promise.all([first, second]);

    expect(ended).toEqual(['cancelled', 'first']);
  });

  test('keeps its own options where a review gives undefined, and refuses bad ones and any after closing', async () => {
    const { dir, reviewer } = openCounted();

    expect((await reviewer.review({ dir: undefined, static: true })).target).toContain(path.basename(dir));
    await expect(reviewer.review('packages/cart')).rejects.toThrow('The options must be an object');
    await reviewer.close();
    await expect(reviewer.review({ static: true })).rejects.toThrow('The reviewer has been closed.');
  });

  test('cancels the review in hand when it is closed, and leaves no copy', async () => {
    const { reviewer } = openCounted();
    const copies = () =>
      fs.readdirSync(path.dirname(scratchFolder())).filter((name) => name.includes(`copy-${process.pid}-`));
    let closing;

    const cancelled = reviewer.review({ onProgress: ({ step }) => step === 'run' && (closing ??= reviewer.close()) });

    await expect(cancelled).rejects.toThrow('The reviewer has been closed.');
    await closing;
    expect(copies()).toEqual([]);
  });
});
