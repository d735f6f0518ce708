// Runs the engine's tests against other versions of Vitest: node scripts/check-versions.mjs [VERSION...]
// Run it under each Node version that you want to cover. Vitest 5 needs Node 22.12 or later.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

const REPO = fileURLToPath(new URL('..', import.meta.url));
const COMPANIONS = ['jsdom@26', 'react@19', 'react-dom@19', '@testing-library/react@16', '@testing-library/dom@10'];
const TESTS = ['test/frameworks/vitest.e2e', 'test/engine'];
const usual = Number.parseInt(process.versions.node, 10) >= 22 ? ['3.2', '4', '5'] : ['3.2', '4'];

for (const version of process.argv.length > 2 ? process.argv.slice(2) : usual) {
  const dir = fs.mkdtempSync(path.join(fs.realpathSync(os.tmpdir()), 'test-architect-versions-'));
  try {
    fs.writeFileSync(path.join(dir, 'package.json'), '{ "private": true }');
    execaSync(
      'npm',
      [
        'install',
        '--ignore-scripts',
        '--no-audit',
        `vitest@${version}`,
        `@vitest/coverage-v8@${version}`,
        ...COMPANIONS,
      ],
      { cwd: dir },
    );
    console.log(`Vitest ${version} on Node ${process.versions.node}`);
    const env = { SAMPLE_PACKAGES: path.join(dir, 'node_modules') };
    const { failed } = execaSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...TESTS], {
      cwd: REPO,
      env,
      stdio: 'inherit',
      reject: false,
    });
    if (failed) process.exitCode = 1;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
