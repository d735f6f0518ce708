import fs from 'node:fs';
import path from 'node:path';
import type { Conventions } from '../frameworks/conventions.js';
import { UserError } from '../model/user-error.js';
import { findPnpPackage } from '../project/copy/plug-and-play.js';
import { foldersUpFrom } from '../project/paths.js';
import { StartError } from '../sandbox/sandbox.js';

/** The project's own installed copy of a test framework. */
export interface Install {
  version: string;
  packageDir: string;
  /** Whether a worker of this version can run one trial after another. Absent where no version's can. */
  canWarm?: boolean;
}

/** Stryker's own runner for a framework, for `--stock-runner`. */
export interface StockRunner {
  /** The package that Stryker loads. */
  plugin: string;
  /** The settings that select and configure it. */
  settings(configFile: string | null): object;
  /** Throws a `UserError` when it gives wrong verdicts on this version of the framework. */
  refuseUnfit(version: string): void;
}

/** How to run a framework by its own binary, to see whether a failure is the project's too. */
export interface BareRun {
  /** What Node is started with. `args` are the script's, and `files` are absolute. */
  args(install: Install, args: string[], configFile: string | null, files: string[]): string[];
  /** The lines that name what passed and what failed. Each has its file, and ends with its test's titles if it has any. */
  read(output: string): { passed: string[]; failed: string[] };
}

/** A test framework, as a runner drives it. See docs/extending.md. */
export interface TestFramework {
  conventions: Conventions;
  /** Throws a `StartError` when the project has none. */
  find(root: string): Install;
  /** The module of the process that lists the tests and runs trials, by `protocol.ts`. Absolute. */
  host: string;
  /** The module of a process that runs several files in one go, for coverage and for faults between files. */
  plainRun: string;
  /** It has no shuffle of its own, so its workers and the commands that we offer use `frameworks/shuffle.ts`. */
  needsShuffler?: boolean;
  /** Test files of one project can share a warm worker when this is the same for their texts. */
  environmentOf?(text: string): string;
  bareRun: BareRun;
  stockRunner?: StockRunner;
}

/** The copy of a framework's package that `npx` would run in the project. */
export function findInstall(root: string, { name, title }: Conventions, oldestMajor: number): Install {
  const { dir: packageDir, version } = findPnpPackage(root, name) ?? findInstalled(root, name);
  if (Number.parseInt(version, 10) < oldestMajor) {
    throw new UserError(
      `This project has ${title} ${version}; running tests needs ${title} ${oldestMajor} or later.`,
      `Upgrade ${title}, or read the tests with --static.`,
    );
  }
  return { version, packageDir };
}

function findInstalled(root: string, name: string): { dir: string; version: string } {
  const found = foldersUpFrom(root)
    .map((dir) => path.join(dir, 'node_modules', name))
    .find((dir) => fs.existsSync(path.join(dir, 'package.json')));
  if (!found) throw new StartError(`Cannot find package '${name}': it is not installed in this project.`);
  const dir = fs.realpathSync.native(found);
  const { version } = JSON.parse(fs.readFileSync(path.join(dir, 'package.json'), 'utf8')) as { version: string };
  return { dir, version };
}
