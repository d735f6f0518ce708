import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { makeProject } from '../support/project.js';

export const IMPL = 'src/fee.ts';
export const TEST = 'test/fee.test.ts';

export const testFile = (body, imports = "import { fee } from '../src/fee.js';") =>
  `import { beforeEach, describe, expect, it } from 'vitest';\n${imports}\n\n${body}\n`;

export const read = (dir, file) => fs.readFileSync(path.join(dir, file), 'utf8');

function commitAll(dir) {
  const git = (...args) =>
    execaSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args], {
      cwd: dir,
    });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Save');
}

export function makeRepository(files, options) {
  const dir = makeProject({ '.gitignore': 'node_modules\n', ...files }, options);
  commitAll(dir);
  return dir;
}
