import { describe, expect, it } from 'vitest';
import { TOOLS } from '../../../src/tdd/audit/quality-tools.js';
import { scratchFolder, writeFiles } from '../../support/project.js';
import { FEE, IMPL } from '../support.js';

const tool = (name) => TOOLS.find(({ bin }) => bin === name);

describe('the output of a tool', () => {
  const messages = [
    { line: 2, message: 'Unexpected var', ruleId: 'no-var' },
    { line: 7, message: 'Parsing error', ruleId: null },
    { message: 'File ignored', ruleId: null },
  ];

  it.each([
    [
      'eslint',
      `Loading rules\n${JSON.stringify([{ filePath: IMPL, messages }])}`,
      [
        { file: IMPL, line: 2, message: 'Unexpected var (no-var)' },
        { file: IMPL, line: 7, message: 'Parsing error' },
      ],
    ],
    ['eslint', '[]', []],
    ['eslint', 'Oops! Something went wrong!', null],
    [
      'oxlint',
      '::warning file=src/fee.ts,line=3,endLine=3,title=no-debugger::No debugger \n',
      [{ file: IMPL, line: 3, message: 'No debugger' }],
    ],
    [
      'biome',
      '::error title=lint/noVar,file=src/fee.ts,line=5,col=1::Use let\n',
      [{ file: IMPL, line: 5, message: 'Use let' }],
    ],
    ['biome', 'Checked 1 file.', null],
    [
      'tsc',
      'src/fee.ts(1,20): error TS7006: Implicit any.\n  More detail.',
      [{ file: IMPL, line: 1, message: 'TS7006: Implicit any.' }],
    ],
  ])('is read for %s: %j', (name, output, expected) => {
    expect(tool(name).read(output)).toEqual(expected);
  });
});

describe('a linter', () => {
  it.each([
    ['eslint', ['--format', 'json']],
    ['oxlint', ['--format', 'github']],
    ['biome', ['lint', '--reporter=github']],
  ])('is given paths that cannot be taken for flags: %s', (name, flags) => {
    expect(tool(name).runs('library', ['-fee.ts'])).toEqual([[...flags, './-fee.ts']]);
  });

  it('is given a hundred files at a time', () => {
    const files = Array.from({ length: 101 }, (_, index) => `fee${index}.ts`);
    const batches = tool('eslint')
      .runs('library', files)
      .map((args) => [args[2], args.at(-1)]);
    expect(batches).toEqual([
      ['./fee0.ts', './fee99.ts'],
      ['./fee100.ts', './fee100.ts'],
    ]);
  });
});

it.each([
  ['the nearest config', { 'app/tsconfig.json': '{}', 'app/src/tsconfig.json': '{}' }, ['src/tsconfig.json']],
  [
    'the referenced config that includes the file',
    {
      'app/tsconfig.json':
        '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }, { "path": "./gone.json" }] }',
      'app/tsconfig.app.json': '{ "include": ["src"] }',
    },
    ['tsconfig.app.json'],
  ],
  ['no config that leaves the file out', { 'app/tsconfig.json': '{ "include": ["web"] }', 'app/web/page.ts': '' }, []],
  ['no config from above the project', { 'tsconfig.json': '{}' }, []],
  ['nothing when there is no config', {}, []],
])('checks types with %s', (_choice, files, configs) => {
  const dir = scratchFolder();
  writeFiles(dir, { [`app/${IMPL}`]: FEE, ...files });
  expect(tool('tsc').runs(`${dir}/app`, [IMPL])).toEqual(
    configs.map((config) => ['--noEmit', '--pretty', 'false', '-p', config]),
  );
});
