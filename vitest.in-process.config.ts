import { defineConfig, mergeConfig } from 'vitest/config';
import everything from './vitest.config.js';

// The tests that import the sources, and so can judge mutants. An e2e test runs `dist`, and most run a whole review.
export default mergeConfig(
  everything,
  defineConfig({
    test: {
      exclude: ['**/*.e2e.test.ts'],
      // What a mutant leaves in a module must not reach the next file.
      isolate: true,
      // A mutant that hangs a test costs its whole time limit.
      testTimeout: 60_000,
      hookTimeout: 60_000,
    },
  }),
);
