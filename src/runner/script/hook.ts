// Loads first in each Node process of a test script. It stands in for the test framework, and tells how that was started.
import fs from 'node:fs';
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';
import type { Api, Conventions } from '../../frameworks/conventions.js';
import { interceptApi, type ApiCall } from './api-calls.js';
import { isInstall, isSkipped, nodeTestArguments, TASK_RUNNERS } from './steps.js';
import { onlyChecksTypes, withoutChecks } from './type-checks.js';

export interface HookOptions {
  /** Where starts are told, if anywhere. The hook goes on once its file has been taken away. */
  folder?: string;
  /** One that is not `isRun` is skipped. */
  frameworks: (Pick<Conventions, 'name' | 'binaries' | 'marker'> & { isRun: boolean; entries: Api['entries'] })[];
  /** Every step ends well, so that a failing check does not keep the script from its tests. */
  forgives?: boolean;
}

export interface Start {
  /** `inside` is a program that runs the framework through its API, with settings that cannot be seen. */
  kind: 'framework' | 'tasks' | 'inside';
  /** The framework's name, or the task runner's. */
  program: string;
  cwd: string;
  args: string[];
  nodeArgs: string[];
  env: Record<string, string | undefined>;
  /** In place of `args`, where a program has called the framework. */
  call?: ApiCall;
}

export const TOLD = '.start';
/** A file of this name tells that the script would have installed packages. */
export const INSTALLS = 'installs';

export function installHook({ folder, frameworks, forgives }: HookOptions): void {
  const noteOf = (pid: number): string => path.join(folder ?? '', `${pid}.process`);
  const note = (start: Start): void => {
    if (folder === undefined) return;
    const file = path.join(folder, `${process.pid}-${process.hrtime.bigint()}`);
    fs.writeFileSync(file, JSON.stringify(start));
    fs.renameSync(file, file + TOLD);
    while (fs.existsSync(file + TOLD)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  };
  const tell = (start: Start): void => {
    note(start);
    process.exit(0);
  };
  const [, main = '', ...args] = process.argv;
  const program = programOf(main);
  const parent = noteOf(isMainThread ? process.ppid : process.pid);
  const isWorker = !isMainThread || process.send !== undefined;
  // The workers of Node's own runner have no message channel, and nothing else has their marker.
  const marked = frameworks.find(
    ({ marker, binaries }) => marker && process.env[marker] && (isWorker || binaries.length === 0),
  );
  if (folder && marked?.isRun && fs.existsSync(parent))
    tell({ ...(JSON.parse(fs.readFileSync(parent, 'utf8')) as Start), program: marked.name });
  if (!isMainThread) return;

  const own = { program, cwd: process.cwd(), args, nodeArgs: process.execArgv, env: process.env };
  const ofNodeTest = nodeTestArguments(process.execArgv, process.argv.slice(1));
  const started = frameworks.find(({ name, binaries }) => (ofNodeTest ? name === 'node' : binaries.includes(program)));
  if (started && !started.isRun) process.exit(0);
  if (started)
    tell({ ...own, kind: 'framework', program: started.name, ...(ofNodeTest && { args: ofNodeTest, nodeArgs: [] }) });
  if (TASK_RUNNERS.includes(program)) tell({ ...own, kind: 'tasks' });
  if (folder && isInstall(program, args)) fs.writeFileSync(path.join(folder, INSTALLS), '');
  const binaries = frameworks.flatMap((each) => each.binaries);
  if (isSkipped(program, args, binaries) || onlyChecksTypes(program, args, own.cwd)) process.exit(0);
  process.argv.push(...withoutChecks(program, main, args));
  if (folder) fs.writeFileSync(noteOf(process.pid), JSON.stringify({ ...own, kind: 'inside', args: [], nodeArgs: [] }));
  for (const { name, entries } of frameworks.filter(({ isRun }) => isRun))
    interceptApi(entries, main, (call) =>
      note({ ...own, cwd: process.cwd(), args: process.argv.slice(2), kind: 'framework', program: name, call }),
    );
  if (forgives) process.on('exit', () => void (process.exitCode = 0));
}

/** The package that holds the file, or else the name of a file that has no extension. */
function programOf(main: string): string {
  const real = fs.existsSync(main) ? fs.realpathSync(main) : main;
  const inPackage = /.*node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(real.replaceAll('\\', '/'));
  return inPackage?.[1] ?? (path.extname(main) ? '' : path.basename(main));
}
