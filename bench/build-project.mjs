// Builds the benchmark's third-party projects from their npm tarballs. As a command: node bench/build-project.mjs NAME...
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

const PROJECTS = JSON.parse(fs.readFileSync(new URL('./projects.json', import.meta.url), 'utf8'));

/** The folder of a pinned project, installed and committed to a git repository of its own. It is built once for each pin. */
export function buildProject(name) {
  if (!Object.hasOwn(PROJECTS, name))
    throw new Error(`No benchmark project "${name}". Choose from: ${Object.keys(PROJECTS).join(', ')}.`);
  const pin = PROJECTS[name];
  const home = path.join(fs.realpathSync(os.tmpdir()), 'test-architect-bench');
  const dir = path.join(home, createHash('sha256').update(JSON.stringify(pin)).digest('hex').slice(0, 8), name);
  if (fs.existsSync(dir)) return dir;

  // Built aside and then moved, so that an interrupted build is never taken for a finished one.
  fs.mkdirSync(path.dirname(dir), { recursive: true });
  const draft = fs.mkdtempSync(`${dir}-`);
  try {
    const run = (command, ...args) => execaSync(command, args, { cwd: draft }).stdout;
    unpack(pin, draft, run);
    for (const [file, text] of Object.entries(projectFiles(name, pin))) fs.writeFileSync(path.join(draft, file), text);
    run('npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund');
    run('git', 'init', '--quiet', '--initial-branch=main');
    run('git', 'add', '--all');
    run(
      'git',
      '-c',
      'user.name=bench',
      '-c',
      'user.email=bench@example.com',
      '-c',
      'commit.gpgsign=false',
      'commit',
      '-qm',
      pin.package,
    );
    fs.renameSync(draft, dir);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return dir;
}

function unpack(pin, dir, run) {
  const [{ filename }] = JSON.parse(run('npm', 'pack', '--json', pin.package));
  const integrity = `sha512-${createHash('sha512')
    .update(fs.readFileSync(path.join(dir, filename)))
    .digest('base64')}`;
  if (integrity !== pin.integrity) throw new Error(`${pin.package} has the hash ${integrity}, not the pinned one.`);
  run('tar', '-xzf', filename, '--strip-components=1');
  for (const entry of [filename, ...pin.remove, ...Object.keys(pin.excludedTests)]) {
    fs.rmSync(path.join(dir, entry), { recursive: true, force: true });
  }
}

function projectFiles(name, pin) {
  const manifest = {
    name: `bench-${name}`,
    private: true,
    type: 'module',
    scripts: { test: 'vitest run' },
    devDependencies: pin.dependencies,
  };
  const aliases = Object.entries(pin.aliases ?? {}).map(
    ([find, target]) =>
      `{ find: ${new RegExp(find)}, replacement: fileURLToPath(new URL('./${target}', import.meta.url)) }`,
  );
  const config = [
    `const config = ${JSON.stringify(pin.vitest, null, 2)};`,
    `export default { ...config, resolve: { alias: [${aliases.join(', ')}] } };`,
  ];
  return {
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    '.gitignore': 'node_modules\n/reports\n',
    'vitest.config.mjs': `${["import { fileURLToPath } from 'node:url';", ...config].join('\n')}\n`,
    ...(pin.setup && { 'vitest.setup.mjs': `${pin.setup.join('\n')}\n` }),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PROJECTS))
    console.log(buildProject(name));
}
