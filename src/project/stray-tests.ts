import { isFixture, looksLikeTest } from './layout/names.js';
import { openTree } from './layout/tree.js';

/** Files that look like tests, in all the usual places and under all the usual names. For when Vitest finds none. */
export async function findStrayTests(root: string): Promise<string[]> {
  const tree = await openTree(root);
  return tree.files.filter((file) => looksLikeTest(file, tree.read) && !isFixture(file));
}
