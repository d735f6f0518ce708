// Lets `npm start` and `npm test` work on a fresh clone. It can import no package.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const { dependencies, devDependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
const isInstalled = (name) => existsSync(new URL(`node_modules/${name}/package.json`, root));

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // The caller builds next, so `prepare` need not. On Windows, npm is a shell script.
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: root,
    stdio: 'inherit',
    shell: true,
  });
  process.exitCode = status ?? 1;
}
