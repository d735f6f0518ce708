// A fix is coupled when its code has a mutant that the fix's own tests kill, and the tests before it do not.
import fs from 'node:fs';
import path from 'node:path';
import { isCaught } from '../../dist/src/model/mutant.js';
import { createMutantMaker, mutantsOf } from '../../dist/src/mutation/make/mutant-maker.js';
import { startStrykerDiscovery } from '../../dist/src/mutation/stryker/discovery.js';
import { strykerEdits } from '../../dist/src/mutation/stryker/stryker-edits.js';
import { DEFAULT_CONFIG } from '../../dist/src/project/config/defaults.js';
import { testsDependingOn } from '../../dist/src/review/change/relevant-tests.js';
import { measure } from '../../dist/src/review/pipeline.js';
import { withReviewer } from '../../dist/src/review/reviewer.js';
import { git } from '../replay/history.mjs';

/** The first and last line of each changed stretch, before (`-`) or after (`+`) the commit. */
export function changedLines(top, id, file, side) {
  const heads = git(top, ['diff', '--unified=0', `${id}^`, id, '--', file]).match(/^@@.*?@@/gm) ?? [];
  return heads.map((head) => {
    const [, first, count = 1] = new RegExp(`[${side}](\\d+)(?:,(\\d+))?`).exec(head);
    return [Number(first), Number(first) + Math.max(0, count - 1)];
  });
}

/** The old scripts of a project name tools that one install does not have, so the runner is started bare. */
export function checkOutBare(scratch, tree) {
  scratch.checkOut(tree);
  const file = path.join(scratch.dir, 'package.json');
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), scripts: {} }));
}

function inTree(scratch, tree, workers, job) {
  checkOutBare(scratch, tree);
  return withReviewer(({ withProject }) => withProject({ root: scratch.dir, config: DEFAULT_CONFIG, workers }, job));
}

const run = (runnable, mutants, files) =>
  measure(runnable, mutants, {
    depth: 'quick',
    seed: 1,
    isPreview: true,
    files: runnable.pool.first.info.testFiles.filter(({ file }) => files.includes(file)),
  });

const testsIn = ({ run }, state) =>
  (run?.files ?? []).flatMap(({ tests }) => tests.filter((test) => test.state === state).map(({ id }) => id));

/** Ours and all of Stryker's, on the changed lines and in the innermost functions around them. */
async function mutantsOfFix(scratch, { id, sources: changed }, { syntax, sources }, stryker) {
  const own = sources.filter(({ file }) => changed.includes(file));
  const requests = own.map(({ file }) => ({ file, text: syntax.project.texts[file] }));
  const strykers = [...(await stryker.discover(requests, []))].flatMap(([file, found]) => {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    return mutantsOf(file, sourceFile, strykerEdits(sourceFile, found, []));
  });
  const ranges = own.flatMap(({ file, functions }) =>
    changedLines(scratch.top, id, file, '+').flatMap(([first, last]) => {
      const around = [first, last].flatMap(
        (line) => functions.findLast((each) => each.line <= line && line <= each.endLine) ?? [],
      );
      return [{ line: first, endLine: last }, ...around].map(({ line, endLine }) => ({ file, line, endLine }));
    }),
  );
  return [...createMutantMaker(syntax, [], 'full', () => stryker).tsMorph(own), ...strykers].filter(
    ({ file, line, ignoredBecause }) =>
      !ignoredBecause && ranges.some((range) => range.file === file && range.line <= line && line <= range.endLine),
  );
}

export async function couplingOf(scratch, commit, workers) {
  const { id, tests, sources } = commit;
  const stryker = startStrykerDiscovery();
  try {
    const onOldCode = await inTree(scratch, scratch.tree(`${id}^`, tests, id), workers, (runnable) =>
      run(runnable, [], tests),
    );
    const failing = testsIn(onOldCode, 'failed');
    if (failing.length === 0) return { skipped: 'no test of it fails on the parent' };

    // Most mutants die here, so the fix's own tests meet only the few that are left.
    const before = await inTree(scratch, scratch.tree(id, tests, `${id}^`), workers, async (runnable) =>
      run(
        runnable,
        await mutantsOfFix(scratch, commit, runnable, stryker),
        testsDependingOn(sources, runnable.project),
      ),
    );
    if (before.failure) return { skipped: "the parent's tests do not run" };
    const missed = before.mutants.filter(({ status }) => status === 'survived' || status === 'no-coverage');
    const bare = missed.map((mutant) => ({ ...mutant, status: undefined }));
    const after = await inTree(scratch, scratch.tree(id), workers, (runnable) => run(runnable, bare, tests));
    if (!testsIn(after, 'passed').some((test) => failing.includes(test)))
      return { skipped: 'no test that fails on the parent passes on it' };

    const coupled = new Set(after.mutants.filter(isCaught).map((mutant) => mutant.id));
    return {
      mutants: before.mutants.map(({ id, engine, mutator, file, line, original, replacement, status }) => ({
        ...{ engine, mutator, file, line, original, replacement, status },
        isCoupled: coupled.has(id),
      })),
    };
  } finally {
    await stryker.close();
  }
}
