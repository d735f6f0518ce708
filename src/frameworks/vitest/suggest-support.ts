import type { SuggestSupport } from '../suggest-support.js';

interface WorkerGlobal {
  __vitest_worker__?: { current?: { id: string }; config: { setupFiles: string[] } };
}

export const VITEST_SUGGEST: SuggestSupport = {
  module: 'vitest',
  assertions: 'expect',
  mockObject: { name: 'vi', module: 'vitest', calls: '.mock.calls' },
  keepsGlobal: true,
  environmentIn: (text) => /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(text)?.[1],
  environmentComment: (environment) => `// @vitest-environment ${environment}`,

  emptyTests: `import { test } from 'vitest';
for (const name of ['first', 'second']) test(name, () => {});
`,
  hooks: ({ beforeEach, afterEach, afterAll }) =>
    `import { beforeEach as __before, afterEach as __after, afterAll as __afterAll } from 'vitest';` +
    `__before(() => ${beforeEach}); __after(() => ${afterEach}); __afterAll(() => ${afterAll});`,
  driverTests: (count, body) => `import { test, vi } from 'vitest';
for (let index = 0; index < ${count}; index++) test('slice ' + index, { timeout: 600000, retry: 0, concurrent: false }, () => (vi.useRealTimers(), ${body}));
`,
  forgetModules: 'vi.resetModules()',
  load: (specifier) => `import(${specifier})`,

  currentTest: (global: WorkerGlobal) => global.__vitest_worker__?.current?.id,
  setupFiles: (global: WorkerGlobal) => global.__vitest_worker__!.config.setupFiles,
  ownGlobal: /^__vitest/,
  ownVariable: /^(VITEST\w*|MODE|BASE_URL)$/i,
  reporters: ['frameworks/vitest/worker/attach.js'],
};
