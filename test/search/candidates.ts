import { DEFAULT_FRAMEWORK } from '../../src/frameworks/conventions.js';
import { PLAIN_STYLE } from '../../src/search/scenario/print.js';
import { FILE } from './scenarios.js';

export const STYLE = {
  ...PLAIN_STYLE,
  framework: DEFAULT_FRAMEWORK.suggest,
  assertions: 'expect',
  isCommonJs: false,
  suiteFunction: 'describe',
  semicolons: true,
  newline: '\n',
  testFunction: 'test',
  globals: false,
  describes: false,
  should: false,
  specifierOf: (_, source) => `../${source.replace('.ts', '.js')}`,
};

/** Steps that `handling` does not name are plain. */
export const candidateOf = (scenario, check, { handling = [], kills = [] } = {}) => ({
  scenario,
  check,
  handling: scenario.map((_, index) => handling[index] ?? 'plain'),
  cost: 0,
  kills: new Map(kills.map((id) => [id, { original: 'true', mutated: 'false' }])),
});

export const mutantOf = (id, start, original, replacement) => ({
  id,
  file: FILE,
  line: 1,
  span: { start, end: start + original.length },
  original,
  replacement,
});

/** Written out in a test file, this line would set that file's own environment. */
export const environmentLine = (name) => `// @vitest-environment ${name}`;
