import path from 'node:path';

export const isPinned = ({ hunks }) => hunks.some(({ status }) => status === 'pinned');

/** Reviews one commit. If it is a real fix, reviews it again with its test changes taken out. */
export async function replayCommit({ id, tests, sources }, scratch, runs, out) {
  const parent = `${id}^`;
  const [before, after] = [scratch.tree(parent), scratch.tree(id)];
  const review = await runs.review(after, before, path.join(out, 'review'));
  if (tests.length === 0 || sources.length === 0) return { review, ownTests: [] };

  const ownFiles = [...new Set(tests.map((file) => file.replace(/__snapshots__\/(.*)\.snap$/, '$1')))];
  const onOldCode = scratch.tree(parent, tests, id);
  const ran = await runs.outcomes(onOldCode, 'run', ownFiles);
  // A helper has no tests of its own. They run in the files that import it.
  const hasHelper = ownFiles.some((own) => !ran?.some(({ file }) => file === own));
  const ownTests = await testsThatNeed(after, onOldCode, hasHelper ? 'related' : 'run', ownFiles);
  if (!ownTests?.length) return { review, ownTests };

  const bare = scratch.tree(id, tests, parent);
  const withoutTests = await runs.review(bare, before, path.join(out, 'without-tests'));
  // The related files can be most of the suite, so they run only when there is a claim to check.
  const oldTests = isPinned(withoutTests) ? await testsThatNeed(bare, before, 'related', sources) : undefined;
  return { review, ownTests, withoutTests, oldTests };

  /** The tests that fail on the old code and pass on the new, or null if plain Vitest could not tell. */
  async function testsThatNeed(newTree, oldTree, command, files) {
    const failed = (await runs.outcomes(oldTree, command, files))?.filter(({ status }) => status === 'failed');
    if (!failed?.length) return failed ?? null;
    const now = await runs.outcomes(newTree, 'run', [...new Set(failed.map(({ file }) => file))].sort());
    // Titles repeat, as when two Vitest projects run one file.
    const passesNow = ({ file, test }) => {
      const same = now.filter((one) => one.file === file && one.test === test);
      return same.length > 0 && same.every(({ status }) => status === 'passed');
    };
    return now && failed.filter(passesNow).map(({ file, test }) => ({ file, test }));
  }
}
