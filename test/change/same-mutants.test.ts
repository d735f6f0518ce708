import { describe, expect, it } from 'vitest';
import { createMutantMaker } from '../../src/mutation/make/mutant-maker.js';
import { twinsToday } from '../../src/review/change/same-mutants.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { syntaxOf } from '../support/syntax.js';

const FILE = 'src/ages.js';
const ADULT = 'export function isAdult(age) {\n  return age >= 18;\n}\n';
const TOP_LEVEL = 'export const isLate = hour > 22;\n';

function readingOf(texts) {
  const syntax = syntaxOf(texts);
  const sources = readSources(syntax);
  return {
    project: syntax.project,
    sources,
    shifts: createMutantMaker(syntax, [])
      .tsMorph(sources)
      .filter(({ family }) => family === 'boundary'),
  };
}

/** Where the boundary mutants of `FILE` are today. */
function placesToday(before, after, now = FILE) {
  const [base, today] = [{ [FILE]: before }, after].map(readingOf);
  const inChanged = today.shifts.filter(({ file }) => after[file] !== base.project.texts[file]);
  return [...twinsToday({ files: [{ was: FILE, now }] }, base, today, base.shifts, inChanged).values()].map(
    ({ file, line }) => `${file}:${line}`,
  );
}

describe('the twin of a mutant', () => {
  it.each([
    ['is itself in an unchanged source', ADULT, { [FILE]: ADULT }, FILE, ['src/ages.js:2']],
    [
      'follows its line in an edited function',
      ADULT,
      { [FILE]: ADULT.replace('{\n', '{\n  check(age);\n') },
      FILE,
      ['src/ages.js:3'],
    ],
    [
      'follows its line outside any function',
      TOP_LEVEL,
      { 'src/hours.js': `// Hours\n${TOP_LEVEL}` },
      'src/hours.js',
      ['src/hours.js:2'],
    ],
    [
      'follows its function to another file and layout',
      ADULT,
      { 'src/rules.js': ADULT.replaceAll('\n', '').replace(' >= ', '>=') },
      null,
      ['src/rules.js:1'],
    ],
    ['is missing once its own code is edited', ADULT, { [FILE]: ADULT.replace('18', '21') }, FILE, []],
    [
      'is not the same edit in another function',
      ADULT,
      { [FILE]: 'export const mayVote = (age) => age >= 18;\n' },
      FILE,
      [],
    ],
  ])('%s', (_, before, after, now, places) => {
    expect(placesToday(before, after, now)).toEqual(places);
  });

  it('follows its function to a file that the change adds', () => {
    const [base, today] = [{ [FILE]: ADULT }, { [FILE]: TOP_LEVEL, 'src/rules.js': ADULT }].map(readingOf);
    const files = [
      { was: FILE, now: FILE },
      { was: null, now: 'src/rules.js' },
    ];

    expect([...twinsToday({ files }, base, today, base.shifts, today.shifts).values()]).toMatchObject([
      { file: 'src/rules.js', line: 2 },
    ]);
  });

  it('is missing when its file is no longer a source', () => {
    const base = readingOf({ [FILE]: ADULT });

    expect([
      ...twinsToday({ files: [] }, base, { sources: [], project: { ...base.project, sources: [] } }, base.shifts, []),
    ]).toEqual([]);
  });
});
