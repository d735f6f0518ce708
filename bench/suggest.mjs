// How many survivors get a test from `suggest`, and whether each test holds under plain Vitest with its mutant's real edit.
// Usage: node bench/suggest.mjs [--depth standard] [NAME...]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { buildProject } from './build-project.mjs';

const CLI = fileURLToPath(new URL('../dist/src/cli/main.js', import.meta.url));
const VITEST_LIMIT_MS = 300_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { depth: { type: 'string', default: 'standard' } },
});
console.log(
  '| Project | Reached survivors | With a test | Rate | Unreached mutants | With a test | Tests | With a cast | Wrong under plain Vitest |',
);
console.log('|---|---|---|---|---|---|---|---|---|');
for (const name of positionals.length > 0 ? positionals : ['json-match', 'form-core', 'tldraw-store']) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'bench-suggest-')));
  try {
    await measure(name, scratch);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

async function measure(name, scratch) {
  const [built, dir, out] = [buildProject(name), path.join(scratch, name), path.join(scratch, 'out')];
  fs.cpSync(built, dir, { recursive: true, filter: (file) => path.basename(file) !== 'node_modules' });
  fs.symlinkSync(path.join(built, 'node_modules'), path.join(dir, 'node_modules'), 'junction');
  const { stdout } = await execa(
    process.execPath,
    [CLI, 'suggest', dir, '--write', '--depth', values.depth, '--format', 'json', '--out', out],
    { stderr: 'inherit' },
  );
  const { suggestions, unsolved } = JSON.parse(stdout);
  const { mutations } = JSON.parse(fs.readFileSync(path.join(out, 'report.json'), 'utf8'));

  const files = [...new Set(suggestions.map(({ file_path }) => file_path))];
  const onOriginal = files.length > 0 ? await runVitest(dir, files) : new Map();
  const wrong = [];
  for (const { mutant, file_path: file, test } of suggestions) {
    const key = `${file} > ${test}`;
    const edited = await withEdit(
      dir,
      mutations.find(({ id }) => id === mutant),
      () => runVitest(dir, [file]),
    );
    if (onOriginal.get(key) !== 'passed' || edited.get(key) !== 'failed')
      wrong.push(`${mutant} (${key}): ${onOriginal.get(key)} as is, ${edited.get(key)} when edited`);
  }

  const counts = (status) =>
    [[...suggestions, ...unsolved], suggestions].map((list) => list.filter((entry) => entry.status === status).length);
  const [survivors, solved] = counts('survived');
  const tests = new Map(suggestions.map(({ file_path, test, witness }) => [`${file_path} > ${test}`, witness.call]));
  const casts = [...tests.values()].filter((call) => call.includes(' as never')).length;
  const rate = `${Math.round((100 * solved) / survivors)}%`;
  console.log(
    `| ${[name, survivors, solved, rate, ...counts('no-coverage'), tests.size, casts, `${wrong.length} of ${suggestions.length}`].join(' | ')} |`,
  );
  for (const line of wrong) console.error(`WRONG ${line}`);
  if (wrong.length > 0) process.exitCode = 1;
}

/** The state of each test, by its file and full name. */
async function runVitest(dir, files) {
  const report = path.join(dir, '..', 'vitest.json');
  fs.rmSync(report, { force: true });
  const args = [
    path.join(dir, 'node_modules/vitest/vitest.mjs'),
    'run',
    '--reporter=json',
    `--outputFile=${report}`,
    ...files,
  ];
  await execa(process.execPath, args, { cwd: dir, reject: false, timeout: VITEST_LIMIT_MS, killSignal: 'SIGKILL' });
  const { testResults = [] } = fs.existsSync(report) ? JSON.parse(fs.readFileSync(report, 'utf8')) : {};
  return new Map(
    testResults.flatMap(({ name, assertionResults }) =>
      assertionResults.map(({ ancestorTitles, title, status }) => [
        [path.relative(dir, name).replaceAll(path.sep, '/'), ...ancestorTitles, title].join(' > '),
        status,
      ]),
    ),
  );
}

async function withEdit(dir, { file_path: file, location, original, replacement }, work) {
  const target = path.join(dir, file);
  const text = fs.readFileSync(target, 'utf8');
  const start =
    text
      .split('\n')
      .slice(0, location.start.line - 1)
      .reduce((sum, line) => sum + line.length + 1, 0) +
    location.start.column -
    1;
  if (!text.startsWith(original, start))
    throw new Error(`${file}:${location.start.line} does not hold the text that the report quotes.`);
  fs.writeFileSync(target, text.slice(0, start) + replacement + text.slice(start + original.length));
  try {
    return await work();
  } finally {
    fs.writeFileSync(target, text);
  }
}
