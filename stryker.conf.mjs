// Stryker's own run on the scoring code. Most other code is tested through the built binary, where Stryker's switches do not reach.
export default {
  testRunner: 'vitest',
  plugins: ['@stryker-mutator/vitest-runner'],
  mutate: ['src/rubric/**/*.ts'],
  testFiles: ['test/rubric/{auto-fails,change,decision,points}.test.ts'],
  ignorePatterns: ['/dist', '/reports', '/test/fixtures'],
  reporters: ['clear-text', 'progress', 'html'],
  htmlReporter: { fileName: 'reports/stryker/index.html' },
};
