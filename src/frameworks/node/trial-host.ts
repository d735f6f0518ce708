// The entry of the process that lists the files of a `node --test`, and starts a worker for each trial.
import fs from 'node:fs';
import path from 'node:path';
import { byText } from '../../project/paths.js';
import { askOnce, runHost, loadsTypeChecker, plainInfo, serveTrials } from '../../runner/piped-workers.js';
import { hostOptions } from '../../runner/protocol.js';
import { watchEffects } from '../../runner/runtime/effects.js';
import { loadedFiles } from '../../runner/runtime/loaded-files.js';
import { projectFiles } from '../../sandbox/project-terms.js';
import { readCommandLine } from './command-line.js';
import { listingCommand, preloadsIn, setUp, workerCommand } from './commands.js';

/** Node runs every file in a `test` folder, helpers too. One that could declare or check nothing is only that. */
const MAY_TEST = /node:test|\b(assert|expect|test|it|describe|suite)\b|^[\w.]+\(/m;

const options = hostOptions();
const { dir } = options.places;
await runHost(async () => {
  const { flags, globalSetup } = readCommandLine(options.args);
  const found = (await askOnce<string[]>(options, listingCommand(options))).map((file) => path.resolve(file));
  const isTest = (file: string): boolean =>
    /\b(test|spec)\b/.test(path.basename(file)) || mayTest(fs.readFileSync(file, 'utf8'));
  const effects = watchEffects(options.places, { ignoresTools: true });
  const tests = projectFiles(found.filter(isTest), dir).sort(byText);
  effects.seen.clear();
  const tearDown = await setUp(options);
  const modules = projectFiles(loadedFiles(), dir);
  const support = [...preloadsIn(flags), ...(globalSetup ? [path.resolve(globalSetup)] : [])];
  const ready = {
    info: {
      ...plainInfo('node', options, tests, projectFiles(support, dir)),
      fileParallelism: !/--test-concurrency[=\0]1(\0|$)/.test(options.args.join('\0')),
    },
    setup: { runs: globalSetup !== undefined, modules, effects: [...effects.seen] },
    coldProjects: [],
    flags,
    checksTypes: loadsTypeChecker(flags),
  };
  await serveTrials(options, ready, ({ file }) => workerCommand(options, file.file));
  await tearDown();
});

function mayTest(text: string): boolean {
  return text.trim() === '' || MAY_TEST.test(text);
}
