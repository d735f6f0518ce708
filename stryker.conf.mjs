// Stryker's own run on the scoring code. Its switches do not reach the tests that run the built binary.
export default {
  testRunner: 'vitest',
  plugins: ['@stryker-mutator/vitest-runner'],
  vitest: { configFile: 'vitest.in-process.config.ts' },
  mutate: ['src/rubric/**/*.ts'],
  testFiles: ['test/rubric/{auto-fails,change,decision,points}.test.ts'],
  ignorePatterns: ['/dist', '/reports', '/test/fixtures'],
  reporters: ['clear-text', 'progress', 'html'],
  htmlReporter: { fileName: 'reports/stryker/index.html' },
};
