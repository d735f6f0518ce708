import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { AGES, AGES_TEST } from '../engine/review-of.js';
import { CLI, REPO } from '../support/project.js';
import { commit, git, makeRepository } from '../support/repository.js';

const PAGES = [
  'README.md',
  ...fs
    .readdirSync(path.join(REPO, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => fs.readFileSync(path.join(REPO, page), 'utf8');

function commandsIn(page) {
  const lines = [...textOf(page).matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) => block.split('\n'));
  return lines.flatMap((line) => /^(?:node_modules\/\.bin\/)?test-architect\b(.*?)(?: +#.*)?$/.exec(line)?.[1] ?? []);
}

/** A repository with a change on a branch, and the files that the pages name. */
function sampleRepository() {
  const [plan] = fs
    .readdirSync(path.join(REPO, 'test/fixtures/tdd/plans'))
    .filter((name) => !name.includes('expected'));
  const dir = makeRepository({
    'src/ages.js': AGES,
    'test/ages.test.js': AGES_TEST,
    'authored.json': textOf(`test/fixtures/tdd/plans/${plan}`),
    'notes/progress.md': '# Progress\n',
    'specs/fees.md': '## Scenario: a late return costs a fee\n',
  });
  git(dir, 'update-ref', 'refs/remotes/origin/main', 'main');
  commit(dir, { 'src/ages.js': AGES.replace('64', '66') });
  return dir;
}

test.for(PAGES.filter((page) => commandsIn(page).length > 0))('every command in %s reaches a verdict', async (page) => {
  const cwd = sampleRepository();
  const refused = [];
  for (const args of commandsIn(page)) {
    const { exitCode, stderr } = await execa(`"${process.execPath}" "${CLI}"${args}`, {
      cwd,
      shell: true,
      reject: false,
    });
    if (exitCode > 1) refused.push({ args, stderr });
  }
  expect(refused).toEqual([]);
});

test.for(PAGES)('every link in %s leads to a file and a heading', (page) => {
  const headingsOf = (file) =>
    [...textOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = [
    ...textOf(page)
      .replace(/^```.*?^```/gms, '')
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ];
  const broken = links.filter(([, target, heading]) => {
    const file = target ? path.join(path.dirname(page), target) : page;
    return !fs.existsSync(path.join(REPO, file)) || (heading !== undefined && !headingsOf(file).includes(heading));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
