import { SyntaxKind } from 'ts-morph';
import { describe, expect, test } from 'vitest';
import { mutatedBy } from './harness.js';

const onNumbers = (mutate) => ({
  mutators: [{ name: 'own', family: 'other', kinds: [SyntaxKind.NumericLiteral], mutate }],
});
const WAIT = '\nwait(7);';

describe('a mutator from the config', () => {
  test('sees production code and no types', async () => {
    const mutate = (node) =>
      node.getText() === '7' ? [{ start: node.getStart(), end: node.getEnd(), replacement: '8' }] : [];
    expect(
      await mutatedBy('own', 'type T = 7; wait(7);', { mutators: [{ name: 'own', family: 'other', mutate }] }),
    ).toEqual(['type T = 7; wait(8);']);
  });

  test.for([
    ['may replace the whole file', { start: 0, end: WAIT.length, replacement: 'go();' }, ['go();']],
    ['may insert without removing', { start: 6, end: 6, replacement: '-' }, ['\nwait(-7);']],
    ['makes no mutant of an edit that changes nothing', { start: 6, end: 7, replacement: '7' }, []],
  ])('%s', async ([, edit, expected]) => {
    expect(
      await mutatedBy(
        'own',
        WAIT,
        onNumbers(() => [edit]),
      ),
    ).toEqual(expected);
  });

  test.for([
    null,
    { start: -1, end: 7, replacement: '8' },
    { start: 7, end: 6, replacement: '8' },
    { start: 6, end: WAIT.length + 1, replacement: '8' },
    { start: 6.5, end: 7, replacement: '8' },
    { start: 6, replacement: '8' },
    { start: 6, end: 7, replacement: 8 },
  ])('is refused when it yields %j', async (edit) => {
    await expect(
      mutatedBy(
        'own',
        WAIT,
        onNumbers(() => [edit]),
      ),
    ).rejects.toThrow('The mutator "own" gave something that is no edit of the file at a.ts:2.');
  });

  const refusing = (thrown) => () => {
    throw thrown;
  };
  const altering = (alter) => (node) => {
    alter(node);
    return [];
  };

  test.for([
    [
      'makes an edit that does not parse',
      () => [{ start: 6, end: 7, replacement: '7 +' }],
      'made an edit that does not parse',
    ],
    ['throws an error', refusing(new Error('too small')), 'failed with "too small"'],
    ['throws a string', refusing('too small'), 'failed with "too small"'],
    ['replaces its node', altering((node) => node.replaceWithText('limit')), 'changed the syntax tree'],
    ['adds to its file', altering((node) => node.getSourceFile().addStatements('go();')), 'changed the syntax tree'],
  ])('is named with the place when it %s', async ([, mutate, problem]) => {
    await expect(mutatedBy('own', WAIT, onNumbers(mutate))).rejects.toThrow(`The mutator "own" ${problem} at a.ts:2.`);
  });
});
