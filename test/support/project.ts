import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const REPO = fileURLToPath(new URL('../..', import.meta.url));
/** `scripts/check-versions.mjs` points this at other versions of Vitest. */
const PACKAGES = process.env.SAMPLE_PACKAGES ?? path.join(REPO, 'node_modules');
export const CLI = path.join(REPO, 'dist/src/cli/main.js');

export function writeFiles(dir, files) {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    fs.writeFileSync(path.join(dir, file), text);
  }
}

export const read = (dir, file) => fs.readFileSync(path.join(dir, file), 'utf8');

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ta-test-')));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Gives a project this repository's Vitest, as if it had installed it. */
export function linkPackages(dir, names = ['vitest']) {
  for (const name of names) {
    const link = path.join(dir, 'node_modules', name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(path.join(PACKAGES, name), link, 'junction');
  }
}

/** A small real project from a map of files. */
export function makeProject(files, { packages = ['vitest'] } = {}) {
  const dir = scratchFolder();
  writeFiles(dir, { 'package.json': '{ "name": "sample", "private": true, "type": "module" }\n', ...files });
  linkPackages(dir, packages);
  return dir;
}

/** Runs the built binary. */
export function cli(cwd, args, options = {}) {
  return execa(process.execPath, [CLI, ...args], { cwd, reject: false, ...options });
}

/** How an npm project runs Vitest. */
export const testSetup = (configFile = null) => ({ framework: 'vitest', configFile, exec: 'npx' });
