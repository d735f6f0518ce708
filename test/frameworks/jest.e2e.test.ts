import { describe } from 'vitest';
import { frameworkContract } from './contract.js';
import { portFixture } from './ported.js';

const SETTINGS = {
  'custom-element-defined-once': { testEnvironment: 'jsdom' },
  'path-alias': { moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' } },
  'testing-library-auto-cleanup': { testEnvironment: 'jsdom' },
};
const EDITS = [
  [/\bvi\./g, 'jest.'],
  [/\/\/ @vitest(-environment jsdom)/, '/** @jest$1 */'],
  [/Vitest Snapshot v1.*/, 'Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing'],
  [
    /await expect\((.*)\)\.toMatchFileSnapshot\((.*)\)/,
    "expect($1).toBe((await import('node:fs')).readFileSync(new URL($2, import.meta.url), 'utf8'))",
  ],
  [/^test\('half a kilobyte/m, 'import.meta.jest.retryTimes(2); $&'],
  [
    /(import \{ total \} from (.*);)\n\njest\.mock[^]*?(rateFor.*)\n\}\)\);/,
    "const actual = await import('../src/tax.js');\njest.unstable_mockModule('../src/tax.js', () => ({ ...actual, $3 }));\nconst { total } = await import($2);",
  ],
];
const projectOf = (name, rootDir) => ({ displayName: name, rootDir, transform: {}, ...SETTINGS[name] });

describe('Jest', { tags: ['slow'] }, () =>
  frameworkContract({
    packages: ['jest', 'jest-environment-jsdom', '@jest/globals'],
    script: 'node --experimental-vm-modules node_modules/jest/bin/jest.js',
    port: (dir) =>
      portFixture(
        dir,
        (names) => `import { ${names.join(', ').replace(/\bvi\b/, 'jest')} } from '@jest/globals';`,
        EDITS,
      ),
    configOf: (folders) => ({
      'jest.config.json': JSON.stringify({
        projects: folders.flatMap(([name, folder]) =>
          name === 'projects-workspace-link'
            ? ['money', 'till'].map((each) => projectOf(each, `./packages/${each}`))
            : projectOf(name, `./${folder}`),
        ),
      }),
    }),
    cannotApply: { 'extend-fixtures': 'it has no fixtures', 'in-source-tests': 'it has no tests inside sources' },
  }),
);
