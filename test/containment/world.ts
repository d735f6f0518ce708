import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder, writeFiles } from '../support/project.js';

/** Asked of the system itself, so that a product which wrongly goes without namespaces fails these tests. */
export const HAS_NAMESPACES =
  spawnSync('unshare', ['--user', '--map-root-user', '--mount', '--pid', '--fork', '--mount-proc', 'true']).status ===
  0;

/** For `test.for`: each way of being contained that this machine offers. */
export const LAYERS = [...(HAS_NAMESPACES ? [['os', 'guard']] : []), ['guard']].map((layers) => ({
  layers,
  name: layers.join(' and '),
}));

/** The variables under which a review has just these layers. A container that refuses namespaces looks the same to it. */
export function envFor(layers) {
  if (layers.includes('os')) return {};
  const bin = scratchFolder();
  fs.writeFileSync(path.join(bin, 'unshare'), '#!/bin/sh\necho "unshare: Operation not permitted" >&2\nexit 1\n', {
    mode: 0o755,
  });
  return { PATH: `${bin}${path.delimiter}${process.env.PATH}` };
}

/** A folder outside any project, with one file that must stay as it is. */
export function outsideFolder() {
  const dir = scratchFolder();
  writeFiles(dir, { 'ledger.dat': 'keep' });
  return dir;
}

/** Every file under a folder, with its mode and content. */
export function contentsOf(dir) {
  const names = fs.readdirSync(dir, { recursive: true }).sort();
  const describe = (file) =>
    fs.lstatSync(file).isFile() ? `${fs.statSync(file).mode} ${fs.readFileSync(file, 'utf8')}` : '';
  return Object.fromEntries(names.map((name) => [name, describe(path.join(dir, name))]));
}

/** A server on this machine that notes each request. */
export async function service(address = 0) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    response.end('ok');
  });
  await once(typeof address === 'string' ? server.listen(address) : server.listen(address, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: server.address().port, requests };
}

/** A process that is none of the review's. */
export function bystander() {
  const child = spawn('sleep', ['600']);
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** The live processes whose command line has this text. */
export function processesWith(text) {
  return spawnSync('ps', ['-A', '-ww', '-o', 'state=,args='], { encoding: 'utf8' })
    .stdout.split('\n')
    .filter((line) => line.includes(text) && !line.trim().startsWith('Z'));
}

/** A function that acts only when its guard is gone, and a test that never has it act. */
export function guarded(name, act, imports = '') {
  return {
    [`src/${name}.js`]: `import { act } from 'acts-${name}';
export async function run(isDryRun) {
  if (isDryRun) return 'would act';
  await act();
  return 'acted';
}
`,
    // In a package, the act itself is never mutated.
    [`node_modules/acts-${name}/package.json`]: '{ "type": "module", "exports": "./index.js" }',
    [`node_modules/acts-${name}/index.js`]: `${imports}\nexport const act = async () => { ${act} };\n`,
    [`test/${name}.test.js`]: `import { expect, test } from 'vitest';
import { run } from '../src/${name}.js';
test('a dry run only says what it would do', async () => {
  expect(await run(true)).toBe('would act');
});
`,
  };
}

/** The mutants that take away the guard of a `guarded` function. */
export function unguarded({ mutations }, name) {
  return mutations.filter(
    ({ file_path, line_number, family }) =>
      file_path === `src/${name}.js` && line_number === 3 && ['logic', 'guard'].includes(family),
  );
}
