import { fileRef } from './places.js';

export const FARE_TEST = fileRef('fare.test.js');

/** A project with one passing test, which fails under `DEARER`. */
export const FARES = {
  'fare.js': 'export const fare = 4;\n',
  'fare.test.js': `import { expect, test } from 'vitest';
import { fare } from './fare.js';
test('a ride costs four', () => expect(fare).toBe(4));
`,
};

export const DEARER = new Map([['fare.js', 'export const fare = 5;\n']]);

export const configOf = (test) => ({ 'vitest.config.js': `export default { test: ${JSON.stringify(test)} };\n` });
