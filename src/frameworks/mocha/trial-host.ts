// The entry of the process that lists Mocha's files, and starts a worker for each trial.
import fs from 'node:fs';
import path from 'node:path';
import { projectPath } from '../../project/paths.js';
import { runHost, loadsTypeChecker, plainInfo, serveTrials, type WorkerCommand } from '../../runner/piped-workers.js';
import { hostOptions, type HostReady, type HostRequest } from '../../runner/protocol.js';
import { projectFiles } from '../../sandbox/project-terms.js';
import { suiteArguments } from './command-line.js';
import { readSuite, setupFilesOf, workerCommand, type Suite } from './commands.js';

const options = hostOptions();
const { dir } = options.places;

function describe(suite: Suite): HostReady {
  const tests = projectFiles(
    suite.files.flatMap(({ file, hasTests }) => (hasTests ? file : [])),
    dir,
  );
  const helpers = suite.files.filter(({ hasTests }) => !hasTests).map(({ file }) => projectPath(process.cwd(), file));
  const configs = fs
    .readdirSync('.')
    .filter((name) => /^\.mocharc\.[cm]?js$/.test(name))
    .map((name) => path.resolve(name));
  const isSpec = (word: string, at: number, all: string[]): boolean =>
    word === '--spec' ||
    (suite.specs.includes(word.replace(/^--spec=/, '')) &&
      !/^(-r|--(require|file|ignore|exclude))$/.test(all[at - 1] ?? ''));
  const args = suiteArguments(options.args);
  return {
    info: {
      ...plainInfo('mocha', options, tests, projectFiles([...setupFilesOf(suite), ...configs], dir)),
      isolate: false,
    },
    setup: { runs: false, modules: [], effects: [] },
    coldProjects: [],
    flags: [...args.filter((...each) => !isSpec(...each)), ...helpers.flatMap((file) => ['--file', file])],
    namesFiles: suite.specs.some((spec) => spec !== 'test' && !args.some((word) => word.endsWith(spec))),
    checksTypes: loadsTypeChecker([...suite.start, ...suite.required]),
    sharesProcess: true,
  };
}

/** A file runs with the helpers, and with the root hooks of the others, which Mocha gives to every test. */
function commandFor(suite: Suite, { file, company }: HostRequest): WorkerCommand {
  const own = path.join(dir, file.file);
  const all = [...new Set([...suite.files.map((each) => each.file), own])];
  if (company === 'all') return workerCommand(suite, { load: all, run: all, record: [] });
  const load = company ? all : all.filter((each, at) => each === own || suite.files[at]!.isForAll);
  const run = company === 'run' ? all.slice(0, all.indexOf(own) + 1) : [own];
  return workerCommand(suite, { load, run, record: [own] });
}

await runHost(async () => {
  const suite = await readSuite(options);
  await serveTrials(options, describe(suite), (request) => commandFor(suite, request));
});
