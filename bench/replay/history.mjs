import path from 'node:path';
import { execaSync } from 'execa';

export const git = (cwd, args, options) => execaSync('git', args, { cwd, ...options }).stdout;
export const splitAtNul = (text) => text.split('\0').filter(Boolean);

const CODE = /\.([cm]?[jt]sx?|vue|svelte)$/;
/** By name alone, so that the ground truth owes nothing to the product's own discovery. */
const TEST_SIDE =
  /\.(test|spec)(-d)?\.|(^|\/)(tests?|specs?|test-utils|fixtures|__(tests|mocks|snapshots|fixtures)__)\//;

/**
 * The commits to replay, newest first: those that are listed, or else the last `count` on the first-parent line of
 * `range` that change code under `touching`. A merge is the change that it made to its first parent.
 */
export function chooseCommits(clone, { commits, range, count, touching, project, omit }) {
  const walk = commits.length > 0 ? ['--no-walk=unsorted', ...commits] : ['--first-parent', range];
  const limit = commits.length > 0 ? [] : touching;
  const chosen = [];
  for (const line of splitAtNul(
    git(clone, ['log', '-z', '--min-parents=1', '--format=%H %s', ...walk, '--', ...limit]),
  )) {
    const [id, subject] = [line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1)];
    const changedUnder = (folders) =>
      splitAtNul(
        git(clone, [
          'diff-tree',
          '-r',
          '-z',
          '--name-only',
          `${id}^`,
          id,
          '--',
          ...folders,
          ...omit.map((one) => `:!${one}`),
        ]),
      );
    if (commits.length === 0 && !changedUnder(touching).some((file) => CODE.test(file))) continue;
    const files = changedUnder(['.']);
    const tests = files.filter((file) => TEST_SIDE.test(path.posix.relative(project, file)));
    chosen.push({ id, subject, tests, sources: files.filter((file) => CODE.test(file) && !tests.includes(file)) });
    if (commits.length === 0 && chosen.length === count) break;
  }
  return chosen;
}
