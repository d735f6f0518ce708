import { describe } from 'vitest';
import { frameworkContract } from './contract.js';
import { NEEDS_MORE_THAN_NODE, portFixture, WITHOUT_EXTRAS } from './ported.js';

const EDITS = [
  ...WITHOUT_EXTRAS,
  [/\btest\(/g, 'it('],
  // At the top of a file, a hook would be one for the tests of all the files.
  [/^(beforeAll|beforeEach)\([^]*/m, "describe('the file', () => { $& });"],
  [/\b(before|after)All\(/g, '$1('],
  [/^it\('half a kilobyte[^]*\}\)/m, '$&.retries(2)'],
];

describe('Mocha', { tags: ['slow'] }, () =>
  frameworkContract({
    packages: ['mocha', 'expect'],
    script: "mocha --ignore 'node_modules/**' '**/*.test.js'",
    port: (dir) => portFixture(dir, () => "import { expect } from 'expect';", EDITS),
    cannotApply: { ...NEEDS_MORE_THAN_NODE, 'unawaited-rejection': 'its own run passes with that rejection' },
  }),
);
