import { describe } from 'vitest';
import { frameworkContract } from './contract.js';
import { NEEDS_MORE_THAN_NODE, portFixture, WITHOUT_EXTRAS } from './ported.js';

const importsFor = (names) => {
  const own = names.filter((name) => name !== 'expect').map((name) => name.replace(/^(\w+)All$/, '$1 as $&'));
  return `import { expect } from 'expect'; import { ${own.join(', ')} } from 'node:test';`;
};

describe('node:test', { tags: ['slow'] }, () =>
  frameworkContract({
    packages: ['expect'],
    script: 'node --test',
    port: (dir) => portFixture(dir, importsFor, WITHOUT_EXTRAS),
    cannotApply: { ...NEEDS_MORE_THAN_NODE, 'retry-configured': 'it has no retries' },
  }),
);
