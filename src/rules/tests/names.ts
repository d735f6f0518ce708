import type { JudgedTest } from './effectiveness.js';
import { code, eachTest, example, type TestRule } from './rule.js';
import { POSTAGE } from './subjects.js';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Words that claim success without saying of what. */
const HEDGES =
  words(`work works working worked correct correctly proper properly expected fine ok okay well right good behave behaves
  appropriately appropriate intended`);
const FILLER =
  words(`a an the it its this that is are be should must can will does do did as to of for and or with in on all some any more other another
  again too also just still test tests testing tested spec case cases scenario scenarios example examples check checks verify verifies handle handles
  handled handling stuff thing things something everything input inputs output data value values result results return returns basic basics simple
  general various misc miscellaneous edge corner happy sad path smoke sanity function functions functionality method logic code feature behavior
  behaviour run runs pass passes job todo wip tmp temp foo bar baz asdf xxx one two three first second third new my fix bug regression issue`);

function wordsOf(title: string): string[] {
  return (
    title
      .toLowerCase()
      .match(/[\p{L}$_][\p{L}\d$_]*/gu)
      ?.map((word) => word.replace(/^(test|case)_?\d+$/, '$1')) ?? []
  );
}

function contentOf(title: string): string[] {
  return wordsOf(title).filter((word) => !FILLER.has(word) && !HEDGES.has(word));
}

/** Words such as "empty" and "null" tacked on to a title, outside its grammar, say nothing. */
function withoutKeywords(title: string): string {
  const [, start = title, tail = ''] =
    /^(.*?)((?:[\s,(/-]+(?:empty|null|undefined|single|edge|boundary|cases?)\)?)+)$/i.exec(title) ?? [];
  const last = wordsOf(start).at(-1) ?? '';
  return wordsOf(tail).length > 1 || HEDGES.has(last) || /\d$/.test(start) ? start : title;
}

function isVague({ title: written, titleIsComputed, describePath, live }: JudgedTest): boolean {
  // With a capital and an article, as in "on an Ok", such a word is the name of a thing.
  const title = withoutKeywords(written).replace(/(?<=\b(?:an?|the) )[A-Z][a-z]+/g, (name) =>
    HEDGES.has(name.toLowerCase()) ? `_${name}` : name,
  );
  // An operator or a sum says something without words; so does a script that puts no spaces between them.
  if (titleIsComputed || /[=<>+*→[{]|[^\p{Script=Latin}\P{L}]/u.test(title)) return false;
  const group = describePath.at(-1) ?? '';
  if (
    contentOf(group).length >= 2 &&
    wordsOf(group).length >= 3 &&
    !/^(when|with|given|if|for|on)\b/i.test(group) &&
    /\b(should|\w{3,}s) /.test(group)
  )
    return false;
  if (/\b(returns?|is|for|with|handles?) -?\d|\breturns? (the|its) (input|first|second|third)\b/i.test(title))
    return false;
  const subjects = new Set([
    ...describePath.flatMap(wordsOf),
    ...live.flatMap((check) => /^(\w+)\(/.exec(check.actual.toLowerCase())?.[1] ?? []),
  ]);
  const [topic, ...more] = contentOf(title);
  if (topic === undefined) return true;
  if (more.length > 0) return false;
  const all = wordsOf(title);
  // "works offline" and "handles zero correctly" name a condition; "renders correctly" does not.
  const namesCondition = /\bhandles? /i.test(title) && !subjects.has(topic) && !/\berrors?\b/i.test(title);
  const lastHedge = all.findLastIndex((word) => HEDGES.has(word));
  const hedges = lastHedge > all.indexOf(topic) || /^(correctly|properly)$/.test(all[lastHedge] ?? '');
  return (
    (hedges && !namesCondition) ||
    /^(should )?handles? errors?$/i.test(title) ||
    (subjects.has(topic) && /^(tests? )?\S+( tests?)?( \d+)?$/i.test(title))
  );
}

export const vagueName: TestRule = {
  id: 'vague-name',
  criterion: 'descriptive_names',
  title: 'Vague test name',
  why: 'When the test fails, its name is all that the reader sees. It should give the outcome and the condition.',
  example: example(
    POSTAGE,
    `
it('works', () => {
  expect(postage(200)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});`,
  ),
  find: eachTest(['effective'], (test) =>
    isVague(test)
      ? {
          description: `"${[...test.describePath, test.title].join(' > ')}" does not say what should happen.`,
          fix: `Rename "${test.title}" to give the outcome and the condition that ${code(test.live[0]!.text)} checks.`,
        }
      : undefined,
  ),
};

export const duplicateName: TestRule = {
  id: 'duplicate-name',
  criterion: 'descriptive_names',
  title: 'Two tests with one name',
  why: 'A failure cannot be traced to its test, and neither test can be run by name.',
  example: example(
    POSTAGE,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});

it('charges the flat rate for a light parcel', () => {
  expect(postage(500)).toBe(4);
});`,
    `
it('charges the flat rate for a light parcel', () => {
  expect(postage(200)).toBe(4);
});

it('still charges the flat rate at 500 grams', () => {
  expect(postage(500)).toBe(4);
});`,
  ),
  find: eachTest(['effective'], (test, { tests }) => {
    const first = tests.find(
      (other) =>
        other.title === test.title &&
        other.kind !== 'skipped' &&
        other.computedSuiteAt === test.computedSuiteAt &&
        other.describePath.join('\n') === test.describePath.join('\n'),
    )!;
    if (first === test || test.titleIsComputed) return undefined;
    return {
      description: `The test at line ${first.line} has the same name in the same suite.`,
      fix: `Rename "${test.title}" to say how this case differs.`,
    };
  }),
};
