// Follows each page from top to bottom, as a reader would:
//
//   ```sh               Each test-architect command runs. It must exit with 0, or as its comment says: `# exits 1`.
//   ```text output      What the last command prints. A line of `…` stands for lines that are left out.
//   ```js file=PATH     Writes that file, in any language. `append=PATH` adds to its end.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, test, vi } from 'vitest';
import { CLI, makeProject, read, writeFiles } from '../support/project.js';
import { commit, git, makeRepository } from '../support/repository.js';
import { blocksOf, PAGES } from './pages.js';

const COMMAND = /^(?:node_modules\/\.bin\/)?test-architect\b(.*?)(?: +#(.*))?$/;

function commandsIn({ language, text }) {
  const matches = language === 'sh' ? text.split('\n').map((line) => COMMAND.exec(line)) : [];
  return matches.filter(Boolean).map(([line, args, comment = '']) => ({
    line,
    args,
    exitCode: Number(/\bexits (\d+)/.exec(comment)?.[1] ?? 0),
  }));
}

const ageLimit = (age) => ({
  'src/ages.js': `export const isAdult = (age) => age >= ${age};\n`,
  'test/ages.test.js': `import { expect, test } from 'vitest';
import { isAdult } from '../src/ages.js';

test('adults are ${age} or older', () => {
  expect([${age - 1}, ${age}].map(isAdult)).toEqual([false, true]);
});
`,
});

/** A well-tested project, with a change on a branch. */
function sampleRepository() {
  // Equal dates give equal commits, whose reviews the cache knows.
  for (const name of ['GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE']) vi.stubEnv(name, '2020-01-01T00:00:00Z');
  const dir = makeRepository(ageLimit(21));
  git(dir, 'update-ref', 'refs/remotes/origin/main', 'main');
  commit(dir, ageLimit(18));
  return dir;
}

/** The pages that need another project than the sample. */
const PROJECTS = {
  'docs/getting-started.md': () => makeProject({}),
  'docs/monorepos.md': () =>
    makeProject({
      'package.json': '{ "type": "module", "workspaces": ["packages/*"] }',
      'packages/cart/package.json': '{ "name": "@shop/cart", "type": "module" }',
      ...Object.fromEntries(Object.entries(ageLimit(18)).map(([file, text]) => [`packages/cart/${file}`, text])),
      'packages/tax/package.json': '{ "name": "@shop/tax", "type": "module" }',
      'packages/tax/src/tax.js': 'export const withTax = (cents) => cents * 1.2;\n',
    }),
};

// Several pages review the same sample.
const cache = fs.mkdtempSync(path.join(os.tmpdir(), 'ta-test-'));
afterAll(() => fs.rmSync(cache, { recursive: true, force: true }));

async function run(cwd, { line, args, exitCode }) {
  const result = await execa(`"${process.execPath}" "${CLI}"${args}`, {
    cwd,
    env: { TEST_ARCHITECT_CACHE_DIR: cache, GITHUB_STEP_SUMMARY: undefined, FORCE_COLOR: undefined },
    shell: true,
    reject: false,
    all: true,
    stripFinalNewline: false,
  });
  expect(result.exitCode, `${line}\n${result.all}`).toBe(exitCode);
  return result.stdout;
}

const pagesWithCommands = PAGES.filter((page) => blocksOf(page).flatMap(commandsIn).length > 0);

test.for(pagesWithCommands)('every command in %s does what the page says', { tags: 'slow' }, async (page) => {
  const dir = (PROJECTS[page] ?? sampleRepository)();
  let printed = '';
  for (const block of blocksOf(page)) {
    const [kind, file] = block.note.split('=');
    if (kind === 'file') writeFiles(dir, { [file]: block.text });
    if (kind === 'append') writeFiles(dir, { [file]: `${read(dir, file)}\n${block.text}` });
    if (kind === 'output') for (const passage of block.text.split(/^ *…\n/m)) expect(printed).toContain(passage);
    for (const command of commandsIn(block)) printed = await run(dir, command);
  }
});
