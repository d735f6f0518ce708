/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { cli, makeProject, REPO, scratchFolder } from '../support/project.js';
import { commandsIn, HOSTILE, htmlOf, tagsIn } from './sample-review.js';
import { schemaErrors } from './schemas.js';

const FILES = {
  'src/vote.js':
    "export function canVote(age) {\n  if (age < 0) throw new Error('no such age');\n  return age >= 18;\n}\n",
  'test/vote.test.js': [
    "import { expect, test } from 'vitest';",
    "import { canVote } from '../src/vote.js';",
    "test('lets an adult vote', () => { expect(canVote(25)).toBe(true); });",
    `test(${JSON.stringify(HOSTILE)}, () => { canVote(30); });`,
  ].join('\n'),
};

const read = (dir, file) => fs.readFileSync(path.join(dir, file), 'utf8');
const filesWithErrors = (out) =>
  ['report.json', 'mutation.json', 'report.sarif'].flatMap((file) => schemaErrors(file, read(out, file)));

test.each([
  ['a review', FILES, ['--depth', 'quick']],
  ['a static review', FILES, ['--static']],
  ['a project without tests', { 'src/vote.js': FILES['src/vote.js'] }, []],
])('the files of %s follow their schemas', async (_, files, flags) => {
  const out = scratchFolder();
  await cli(makeProject(files), [...flags, '--out', out]);
  expect(filesWithErrors(out)).toEqual([]);
});

describe('the GitHub Action', () => {
  const action = parse(read(REPO, 'action.yml'));
  const step = action.runs.steps.find(({ id }) => id === 'review');

  /** Runs the action's script as the runner would, in a project that is a subfolder of its repository. */
  async function runAction(inputs) {
    const top = makeProject({
      'web/package.json': '{ "type": "module" }',
      ...Object.fromEntries(Object.entries(FILES).map(([file, text]) => [`web/${file}`, text])),
    });
    await execa('git', ['init', '--quiet'], { cwd: top });
    const temp = scratchFolder();
    const valueOf = (_, context, name) =>
      context === 'runner' ? temp : (inputs[name] ?? action.inputs[name].default ?? '');
    const env = Object.fromEntries(
      Object.entries(step.env).map(([name, value]) => [name, value.replace(/\$\{\{ (\w+)\.(\S+) \}\}/, valueOf)]),
    );
    const github = {
      GITHUB_ACTION_PATH: REPO,
      GITHUB_OUTPUT: path.join(temp, 'output'),
      GITHUB_STEP_SUMMARY: path.join(temp, 'summary'),
    };
    const project = path.join(top, 'web');
    const result = await execa('bash', ['-eo', 'pipefail', '-c', step.run], {
      cwd: project,
      env: { ...env, ...github },
      reject: false,
    });
    return { ...result, project, temp };
  }

  test('puts no expression into a script', () => {
    expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')(
    'fails the job on IMPROVE, with outputs, annotations and a summary that a title cannot steer',
    async () => {
      const { exitCode, stdout, project, temp } = await runAction({ since: '', depth: 'quick', threshold: '100' });
      const { score } = JSON.parse(read(project, 'reports/test-architect/report.json')).result;
      expect([exitCode, read(temp, 'output')]).toEqual([
        1,
        `decision=IMPROVE\nscore=${score}\nreport=${project}/reports/test-architect\n`,
      ]);
      expect(commandsIn(stdout)).toContainEqual(expect.stringContaining(' file=web/test/vote.test.js,line=4,'));
      expect(commandsIn(stdout).filter((line) => !/^::(error|warning|notice) file=web\//.test(line))).toEqual([]);
      expect(tagsIn(htmlOf(read(temp, 'summary'))).filter((tag) => ['h1', 'a', 'img'].includes(tag))).toEqual(['h1']);
    },
  );

  test.skipIf(process.platform === 'win32')(
    'hands an input to the review as one word, unread by the shell',
    async () => {
      const { exitCode, stderr } = await runAction({ since: '', depth: '$(echo quick) --static' });
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining("'$(echo quick) --static' is invalid")]);
    },
  );
});
