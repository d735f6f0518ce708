import type { SuggestSupport } from '../suggest-support.js';

interface WorkerGlobal {
  __vitest_worker__?: { current?: { id: string }; config: { setupFiles: string[] } };
}

export const VITEST_SUGGEST: SuggestSupport = {
  module: 'vitest',
  mockObject: 'vi',
  spy: 'vi.fn',
  environmentIn: (text) => /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(text)?.[1],
  environmentComment: (environment) => `// @vitest-environment ${environment}`,

  emptyTests: `import { test } from 'vitest';
for (const name of ['first', 'second']) test(name, () => {});
`,
  hooks: ({ beforeEach, afterEach, afterAll }) =>
    `import { beforeEach as __before, afterEach as __after, afterAll as __afterAll } from 'vitest';
__before(() => ${beforeEach});
__after(() => ${afterEach});
__afterAll(() => ${afterAll});
`,
  driverTests: (count, body) => `import { test, vi } from 'vitest';
for (let index = 0; index < ${count}; index++) test('slice ' + index, { timeout: 600000, retry: 0, concurrent: false }, () => (vi.useRealTimers(), ${body}));
`,
  forgetModules: 'vi.resetModules()',

  currentTest: (global: WorkerGlobal) => global.__vitest_worker__?.current?.id,
  setupFiles: (global: WorkerGlobal) => global.__vitest_worker__!.config.setupFiles,
  ownGlobal: /^__vitest/,
  ownVariable: /^(VITEST\w*|MODE|BASE_URL)$/i,
  reporters: ['frameworks/vitest/worker/attach.js'],
};
