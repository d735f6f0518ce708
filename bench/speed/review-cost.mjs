import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { buildProject } from '../build-project.mjs';
import { geometricMean, plainRun, review, usage } from './timed.mjs';

/** A cold `standard` review and a rerun from the cache, each against a plain run of the suite. */
export async function reviewCost(names) {
  const ratios = [];
  for (const name of names) {
    const dir = buildProject(name);
    fs.rmSync(path.join(dir, 'node_modules/.cache/test-architect'), { recursive: true, force: true });
    const [plain, cold, rerun] = [await plainRun(dir), await review(dir), await review(dir)];
    console.log(`\nreports: ${path.join(dir, 'reports/test-architect')}`);
    ratios.push(cold.wall / plain.wall);
    console.log(
      `${name}: ${cold.report.result.decision} ${cold.report.result.score}, ${cold.report.mutations.length} mutants`,
    );
    console.log(`  plain run    ${usage(plain)}`);
    console.log(`  cold review  ${usage(cold)}: ${(cold.wall / plain.wall).toFixed(1)} plain runs`);
    console.log(
      `  rerun        ${usage(rerun)}: ${(rerun.wall / plain.wall).toFixed(2)} plain runs, ${(rerun.wall / cold.wall).toFixed(2)} of the cold review`,
    );
  }
  console.log(`Geometric mean: a cold review costs ${geometricMean(ratios).toFixed(1)} plain runs`);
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
