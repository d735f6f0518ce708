import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    // Most of the time goes to child processes, so every core can take a file.
    maxWorkers: '100%',
    // Loading the TypeScript compiler anew for each file takes longer than the in-process tests themselves.
    isolate: false,
    unstubEnvs: true,
    setupFiles: ['test/support/setup.ts'],
    tags: [{ name: 'slow', description: 'Runs many reviews, or one large one. `npm run test:slow` runs these.' }],
    // Many tests review a real project with the real binary.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
