import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { stableRandom } from '../../dist/src/model/stable-hash.js';
import { editedText } from '../../dist/src/mutation/judge/real-edit.js';
import { startStrykerDiscovery } from '../../dist/src/mutation/stryker/discovery.js';
import { makeCopy } from '../../dist/src/project/copy/disposable-copy.js';
import { DEFAULT_CONFIG } from '../../dist/src/project/config/defaults.js';
import { discoverProject } from '../../dist/src/project/discover.js';
import { frameworkOf, geometricMean, inRepo, medianRuns, review, rootOf, timed, usage, WORKERS } from './timed.mjs';

const REAL_EDIT_LIMIT_MS = 120_000;
/** For each framework that Stryker has a runner for: that runner, and how to run the tests that load a file. */
const STOCK = {
  vitest: {
    plugin: inRepo('node_modules/@stryker-mutator/vitest-runner/dist/src/index.js'),
    related: (file) => ['node_modules/vitest/vitest.mjs', 'related', file, '--run', '--bail=1', '--pool=threads'],
  },
  jest: {
    plugin: inRepo('node_modules/@stryker-mutator/jest-runner/dist/src/index.js'),
    related: (file) => ['node_modules/jest/bin/jest.js', '--findRelatedTests', file, '--bail', '--runInBand'],
  },
};
const isDetected = (status) => /^(killed|timeout)$/i.test(status);
const keyOf = (file, { location: { start, end }, replacement }) =>
  [file, start.line, start.column, end.line, end.column, replacement].join(' ');

/** Source files in a seeded order until they hold enough mutants, so that nobody picks the scope. */
export async function scopeOf(root, fewestMutants) {
  const { sources, texts } = await discoverProject({ root, config: DEFAULT_CONFIG, info: null });
  const stryker = startStrykerDiscovery();
  const files = [];
  let count = 0;
  for (const file of sources.toSorted((a, b) => stableRandom('scope', a) - stableRandom('scope', b))) {
    if (count >= fewestMutants) break;
    const mutants = (await stryker.discover([{ file, text: texts[file] }], [])).get(file) ?? [];
    if (mutants.length > 0) files.push(file);
    count += mutants.length;
  }
  await stryker.close();
  return files;
}

async function runStryker(root, files, testRunner, plugin) {
  const copy = await makeCopy(root, {});
  try {
    const config = {
      mutate: files,
      testRunner,
      plugins: [plugin],
      concurrency: WORKERS,
      reporters: ['json'],
      tsconfigFile: 'none',
      logLevel: 'error',
    };
    fs.writeFileSync(path.join(copy.dir, 'stryker.conf.json'), JSON.stringify(config));
    // Stryker's sandbox has one link to the packages, and Vite would not follow a second one.
    fs.rmSync(path.join(copy.dir, 'node_modules'), { recursive: true });
    fs.cpSync(path.join(root, 'node_modules'), path.join(copy.dir, 'node_modules'), {
      recursive: true,
      verbatimSymlinks: true,
    });
    const run = await timed(copy.dir, [inRepo('node_modules/@stryker-mutator/core/bin/stryker.js'), 'run']);
    const report = JSON.parse(fs.readFileSync(path.join(copy.dir, 'reports/mutation/mutation.json'), 'utf8'));
    return {
      ...run,
      statuses: new Map(
        Object.entries(report.files).flatMap(([file, { mutants }]) =>
          mutants.map((mutant) => [keyOf(file, mutant), mutant.status]),
        ),
      ),
    };
  } finally {
    copy.remove();
  }
}

async function realEditIsDetected(root, mutant, { related }) {
  const text = fs.readFileSync(path.join(root, mutant.file), 'utf8');
  const copy = await makeCopy(root, { changes: new Map([[mutant.file, editedText(text, mutant)]]) });
  const args = [...related(mutant.file), '--passWithNoTests'];
  const { failed } = await execa(process.execPath, args, {
    cwd: copy.dir,
    reject: false,
    stdio: 'ignore',
    timeout: REAL_EDIT_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  copy.remove();
  return failed;
}

export async function againstStryker(names, { mutants: fewestMutants, runs }) {
  const ratios = { engine: [], review: [], plugin: [] };
  for (const name of names) {
    const root = rootOf(name);
    const framework = frameworkOf(root);
    const files = await scopeOf(root, fewestMutants);
    const { stock, ...ours } = await medianRuns(runs, {
      stock: () => runStryker(root, files, framework, STOCK[framework].plugin),
      engine: () => timed(root, [inRepo('bench/speed/judge-files.mjs'), String(WORKERS), ...files]),
      review: () => review(root, ...files, '--depth', 'full', '--no-cache'),
      ...(framework === 'vitest' && {
        plugin: () => runStryker(root, files, 'test-architect', inRepo('dist/src/stryker-plugin/index.js')),
      }),
    });
    const { plugin } = ours;
    const judged = JSON.parse(ours.engine.stdout);

    console.log(
      `\n${path.basename(name)}: ${files.length} files; ${stock.statuses.size} mutants for Stryker, ${judged.length} for our engine, ${ours.review.report.mutations.length} in our review`,
    );
    console.log(`  stock Stryker   ${usage(stock)}`);
    for (const [label, run] of Object.entries(ours)) {
      ratios[label].push(stock.wall / run.wall);
      console.log(`  our ${label}      ${usage(run)}: ${(stock.wall / run.wall).toFixed(1)} times as fast`);
    }
    for (const mutant of judged) {
      const key = keyOf(mutant.file, mutant.stryker);
      const verdicts = Object.entries({
        engine: mutant.status,
        stock: stock.statuses.get(key),
        ...(plugin && { plugin: plugin.statuses.get(key) }),
      });
      if (verdicts.every(([, status]) => isDetected(status) === isDetected(mutant.status))) continue;
      const truth = await realEditIsDetected(root, mutant, STOCK[framework]);
      const wrong = verdicts
        .filter(([, status]) => isDetected(status) !== truth)
        .map(([who, status]) => `${who} (${status})`);
      console.log(
        `  ${mutant.file}:${mutant.line} ${mutant.mutator}: the real edit ${truth ? 'fails' : 'passes'}; wrong: ${wrong.join(', ')}`,
      );
    }
  }
  for (const [label, values] of Object.entries(ratios))
    if (values.length > 0)
      console.log(`Geometric mean, ${label}: ${geometricMean(values).toFixed(1)} times stock Stryker`);
}
