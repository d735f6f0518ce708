import { expect, onTestFinished, test } from 'vitest';
import { keepStrykerDiscovery } from '../../src/mutation/stryker/discovery.js';

test('a kept discovery answers each edit of a file, also past the requests that one process takes', async () => {
  const kept = keepStrykerDiscovery();
  onTestFinished(kept.close);
  const limits = Array.from({ length: 52 }, (_, limit) => limit);
  const [notices, missed] = [[], []];

  for (const limit of limits) {
    const text = `export const isOver = (age) => age > ${limit};\n`;
    const found = await kept.lend().discover([{ file: 'ages.js', text }], notices);
    if (!found.get('ages.js')?.some(({ replacement }) => replacement === `age >= ${limit}`)) missed.push(limit);
  }

  expect({ notices, missed }).toEqual({ notices: [], missed: [] });
});
