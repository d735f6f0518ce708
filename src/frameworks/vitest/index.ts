import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { UserError } from '../../model/user-error.js';
import { foldersUpFrom } from '../../project/paths.js';
import { StartError } from '../../runner/trial.js';
import type { VitestInstall } from './protocol.js';

/** Warm workers lean on Vitest's internals, so they are used only where they have been checked. */
const TESTED_VERSIONS = /^(3\.2|4|5)\./;

/** The Vitest that `npx vitest` would run in the project. */
export function findVitest(root: string): VitestInstall {
  const found = foldersUpFrom(root)
    .map((dir) => path.join(dir, 'node_modules', 'vitest'))
    .find((dir) => fs.existsSync(path.join(dir, 'package.json')));
  if (!found) throw new StartError("Cannot find package 'vitest': it is not installed in this project.");
  const packageDir = fs.realpathSync.native(found);
  const { version } = JSON.parse(fs.readFileSync(path.join(packageDir, 'package.json'), 'utf8')) as { version: string };
  if (Number.parseInt(version, 10) < 3) {
    throw new UserError(
      `This project has Vitest ${version}; running tests needs Vitest 3 or later.`,
      'Upgrade Vitest, or read the tests with --static.',
    );
  }
  return { version, packageDir, nodeEntry: pathToFileURL(path.join(packageDir, 'dist', 'node.js')).href };
}

export function isTestedVersion(version: string): boolean {
  return TESTED_VERSIONS.test(version);
}
