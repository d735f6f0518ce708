// Degrades a project's suite in five ways, each in a copy, and prints every score. Exits 1 if one is not below the original.
// usage: node bench/degrade/run.mjs PROJECT_FOLDER [--depth standard] [--step NAME]... [--save-evidence DIR]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { withReviewer } from '../../dist/src/review/reviewer.js';
import { decide } from '../../dist/src/rubric/decide.js';
import { STEPS } from './steps.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    depth: { type: 'string', default: 'standard' },
    step: { type: 'string', multiple: true, default: Object.keys(STEPS) },
    'save-evidence': { type: 'string' },
  },
});
if (positionals.length !== 1 || !values.step.every((step) => Object.hasOwn(STEPS, step))) {
  console.error(`Give one project folder. Steps: ${Object.keys(STEPS).join(', ')}.`);
  process.exit(2);
}
const project = path.resolve(positionals[0]);

console.log(
  '| Suite | Score | Decision | Auto-fails | Ineffective tests | Failing tests | Mutation score |\n|---|---|---|---|---|---|---|',
);
const original = await reviewCopy('original', () => {});
for (const step of values.step) {
  const { result } = await reviewCopy(step, (dir) => {
    for (const file of original.scope.test_files) {
      fs.writeFileSync(path.join(dir, file), STEPS[step](file, fs.readFileSync(path.join(dir, file), 'utf8')));
    }
  });
  if (result.score === null || result.score >= original.result.score) process.exitCode = 1;
}

async function reviewCopy(name, degrade) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'degraded-'));
  try {
    fs.cpSync(project, dir, {
      recursive: true,
      filter: (file) => !['node_modules', '.git'].includes(path.basename(file)),
    });
    fs.symlinkSync(nearestNodeModules(project), path.join(dir, 'node_modules'), 'junction');
    degrade(dir);
    const evidence = await withReviewer(({ gather }) => gather({ dir, depth: values.depth, cache: false }));
    if (values['save-evidence']) {
      fs.mkdirSync(values['save-evidence'], { recursive: true });
      fs.writeFileSync(
        path.join(values['save-evidence'], `${path.basename(project)}-${name}.json`),
        JSON.stringify(evidence),
      );
    }
    const review = decide(evidence);
    const { result, suite } = review;
    const autoFails =
      review.auto_fail
        .filter(({ triggered }) => triggered)
        .map(({ id }) => id)
        .join(', ') || 'none';
    console.log(
      `| ${[name, result.score, result.decision, autoFails, suite.ineffective, suite.failed, `${suite.mutation_score}%`].join(' | ')} |`,
    );
    return review;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

function nearestNodeModules(dir) {
  const folder = path.join(dir, 'node_modules');
  if (fs.existsSync(path.join(folder, 'vitest'))) return folder;
  if (path.dirname(dir) === dir) throw new Error(`Vitest is not installed in ${project}.`);
  return nearestNodeModules(path.dirname(dir));
}
