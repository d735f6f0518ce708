import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { stockJudge } from '../../src/review/stock-judge.js';
import { makeProject } from '../support/project.js';
import { scriptedBench } from './scripted-bench.js';

test("makes no copy when there is no mutant of Stryker's, so a project too large to copy is no obstacle", async () => {
  const root = makeProject({ 'film.mp4': '' });
  fs.truncateSync(path.join(root, 'film.mp4'), 5 * 2 ** 30);
  const judge = stockJudge({ root, omit: [] }, scriptedBench());

  expect(await judge([], [])).toEqual([]);
});
