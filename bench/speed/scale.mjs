import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildProject } from '../build-project.mjs';
import { review, usage } from './timed.mjs';

const COPIES = 10;

/** A `full` review of form-core against one of a project that holds ten copies of it. */
export async function scale() {
  const small = buildProject('form-core');
  const large = fs.mkdtempSync(path.join(os.tmpdir(), 'test-architect-scale-'));
  try {
    for (const file of ['package.json', 'vitest.config.mjs'])
      fs.copyFileSync(path.join(small, file), path.join(large, file));
    fs.symlinkSync(path.join(small, 'node_modules'), path.join(large, 'node_modules'), 'junction');
    for (let copy = 0; copy < COPIES; copy++)
      fs.cpSync(path.join(small, 'src'), path.join(large, 'src', `part-${copy}`), { recursive: true });
    const [one, ten] = [
      await review(small, '--depth', 'full', '--no-cache'),
      await review(large, '--depth', 'full', '--no-cache'),
    ];
    console.log(`\nform-core at full, ${one.report.mutations.length} mutants: ${usage(one)}`);
    console.log(
      `${COPIES} times that, ${ten.report.mutations.length} mutants: ${usage(ten)}: ${(ten.wall / one.wall).toFixed(1)} times as long`,
    );
  } finally {
    fs.rmSync(large, { recursive: true, force: true });
  }
}
