import type { Order } from '../../independence/file-trials.js';
import type { TestFileRef } from '../../model/project.js';
import { shellWord, vitestRun } from '../../model/shell.js';
import { REDACTED } from '../../project/secrets.js';
import type { TestResult } from '../../runner/trial.js';

/** Beyond this many tests, naming them is no shorter than running the file. */
const MOST_NAMED = 2;

/** A plain Vitest command that runs these tests of a file. */
export function vitestCommand(file: TestFileRef, tests: TestResult[], order: Order, configFile: string | null): string {
  const named =
    order.tests && order.tests.length <= MOST_NAMED ? order.tests.flatMap((index) => tests[index] ?? []) : [];
  return [
    ...start([file], configFile),
    ...(named.length > 0 ? ['-t', shellWord([...new Set(named.map((test) => pattern(test, tests)))].join('|'))] : []),
    ...(order.shuffleSeed === undefined ? [] : ['--sequence.shuffle.tests', `--sequence.seed=${order.shuffleSeed}`]),
  ].join(' ');
}

/** Vitest cannot be told the order of files either. Of these two seeds, one swaps a pair and the other does not. */
export function bothOrdersCommand(files: TestFileRef[], configFile: string | null): string {
  const run = [...start(files, configFile), '--no-file-parallelism', '--sequence.shuffle.files'].join(' ');
  return `${run} --sequence.seed=1 && ${run} --sequence.seed=3`;
}

function start(files: TestFileRef[], configFile: string | null): string[] {
  const projects = [...new Set(files.map(({ project }) => project))].filter(Boolean);
  return [
    vitestRun(
      configFile,
      files.map(({ file }) => file),
    ),
    ...projects.map((project) => shellWord(`--project=${project}`)),
  ];
}

/** Vitest versions join the titles of a test's path differently, so the pattern leaves that open. */
function pattern(test: TestResult, all: TestResult[]): string {
  const title = test.path.at(-1) ?? '';
  const isUnique = all.every((other) => other === test || !other.path.join(' ').endsWith(title));
  const escaped = (isUnique ? [title] : test.path).map((part) =>
    part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\p{Cc}/gu, '[^]'),
  );
  return `${isUnique ? '' : '^ ?'}${escaped.join('[ >]+').replaceAll(REDACTED, '.*')}$`.replace(/^-/, '[-]');
}
