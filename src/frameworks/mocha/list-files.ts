// Loads first in a run of Mocha's own binary. It loads the test files, tells what each of them declares, and runs none.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import process from 'node:process';
import { ask, receiveStart } from '../../runner/runtime/host-pipe.js';
import { readTree } from '../../runner/runtime/test-tree.js';
import { spyOn } from '../../sandbox/guard/spy.js';
import { loadMocha, SHAPE } from './internals.js';

export interface Listing {
  /** Absolute, in the order of their loading. A file that does not load counts as having tests. */
  files: { file: string; hasTests: boolean; isForAll: boolean }[];
  /** As the config or the flags name them. */
  required: string[];
  specs: string[];
}

const { install } = receiveStart();
const { prototype } = loadMocha(install);
const { loadFilesAsync } = prototype;
// The binary starts a second Node when its flags or its config hold flags of Node's.
spyOn(childProcess, 'spawn', ([, args]) => {
  if (!String(args).includes(path.join(install.packageDir, 'lib', 'cli'))) return;
  ask(args);
  process.exit(0);
});
syncBuiltinESMExports();
// Whatever the files leave running is not for this process to judge.
process.on('uncaughtException', () => {});

prototype.loadFilesAsync = async function (...args) {
  const { suite, options } = this;
  const first = (options.file ?? []).map((file) => path.resolve(file));
  const count = (): [tests: number, hooks: number] => [
    readTree(suite, SHAPE).tests.length,
    [suite._beforeAll, suite._beforeEach, suite._afterEach, suite._afterAll].flat().length,
  ];
  const files: Listing['files'] = [];
  for (const file of new Set(this.files.map((each) => path.resolve(each)))) {
    const [tests, hooks] = count();
    this.files = [file];
    const hasLoaded = await loadFilesAsync.apply(this, args).then(
      () => true,
      () => false,
    );
    const [testsNow, hooksNow] = count();
    // With `--delay`, a file may declare its tests at any time.
    const mayDeclare = options.delay === true && /\b(it|test)\(/.test(fs.readFileSync(file, 'utf8'));
    const hasTests = !hasLoaded || testsNow > tests || mayDeclare;
    files.push({ file, hasTests, isForAll: !hasTests || hooksNow > hooks || first.includes(file) });
  }
  ask({ files, required: options.require ?? [], specs: options.spec ?? [] } satisfies Listing);
  process.exit(0);
};
