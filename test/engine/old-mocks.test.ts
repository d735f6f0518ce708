import { expect, test, vi } from 'vitest';
import { watchMocks } from '../../src/frameworks/vitest/worker/old-mocks.js';

test("Vitest goes on clearing the mocks of a file's first trial, and forgets those of later ones", () => {
  const afterTrial = watchMocks({ vi });
  const mocks = ['fare.test.ts', 'fare.test.ts', 'zone.test.ts'].map((file) => {
    const mock = vi.fn();
    mock();
    afterTrial(file);
    return mock;
  });

  vi.clearAllMocks();

  expect(mocks.map(({ mock }) => mock.calls.length)).toEqual([0, 1, 0]);
});
