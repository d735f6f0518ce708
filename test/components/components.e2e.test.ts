import { describe, expect, test } from 'vitest';
import { review } from '../../dist/src/index.js';
import { writeFiles } from '../support/project.js';
import { commit, git } from '../support/repository.js';
import { componentProject, SVELTE, VUE } from './projects.js';

const verdicts = ({ mutations }) =>
  mutations.map((each) => `${each.file_path}:${each.line_number} ${each.replacement} ${each.status}`);
const issuesOf = ({ categories }) => categories.flatMap(({ findings }) => findings.flatMap(({ issues }) => issues));

describe('a review of components', { tags: ['slow'] }, () => {
  test('judges the scripts and templates of Vue at their own lines', async () => {
    const result = await review({ dir: componentProject(VUE), depth: 'full', cache: false });
    expect(verdicts(result)).toEqual(
      expect.arrayContaining([
        'src/SeatPicker.vue:4 {} killed',
        'src/SeatPicker.vue:7 taken.value > props.free killed',
        'src/SeatPicker.vue:14 free - taken <= few survived',
        'src/SeatPicker.vue:14 !(free - taken < few) killed',
        'src/SeatBadge.vue:1 !(seats !== 0) survived',
        'src/SeatBadge.vue:7 this.seats >= 1 killed',
        'src/SoldOut.vue:1 <!----> no-coverage',
      ]),
    );
    expect(issuesOf(result).filter(({ rule }) => rule === 'untested-function')).toMatchObject([
      { file_path: 'src/Closed.vue', description: 'No test renders `Closed`.' },
      { file_path: 'src/SoldOut.vue', description: 'No test renders `SoldOut`.' },
    ]);
    expect(result.scope.not_measured).toEqual([]);
  });

  test('judges the runes, reactive statements and markup of Svelte', async () => {
    const result = await review({ dir: componentProject(SVELTE), depth: 'full', cache: false });
    expect(verdicts(result)).toEqual(
      expect.arrayContaining([
        'src/Basket.svelte:5 prices.length - extra survived',
        'src/Basket.svelte:8 extra -= 1 no-coverage',
        'src/Basket.svelte:9 count >= limit survived',
        'src/Basket.svelte:9 !(count > limit) killed',
        'src/Total.svelte:3 all - price killed',
        'src/Total.svelte:6 <!----> killed',
      ]),
    );
  });

  test('says of each changed place in a script or template whether a test pins it', async () => {
    const file = 'src/SeatPicker.vue';
    const old = VUE[file].replace('>= props.free', '> props.free').replace('>Take<', '>Book<').replace('Hurry', 'Go');
    const dir = componentProject({ ...VUE, [file]: old, '.gitignore': 'node_modules\n' });
    git(dir, 'init', '--quiet');
    commit(dir);
    writeFiles(dir, { [file]: `${VUE[file]}<style>b { color: red }</style>\n` });
    const { change } = await review({ dir, since: 'HEAD', depth: 'quick', cache: false });
    expect(change.hunks.map(({ line_number, status }) => [line_number, status])).toEqual([
      [7, 'pinned'],
      [13, 'pinned'],
    ]);
  });
});
