import { expect, test } from 'vitest';
import { regexSamples } from '../../../src/search/read/literals.js';

test.each([/^[a-z]+@[a-z]+\.(com|org)$/, /^#(?:[\da-f]{3}){1,2}$/, /^\d{4}-\d\d?\s*\w$/, /^\p{Lu}.$/u])(
  'gives only strings that match %s',
  (pattern) => {
    expect(new Set(regexSamples(pattern.source).map((text) => pattern.test(text)))).toEqual(new Set([true]));
  },
);

test.each([
  ['', ['']],
  ['post|air', ['post', 'air']],
  ['o?', ['', 'o']],
  ['o*', ['', 'o', 'oo']],
  ['o+?', ['o', 'oo', 'ooo']],
  ['o{2,4}', ['oo', 'oooo']],
  ['o{2,}', ['oo', 'ooo']],
  ['o{100}', ['o'.repeat(64)]],
  ['(?<!no)(?<zone>air)(?=mail)\\b\\1', ['air']],
  ['\\x41\\u00e9\\u{1F350}', ['Aé🍐']],
  ['kg[^\\s\\S]', ['kg']],
  ['kg\\p{Unheard}', ['kg']],
  ['kg\\u{110000}', ['kg']],
])('samples /%s/ as %j', (source, expected) => {
  expect(new Set(regexSamples(source))).toEqual(new Set(expected));
});
