import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { builtModule } from '../../src/project/own-package.js';
import { readHistory } from '../../src/report/history.js';
import { scratchFolder } from '../support/project.js';
import { sampleReview } from './sample.js';

it('loses no line when processes record at once', async () => {
  const file = path.join(scratchFolder(), 'history.jsonl');
  const script = `const { recordReview } = await import(process.argv[1]);
    for (let run = 0; run < 25; run++) recordReview(process.argv[2], JSON.parse(process.argv[3]));`;
  const module = pathToFileURL(builtModule('report/history.js')).href;
  await Promise.all(
    [1, 2, 3, 4].map(() =>
      execa(process.execPath, ['--input-type=module', '-e', script, module, file, JSON.stringify(sampleReview())]),
    ),
  );
  expect(readHistory(file).entries.map(({ score }) => score)).toEqual(Array(100).fill(68));
});
