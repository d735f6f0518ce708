import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    // Many tests review a real project with the real binary.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
