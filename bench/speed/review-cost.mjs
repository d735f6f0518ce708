import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { buildProject } from '../build-project.mjs';
import { geometricMean, medianRuns, plainRun, review, rootOf, usage } from './timed.mjs';

/** Cold reviews, and a rerun from the cache, each against a plain run of the suite. */
export async function reviewCost(names, runs) {
  const ratios = { quick: [], standard: [], rerun: [] };
  for (const name of names) {
    const dir = rootOf(name);
    const cold = (depth) => {
      fs.rmSync(path.join(dir, 'node_modules/.cache/test-architect'), { recursive: true, force: true });
      return review(dir, '--depth', depth);
    };
    const { plain } = await medianRuns(Math.max(runs, 3), { plain: () => plainRun(dir) });
    const reviews = await medianRuns(runs, {
      quick: () => cold('quick'),
      standard: () => cold('standard'),
      rerun: () => review(dir),
    });
    console.log(`\n${path.basename(name)}\n  plain run  ${usage(plain)}`);
    for (const [label, run] of Object.entries(reviews)) {
      const { result, mutations } = run.report;
      ratios[label].push(run.wall / plain.wall);
      console.log(
        `  ${label.padEnd(9)}  ${usage(run)}: ${ratios[label].at(-1).toFixed(2)} plain runs; ${result.decision} ${result.score}, ${mutations.length} mutants`,
      );
    }
  }
  for (const [label, values] of Object.entries(ratios))
    console.log(`Geometric mean, ${label}: ${geometricMean(values).toFixed(1)} plain runs`);
}

/** The peak memory of a review of the largest project. */
export async function memory() {
  console.log(`\nzod: ${usage(await review(buildProject('zod'), '--no-cache'))}`);
}

/** Edits that keep the behaviour of one function: one that few test files load, and one that most of them do. */
const CHANGES = [
  ['src/auth/handleAuthCallback.ts', /if \((!\w+)\)/, 'if (Boolean($1))'],
  ['src/utils/hashString.ts', /i < str\.length/, 'str.length > i'],
];

export async function changeCost() {
  const dir = buildProject('sanity-sdk');
  const plain = await plainRun(dir);
  console.log(`\nsanity-sdk\n  plain run  ${usage(plain)}`);
  for (const [file, pattern, replacement] of CHANGES) {
    const text = fs.readFileSync(path.join(dir, file), 'utf8');
    if (!pattern.test(text)) throw new Error(`${file} has no ${pattern}.`);
    fs.writeFileSync(path.join(dir, file), text.replace(pattern, replacement));
    try {
      const run = await review(dir, '--since', 'HEAD', '--no-cache');
      console.log(
        `  --since after an edit in ${file} (${run.report.suite.test_files} test files)  ${usage(run)}: ${(run.wall / plain.wall).toFixed(2)} plain runs`,
      );
    } finally {
      execaSync('git', ['checkout', '--', file], { cwd: dir });
    }
  }
}
