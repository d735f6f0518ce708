// Stryker's own run on the code that counts points and triggers auto-fails. `npm run scorecard` covers the whole project.
export default {
  testRunner: 'vitest',
  plugins: ['@stryker-mutator/vitest-runner'],
  vitest: { configFile: 'vitest.in-process.config.ts' },
  mutate: ['src/rubric/{auto-fails,points,sample}.ts'],
  testFiles: ['test/rubric/{change,decision,listed-findings,points,rates,triggers}.test.ts'],
  ignorePatterns: ['/dist', '/reports', '/test/fixtures'],
  reporters: ['clear-text', 'progress', 'html'],
  htmlReporter: { fileName: 'reports/stryker/index.html' },
};
