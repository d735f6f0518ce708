import type { Check } from '../../model/test-facts.js';
import type { JudgedTest } from './effectiveness.js';
import { code, eachFault, example, type TestRule, eachOtherCheck, eachTest } from './rule.js';
import { POSTAGE, BADGE, PLAYLIST } from './subjects.js';

const ABOUT_TYPES = /\b(compiles?|infer(s|red|ence)?|type[- ]?(checks?|safe\w*|errors?|level)|typings?|assignable)\b/i;

/** It only has to compile, and its assertion is there to keep the runner content. */
function isAboutTypes({ title, describePath }: JudgedTest, file: string): boolean {
  if (!/\.[cm]?tsx?$/.test(file)) return false;
  const isAmongTypeTests =
    /(^|[/._-])(types|typings?)[/._-]/.test(file) || describePath.some((each) => /^types?$/i.test(each));
  return isAmongTypeTests || ABOUT_TYPES.test([...describePath, title].join(' '));
}

export const weakAssertion: TestRule = {
  id: 'weak-assertion',
  criterion: 'no_trivial_tests',
  title: 'Only weak assertions',
  why: 'Nearly every wrong result is also defined, truthy and of the right type.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBeDefined();
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: (file, advice) =>
    eachFault(['weak'], ({ text, actual }, test) => ({
      description: `${code(text)} passes for nearly any result, and the test checks no value.`,
      fix: isAboutTypes(test, file.file)
        ? `If the types are the point, say so with ${advice.typeAssertion ?? 'a type assertion or `// @ts-expect-error`'} in place of ${code(text)}.`
        : `Say which value you expect: replace ${code(text)} with ${code(advice.inOwnTerms(`expect(${actual.replace(/^typeof /, '')}).toEqual(…)`))}.`,
    }))(file),
};

const describeSmoke = ({ text }: Check): { description: string; fix: string } => ({
  description: `${code(text)} shows only that something rendered.`,
  fix: `After ${code(text)}, assert the text that the user sees, or the effect of an interaction.`,
});

export const smokeOnly: TestRule = {
  id: 'smoke-only',
  criterion: 'no_trivial_tests',
  title: 'Render without a check of behaviour',
  why: 'That something rendered says nothing of what the user sees or can do.',
  example: example(
    BADGE,
    `
it('shows the name of the member', () => {
  const { container } = render({ name: 'Ines' });
  expect(container).toBeTruthy();
});`,
    `
it('shows the name of the member', () => {
  const { container } = render({ name: 'Ines' });
  expect(container.textContent).toBe('Ines');
});`,
  ),
  find: (file) => [
    ...eachFault(['smoke'], describeSmoke)(file),
    ...eachOtherCheck(
      (test) => (test.kind === 'effective' && test.live.every((check) => check.topic === 'presence') ? test.live : []),
      describeSmoke,
    )(file),
  ],
};

export const orphanEmptyCheck: TestRule = {
  id: 'orphan-empty-check',
  criterion: 'no_trivial_tests',
  advisory: true,
  title: 'Empty result without a non-empty companion',
  why: 'Code that always returns nothing passes a test that expects nothing. Another test has to show that it can return something.',
  example: example(
    PLAYLIST,
    `
it('finds nothing for a word in no title', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.search('Red')).toEqual([]);
});`,
    `
it('finds nothing for a word in no title', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.search('Red')).toEqual([]);
});

it('finds a track by a word of its title', () => {
  const playlist = new Playlist();
  playlist.add('Blue in Green');
  expect(playlist.search('Blue')).toEqual(['Blue in Green']);
});`,
  ),
  find: eachTest(['effective'], ({ live }, file) => {
    const [first] = live;
    if (!first?.callee || !live.every((check) => check.topic === 'empty')) return undefined;
    const { callee, text, line } = first;
    const expectsMore = (other: JudgedTest): boolean =>
      other.live.some(
        (check) =>
          check.topic !== 'empty' &&
          check.topic !== 'error' &&
          (check.callee === callee || other.calls.includes(callee)),
      );
    if (file.tests.some(expectsMore) || !file.tests.some((test) => test.calls.includes(callee))) return undefined;
    return {
      line,
      description: `No test of this file expects ${code(callee)} to give anything but an empty result.`,
      fix: `Beside ${code(text)}, add a test with the same set-up in which ${code(callee)} returns items.`,
    };
  }),
};
