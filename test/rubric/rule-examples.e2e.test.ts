/** @module-tag slow */
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { poorMutationScore } from '../../src/rules/evidence/poor-mutation-score.js';
import { unverifiedBehavior } from '../../src/rules/evidence/unverified-behavior.js';
import { EVIDENCE_RULES } from '../../src/rules/index.js';
import { cli, makeProject, scratchFolder, writeFiles } from '../support/project.js';
import { makeRepository } from '../support/repository.js';
import { issuesOf } from './review.js';

const NEED_A_PROJECT_OF_THEIR_OWN = ['no-tests', 'lost-kill'];
const SPOIL_THEIR_FILE = [
  'suite-will-not-run',
  'failing-test',
  'flaky-test',
  'slow-test',
  'order-dependent-test',
  'fails-alone',
];
const SIDES = ['before', 'after'];
const exampleOf = (id) => EVIDENCE_RULES.find((rule) => rule.id === id).example;

/** Each test file costs processes, so examples share files. `owners` tells, for each line of each file, whose example it is. */
function sharedProject(rules) {
  const lines = {};
  const owners = {};
  const append = (file, text, owner) => {
    for (const line of text.split('\n')) {
      if (line.startsWith('import ') && lines[file]?.includes(line)) continue;
      (lines[file] ??= []).push(line);
      (owners[file] ??= []).push(owner);
    }
  };
  for (const side of SIDES) {
    for (const { id, example } of rules) {
      const testFile = side === 'before' && SPOIL_THEIR_FILE.includes(id) ? id : 'shared';
      append(`${side}/${id}.ts`, example.subject, `${side}/${id}`);
      append(`${side}/${testFile}.test.ts`, example[side].replace('./subject', `./${id}`), `${side}/${id}`);
    }
  }
  return { files: Object.fromEntries(Object.entries(lines).map(([file, text]) => [file, text.join('\n')])), owners };
}

async function reviewOf(dir, ...flags) {
  // Some examples leave files in the temporary folder on purpose.
  const temp = scratchFolder();
  const { stdout } = await cli(dir, ['--format', 'json', '--no-cache', ...flags], {
    env: { TMPDIR: temp, TEMP: temp },
  });
  return JSON.parse(stdout);
}

describe('the example of each rule is flagged before and not after', () => {
  test('for the rules that one review can show together', { tags: 'slow' }, async () => {
    const rules = [unverifiedBehavior, ...EVIDENCE_RULES].filter(
      ({ id, example }) => !NEED_A_PROJECT_OF_THEIR_OWN.includes(id) && !example.base,
    );
    const { files, owners } = sharedProject(rules);
    const config = JSON.stringify({ core: ['*/unreached-core-file.ts', '*/uncaught-mutant.ts'] });
    const review = await reviewOf(makeProject({ ...files, 'test-architect.config.json': config }));

    const isFlagged = (id, side) =>
      issuesOf(review, id).some(
        ({ file_path, line_number }) => owners[file_path]?.[line_number - 1] === `${side}/${id}`,
      );
    expect(rules.map(({ id }) => [id, SIDES.filter((side) => isFlagged(id, side))])).toEqual(
      rules.map(({ id }) => [id, ['before']]),
    );
  });

  test.each([
    ['before', 1],
    ['after', 0],
  ])('for no-tests, %s', async (side, count) => {
    const { subject, after } = exampleOf('no-tests');
    const dir = makeProject({ 'subject.ts': subject, ...(side === 'after' && { 'subject.test.ts': after }) });
    expect(issuesOf(await reviewOf(dir, '--depth', 'quick'), 'no-tests')).toHaveLength(count);
  });

  test.each([
    ['before', true],
    ['after', false],
  ])('for poor-mutation-score, %s', async (side, isFlagged) => {
    const { example } = poorMutationScore;
    const review = await reviewOf(makeProject({ 'subject.ts': example.subject, 'subject.test.ts': example[side] }));
    expect(issuesOf(review, 'poor-mutation-score').length > 0).toBe(isFlagged);
  });

  test.each(EVIDENCE_RULES.filter(({ example }) => example.base))(
    'for $id, a change from its base',
    async ({ id, example }) => {
      const dir = makeRepository({ 'subject.ts': example.base });
      const flagged = [];
      for (const side of SIDES) {
        writeFiles(dir, { 'subject.ts': example.subject, 'subject.test.ts': example[side] });
        if (issuesOf(await reviewOf(dir, '--since', 'main', '--depth', 'quick'), id).length > 0) flagged.push(side);
      }
      expect(flagged).toEqual(['before']);
    },
  );

  test.each([
    ['before', 'after', true],
    ['after', 'before', false],
  ])('for lost-kill, a change to %s from %s', async (side, base, isFlagged) => {
    const example = exampleOf('lost-kill');
    const dir = makeProject({
      '.gitignore': 'node_modules\nreports\n',
      'subject.ts': example.subject,
      'subject.test.ts': example[base],
    });
    const git = execa({ cwd: dir });
    await git`git init --quiet`;
    await git`git add --all`;
    await git`git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet --message base`;
    writeFiles(dir, { 'subject.test.ts': example[side] });
    expect(issuesOf(await reviewOf(dir, '--since', 'HEAD'), 'lost-kill').length > 0).toBe(isFlagged);
  });
});
